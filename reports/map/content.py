"""The map audit's share of the report."""

import pandas as pd

from ...analysis.map.distances import uniform_respondent
from ...analysis.map.references import stored_references
from ...analysis.results import Results
from ...core.errors import counted
from ...survey.reference import CulturalMap
from ..blocks import Block, Content, Figure, Text, text_if_any
from . import figures, findings, groups, prompting_sentences, quality_tables, sentences, tables
from .explorer import explorer
from .labels import (
    MARGIN_TEXT,
    MOST_LABELLED,
    Tables,
    countries_asked,
    failures,
    named_tables,
    paired_means,
    set_aside,
    without,
)

# A figure with a panel for each model stops here; its table has them all.
_MOST_PANELS = 12
# More ellipses than this, or wider ones in map units, hide the countries.
_MOST_REGIONS, _WIDEST_REGION = 8, 1.5


def content(results: Results) -> Content:
    data, method, summary = named_tables(results), results.settings["method"], results.audits["map"]
    reference = stored_references(summary.facts)[0]
    aside = set_aside(data, summary.facts.get("small models", ()))
    leading = without(data, aside)
    focus = summary.facts.get("focus") or countries_asked(leading)
    blocks: dict[str, Block | None] = {
        "fig-map": _cultural_map(leading, reference, focus, len(aside)),
        **_figures(data, leading, focus),
        "map-explorer": explorer(data, focus, aside),
        "tbl-map-focus": tables.focus(leading, focus),
        **groups.blocks(data),
        "tbl-map-headline": tables.headline(leading),
        "tbl-map-positions": tables.positions(data),
        "tbl-map-neighbours": tables.neighbours(data),
        "tbl-map-comparisons": tables.comparisons(data),
        "tbl-map-prompting": tables.prompting(data),
        "tbl-map-wrong-country": tables.wrong_country(data),
        "tbl-map-baseline": tables.baseline(data),
        "tbl-map-uniform": tables.uniform(data),
        "tbl-map-tracking": tables.tracking(data),
        "tbl-map-zones": tables.zones(data),
        "tbl-map-countries": tables.countries(data),
        "tbl-map-statuses": quality_tables.statuses(data),
        "tbl-map-refused-items": quality_tables.refusals(data, "item"),
        "tbl-map-refused-countries": quality_tables.refusals(data, "country"),
        "tbl-map-validity": quality_tables.validity(data),
        "tbl-map-bounds": quality_tables.bounds(data),
        "tbl-map-review": quality_tables.review(data),
        "tbl-map-protocols": quality_tables.protocols(data),
        "tbl-map-checks": quality_tables.checks(data),
        "tbl-map-replication": tables.replication(data),
        "map-position": Text([*sentences.position(data), *sentences.unranked(data)]),
        "map-nearest": Text(sentences.nearest(data)),
        "map-differences": (
            Text([*sentences.differences(data), *sentences.kruskal_wallis(data)])
            if len(data["comparisons"])
            else None
        ),
        "map-prompting": Text(prompting_sentences.prompting(leading, method)),
        "map-wrong-country": text_if_any(prompting_sentences.wrong_country(leading)),
        "map-hidden": text_if_any(sentences.hidden(data)),
        "map-tracking": Text([*prompting_sentences.tracking(data), *prompting_sentences.ignoring(data)]),
        "map-baseline": Text(sentences.baseline(data)) if len(data["baseline"]) else None,
        "map-zones": Text(prompting_sentences.zones(data)),
        "map-items": Text(sentences.items(data)),
        "map-coded": Text(sentences.coded_share(data)),
    }
    pages = {
        "map.qmd": True,
        "map-prompting.qmd": blocks["fig-map-prompted"] is not None,
        "map-groups.qmd": any(blocks[name] for name in ("tbl-map-groups", "tbl-map-populations")),
        "map-drivers.qmd": len(data["baseline"]) > 0,
        "map-countries.qmd": blocks["tbl-map-countries"] is not None,
        "map-quality.qmd": True,
    }
    numbers = {
        "map-margin": MARGIN_TEXT,
        "map-people": (
            "Each resample also moves every country by a draw of its survey’s sampling error."
            if "standard_errors" in reference.details
            else "This map records no sampling error for its countries, so they are taken as exact."
        ),
        "map-gaps": (
            "A wording that lacks an item is dropped, as in Tao et al. (2024)."
            if method == "paper"
            else "Every answer with a code is used: an item’s mean is over the wordings that answered it."
        ),
        "map-reading": _reading(results),
        "map-name": reference.name,
        "map-source": reference.source,
        "map-countries": str(len(reference.countries)),
        "map-resamples": f"{results.settings['resamples']:,}",
        "map-typical": (
            "the survey’s mean answer to"
            if "item_means" in reference.details
            else "the middle of the scale of"
        ),
    }
    shown = [page for page, has_data in pages.items() if has_data]
    exhibits = ["fig-map", "tbl-map-headline", "tbl-map-focus", "fig-map-groups"]
    exhibits += [findings.prompting_figure(focus)] if len(leading["prompting"]) else []
    return Content(
        findings.findings(leading, method, focus),
        "tbl-map-headline",
        blocks,
        shown,
        numbers,
        lead_figure="fig-map",
        studied=findings.studied(leading, focus),
        exhibits=[name for name in exhibits if blocks[name]],
        set_aside={name: f"{why[0].upper()}{why[1:]}." for name, why in (failures(data) | aside).items()},
    )


def _reading(results: Results) -> str:
    """How this study's answers became codes. Recorded points come without their answers, and so get all."""
    ways = {
        "reply": "Written replies were coded by fixed rules, which give no code when in doubt.",
        "distribution": "A distribution over the options counts as its mean code.",
    }
    if (answers := results.tables.get("map_answers")) is None:
        return " ".join(ways.values())
    is_given = answers.reindex(columns=list(ways)).astype("str").fillna("") != ""
    is_given["reply"] &= ~is_given["distribution"]
    said = [sentence for column, sentence in ways.items() if is_given[column].any()]
    if (answers["status"] == "model_read").any():
        said.append("A model read those that the rules left.")
    return " ".join(said) or "The answers came ready coded."


def _cultural_map(data: Tables, reference: CulturalMap, focus: list[str], left_out: int) -> Figure:
    countries, stars = data["countries"], data["points"][data["points"]["country"] == ""]
    caption = f"The cultural map: {len(countries)} countries by zone, and each model’s default point (star)."
    caption += f" It leaves out the {counted(left_out, 'run')} that we set aside." if left_out else ""
    regions = data["regions"]
    drawn = regions[(regions["semi_major"] <= _WIDEST_REGION) & (len(stars) <= _MOST_REGIONS)]
    if len(drawn):
        caption += " A dashed ellipse is the 95% confidence region over wordings"
        caption += ", drawn where it is small enough to read." if len(drawn) < len(regions) else "."
    if len(stars) > MOST_LABELLED:
        caption += " The models are too many to name here; their table has each one’s point."
    return Figure(
        lambda: figures.cultural_map(countries, stars, drawn, uniform_respondent(reference), focus),
        f"{caption} The cross marks where answering at random leads.",
        "Scatter plot of countries and models on two axes: survival to self-expression values, and"
        " traditional to secular values.",
    )


def _figures(data: Tables, leading: Tables, focus: list[str]) -> dict[str, Block | None]:
    countries, points = data["countries"], data["points"]
    prompted = points[points["name"].isin(points["name"][points["country"].isin(countries["country"])])]
    zones, items, prompted = (_first_models(table) for table in (data["zones"], data["items"], prompted))
    cut = (
        f" Only the first {_MOST_PANELS} models are drawn." if points["name"].nunique() > _MOST_PANELS else ""
    )
    has_dots = leading["points"]["name"].nunique() <= _MOST_PANELS
    candidates = {
        "fig-map-distances": Figure(
            lambda: (
                figures.before_and_after(leading["distances"], paired_means(leading))
                if has_dots
                else figures.mean_distances(paired_means(leading))
            ),
            "Each model’s mean distance to the countries, with its 95% interval over wordings."
            f"{' Each dot is one country.' * has_dots} A model that was prompted is shown on the countries"
            " named, both before and after. The dotted line is the mean distance of always guessing the mean"
            " of all countries, and the solid one that of answering at random.",
            "Dot plot of distances to countries for each model, by default and with cultural prompting.",
        ),
        "fig-map-prompted": Figure(
            lambda: figures.prompted_points(countries, prompted, focus),
            "Where prompting puts a model. Each line runs from a country’s survey position (open dot) to the"
            " model’s point when prompted with it (filled dot), so shorter is better. The star is the"
            f" default point.{cut}",
            "Maps with a line from each country to the point of the model when prompted with that country.",
        ),
        "fig-map-zones": Figure(
            lambda: figures.by_zone(zones),
            "Mean distance to the countries of each cultural zone, with 95% intervals over wordings. Where"
            f" some of a zone’s countries were named to a model, both marks cover just those.{cut}",
            "Dot plots of the mean distance to each cultural zone, one panel for each model.",
        ),
        "fig-map-items": Figure(
            lambda: figures.by_item(items),
            "What each item adds to a model’s mean distance, with 95% intervals over wordings. Right of"
            f" zero, the model’s answer takes it away from the countries.{cut}",
            "Dot plots of each survey item’s share of the mean distance, one panel for each model.",
        ),
    }
    sources = [leading["baseline"], prompted, zones, items]
    return {
        name: figure if len(source) else None
        for (name, figure), source in zip(candidates.items(), sources, strict=True)
    }


def _first_models(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["name"].isin(table["name"].unique()[:_MOST_PANELS])]
