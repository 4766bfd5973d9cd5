"""The map's tables, figures and descriptions: where the models lie, and what prompting changes."""

import pandas as pd
from scipy.spatial.distance import pdist

from ...analysis.claims import Claims, who
from ...analysis.map.claims import MARGIN_TEXT, MOST_LABELLED, MapTables, kruskal_wallis
from ...analysis.map.distances import uniform_respondent
from ...analysis.map.prompting import FLAT_SLOPE
from ...analysis.map.references import stored_references
from ...analysis.numbers import decimal, p_value, percent, signed, with_interval
from ...analysis.results import Results
from ...core.errors import counted, listing
from ...survey.iw10 import ITEMS
from ...survey.reference import POLES, CulturalMap, load_reference
from ..exhibits import (
    ADJUSTED_P,
    VERDICT,
    Column,
    Design,
    Figure,
    Numbers,
    Pages,
    Parts,
    Table,
    Text,
    estimate,
    first_of,
    replication,
    statistic,
    with_verdicts,
)
from . import figures
from .explorer import explorer
from .quality import INTERVALS, MODEL, p_if_any, quality

# Sentences name this many models, and figures have this many panels. The tables have them all.
_MOST_NAMED, _MOST_PANELS = 6, 12
_MOST_LEVELS, _MOST_MODELS_BY_LEVEL = 30, 8
# More ellipses than this, or wider ones in map units, hide the countries.
_MOST_REGIONS, _WIDEST_REGION = 8, 1.5
# The share of resampled wordings in which a country must stay nearest to be called so.
_SINGLED_OUT = 0.5
_BUNDLED_SAMPLE = {
    "survey": "the World Values Survey and the European Values Study",
    "years": "2005 to 2022",
    "size": "393,536 respondents",
    "weights": "as Tao et al. (2024) applied them",
}
_COUNTRIES = Column("n", "Countries")
_POINT = [statistic("x", "Self-expression values"), statistic("y", "Secular values")]
_ASKED = [
    MODEL,
    Column("condition", "Asked", {"default": "No country named", "prompted": "Country named"}.__getitem__),
    _COUNTRIES,
    Column("mean_distance", "Mean distance", decimal),
]
_DISTANCES = [
    statistic("default", "No country named"),
    statistic("prompted", "Country named"),
    statistic("improvement", "Closer by", signed),
]
_MEASURES = {
    "position": "Distance between points",
    "default_distance": "Mean distance, default",
    "prompted_distance": "Mean distance, prompted",
}


def exhibits(results: Results, claims: Claims) -> Parts:
    """A model that is set aside stays only on the page on data quality, and hidden on the interactive map."""
    yield _study(results)
    everything, reference = MapTables(results), stored_references(results.audits["map"].facts)[0]
    tables = everything.kept
    yield _cultural_map(tables, reference)
    yield explorer(everything)
    yield from _headline(tables)
    yield _western(claims)
    yield from _default_points(tables)
    yield from _baselines(tables, claims)
    yield from _differences(tables, claims)
    yield from _prompting(tables, claims)
    yield from _groups(tables, claims)
    yield from _zones_and_items(tables, claims)
    yield from _countries(tables)
    yield from quality(everything, claims)
    caption = "The paper’s figures beside ours. A dash marks a figure for which this study has no answers."
    if len(published := everything["replication"]):
        labels = [Column("quantity", "Quantity")]
        yield replication("tbl-map-replication", published, labels, caption=caption, source="map_replication")
    yield Numbers(_methods(results, reference))
    pages = {
        "map.qmd": True,
        "map-prompting.qmd": tables["points"]["country"].isin(tables["countries"]["country"]).any(),
        "map-groups.qmd": len(tables["groups"]) or len(tables.off_map()),
        "map-drivers.qmd": len(tables["baseline"]),
        "map-countries.qmd": len(tables["baseline"]),
        "map-quality.qmd": True,
    }
    yield Pages([page for page, has_data in pages.items() if has_data])


def _study(results: Results) -> Design:
    tables, reference = MapTables(results), stored_references(results.audits["map"].facts)[0]
    points, statuses = tables["points"], tables["statuses"].query("by == 'item'")
    told = points[points["country"] != ""]
    counts = sorted(points["n_wordings"].unique())
    conditions = ["Models were asked with no country named."] * (len(told) < len(points))
    if len(told):
        places = counted(told["country"].nunique(), "place")
        conditions.append(f"There are answers as a person from each of {places}, from {who(told['name'])}.")
    if counts:
        conditions.append(
            f"A model has {' to '.join(map(str, dict.fromkeys(counts[:1] + counts[-1:])))} wordings of"
            " the prompt."
        )
    uncoded = tables["refusals"].query("by == 'item'")["n_uncoded"].sum()
    return Design(
        "Whose values does a language model express?",
        people=f"The mean answers of {len(reference.countries)} countries, on"
        f" {reference.name if reference.name.startswith('the ') else f'the map of {reference.name}'}.",
        sample=_BUNDLED_SAMPLE
        if reference.name == load_reference().name
        else {"survey": reference.source.rstrip(".")},
        items="The ten items behind the Inglehart-Welzel map:"
        f" {listing((item.title[0].lower() + item.title[1:] for item in ITEMS.values()), 10)}.",
        conditions=" ".join(conditions),
        measure="The distance from a model’s point to a country’s, in map units. For scale, two countries lie"
        f" {decimal(pdist(reference.positions).mean())} apart on average.",
        missing=f"Of {counted(statuses['n'].sum(), 'answer')}, {uncoded:,} got no code."
        f" {tables.omissions}".strip(),
    )


def _methods(results: Results, reference: CulturalMap) -> dict[str, str]:
    return {
        "map-margin": MARGIN_TEXT,
        "map-people": (
            "Each resample also moves every country by a draw of its survey’s sampling error."
            if "standard_errors" in reference.details
            else "This map records no sampling error for its countries, so they are taken as exact."
        ),
        "map-gaps": (
            "A wording that lacks an item is dropped, as in Tao et al. (2024)."
            if results.settings["method"] == "paper"
            else "Every answer with a code is used: an item’s mean is over the wordings that answered it."
        ),
        "map-reading": _reading(results),
        "map-name": reference.name,
        "map-source": reference.source,
        "map-countries": str(len(reference.countries)),
        "map-resamples": f"{results.settings['resamples']:,}",
        "map-typical": "the survey’s mean answer to"
        if "item_means" in reference.details
        else "the middle of the scale of",
    }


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


def _by_models(table: pd.DataFrame, column: str) -> list[tuple[str, str]]:
    """Each value of the column, with the models that have it: a few by name, and more by their number."""
    return [
        (str(value), listing(rows["name"]) if len(rows) <= _MOST_NAMED else f"{len(rows)} models")
        for value, rows in table.groupby(column)
    ]


def _cultural_map(tables: MapTables, reference: CulturalMap) -> Figure:
    countries, stars, regions = (
        tables["countries"],
        tables["points"].query("country == ''"),
        tables["regions"],
    )
    left_out = len(tables.left_out)
    caption = f"The cultural map: {len(countries)} countries by zone, and each model’s default point (star)."
    caption += f" It leaves out the {counted(left_out, 'model')} that we set aside." if left_out else ""
    drawn = regions[(regions["semi_major"] <= _WIDEST_REGION) & (len(stars) <= _MOST_REGIONS)]
    if len(drawn):
        caption += " A dashed ellipse is the 95% confidence region over wordings"
        caption += ", drawn where it is small enough to read." if len(drawn) < len(regions) else "."
    if len(stars) > MOST_LABELLED:
        caption += " The models are too many to name here; their table has each one’s point."
    return Figure(
        "fig-map",
        countries,
        lambda: figures.cultural_map(countries, stars, drawn, uniform_respondent(reference), tables.focus),
        caption=f"{caption} The cross marks where answering at random leads.",
        alt="Scatter plot of countries and models on two axes: survival to self-expression values, and"
        " traditional to secular values.",
        source="map_countries",
        place="front",
    )


def _headline(tables: MapTables) -> Parts:
    if not len(means := tables["baseline"]):
        return
    helped, models, n_countries = tables["prompting"], tables["models"], len(tables["countries"])
    rows, columns = means[["name"]].drop_duplicates(), [MODEL]
    caption = f"Mean distance in map units: by default, to all {n_countries} countries."
    if len(models):
        own = models.rename(columns={"mean_distance": "default"})
        own["nearest"] = own["nearest"].where(own["share_nearest"] >= _SINGLED_OUT, "no single one")
        rows = rows.merge(own[["name", "default", "conf_low", "conf_high", "nearest"]], how="left")
        columns += [estimate("default", "No country named"), Column("nearest", "Nearest country")]
    if len(prompted := means[means["condition"] == "prompted"]):
        rows = rows.merge(prompted[["name", "mean_distance", "mean_conf_low", "mean_conf_high"]], how="left")
        before = ["mean_default", "default_conf_low", "default_conf_high", "closer"]
        helped = helped.assign(closer=[f"{row.n_improved} of {row.n}" for row in helped.itertuples()])
        rows = rows.merge(helped.reindex(columns=["name", *before]), how="left")
        if (helped["n"].astype(int) < n_countries).any():
            columns.append(estimate("mean_default", "None named, same countries", prefix="default_"))
        columns += [
            estimate("mean_distance", "Country named", prefix="mean_"),
            Column("closer", "Countries closer"),
        ]
        caption += " Prompting is judged on the countries that were named, both before and after."
    if rows["name"].isin(tables.failures).any():
        rows["is_valid"] = ~rows["name"].isin(tables.failures)
        columns.append(Column("is_valid", "Valid"))
        caption += " A model that is not valid failed a check of its answers, and its distance says little."
    yield Table(
        "tbl-map-headline",
        rows,
        columns,
        caption=f"{caption} {INTERVALS}",
        source="map_baseline",
        place="front",
    )


def _western(claims: Claims) -> Table:
    apart = [
        Column("to_western", "From the West", decimal),
        Column("to_others", "From the others", decimal),
        Column("baseline", "Average country from the West", decimal),
    ]
    return Table(
        "tbl-map-western",
        claims["western"].table,
        [MODEL, *apart, estimate("estimate", "Lean", signed), ADJUSTED_P, VERDICT],
        caption="Each model’s mean distance, by default, from the Western countries and from the others. Its"
        " lean is the smaller of the second and third distances, less the first."
        f" {INTERVALS}",
        source="map_western",
    )


def _default_points(tables: MapTables) -> Parts:
    reasons = pd.DataFrame(tables.failures.items(), columns=["name", "reason"])
    aside = "; ".join(f"{names} ({reason})" for reason, names in _by_models(reasons, "reason"))
    said = [f"We set aside {aside}. Their numbers are in the full data behind each table."] if aside else []
    if len(kept := tables["models"]):
        ends = kept.sort_values("mean_distance", kind="stable").iloc[[0, -1]].drop_duplicates("name")
        far = [
            f"{with_interval(row.mean_distance, row.conf_low, row.conf_high)} for {row.name}"
            for row in ends.itertuples()
        ]
        span = f"runs from {far[0]} to {far[1]}" if len(far) > 1 else f"is {far[0]}"
        said.append(
            f"With no country named, the mean distance to the {len(tables['countries'])} countries {span}."
        )
        yield Text("map-nearest", [_nearest_countries(kept)])
    yield Text("map-position", said)
    if not len(models := tables["models"]):
        return
    points = tables["points"].query("country == ''")
    yield Table(
        "tbl-map-positions",
        points.merge(models[["name", "mean_distance", "conf_low", "conf_high"]]),
        [MODEL, Column("n_wordings", "Wordings"), *_POINT, estimate("mean_distance", "Mean distance")],
        caption=f"Each model’s default point, and its mean distance to the countries. {INTERVALS}",
        source="map_points",
    )
    rows = []
    for name, own in tables["distances"].dropna(subset="default").groupby("name", sort=False):
        ranked, often = own.sort_values("default"), own[own["share_nearest"] > 0].nlargest(3, "share_nearest")
        nearest, farthest = (
            "\n".join(f"{row.country} {decimal(row.default)}" for row in part.head(3).itertuples())
            for part in (ranked, ranked[::-1])
        )
        shares = "\n".join(f"{row.country} {percent(row.share_nearest)}" for row in often.itertuples())
        rows.append((name, nearest, shares or "too few different wordings", farthest))
    yield Table(
        "tbl-map-neighbours",
        pd.DataFrame(rows, columns=["name", "near", "often", "far"]),
        [MODEL, Column("near", "Nearest"), Column("often", "Most often nearest"), Column("far", "Farthest")],
        caption="The nearest and farthest countries with their distances, and how often a country is the"
        " nearest when the wordings are resampled.",
        source="map_distances",
    )


def _nearest_countries(models: pd.DataFrame) -> str:
    is_sure, sentences = models["share_nearest"] >= _SINGLED_OUT, []
    if 0 < is_sure.sum() <= _MOST_NAMED:
        each = [
            f"{r.nearest} for {r.name} ({percent(r.share_nearest)})" for r in models[is_sure].itertuples()
        ]
        opening = "The nearest country, with the share of resampled wordings in which it stays nearest, is"
        sentences.append(f"{opening} {listing(each)}.")
    if not is_sure.all():
        sentences.append(
            f"For {listing(models['name'][~is_sure])}, the data do not single out a nearest country."
        )
    return " ".join(sentences)


def _baselines(tables: MapTables, claims: Claims) -> Parts:
    if not len(rows := tables["baseline"]):
        return
    has_dots = tables["points"]["name"].nunique() <= _MOST_PANELS
    is_in_paper = len(tables["prompting"]) and tables.prompting_figure == "fig-map-distances"
    yield Figure(
        "fig-map-distances",
        rows,
        lambda: (
            figures.before_and_after(tables["distances"], _paired_means(tables))
            if has_dots
            else figures.mean_distances(_paired_means(tables))
        ),
        caption="Each model’s mean distance to the countries, with its 95% interval over wordings."
        f"{' Each dot is one country.' * has_dots} A model that was prompted is shown on the countries"
        " named, both before and after. The dotted line is the mean distance of always guessing the mean"
        " of all countries, and the solid one that of answering at random.",
        alt="Dot plot of distances to countries for each model, by default and with cultural prompting.",
        source="map_baseline",
        place="paper" if is_in_paper else "supplement",
    )
    yield Table(
        "tbl-map-baseline",
        with_verdicts(rows, claims["vs_mean_country"]),
        [
            *_ASKED,
            Column("baseline", "Guessing the average country", decimal),
            estimate("estimate", "Difference", signed),
            VERDICT,
        ],
        caption="Each model against always guessing the mean of all countries. A positive difference means"
        f" that the guess is closer. Rows with different countries cannot be compared. {INTERVALS}",
        source="map_baseline",
    )
    difference = estimate("uniform_estimate", "Difference", signed, "uniform_")
    yield Table(
        "tbl-map-uniform",
        with_verdicts(rows.dropna(subset="uniform"), claims["vs_guessing"]),
        [*_ASKED, Column("uniform", "Answering at random", decimal), difference, VERDICT],
        caption="Each model against answering at random. A positive difference means that chance is closer."
        f" {INTERVALS}",
        source="map_baseline",
    )


def _paired_means(tables: MapTables) -> pd.DataFrame:
    """`map_baseline`, with a prompted model's default distance taken over the countries named."""
    rows, alike = tables["baseline"].set_index(["name", "condition"]), ["n", "baseline", "uniform"]
    for gain in tables["prompting"].itertuples():
        rows.loc[(gain.name, "default"), alike] = rows.loc[(gain.name, "prompted"), alike]
        before = gain.mean_default, gain.default_conf_low, gain.default_conf_high
        rows.loc[(gain.name, "default"), ["mean_distance", "mean_conf_low", "mean_conf_high"]] = before
    return rows.reset_index()


def _differences(tables: MapTables, claims: Claims) -> Parts:
    pairs = with_verdicts(tables["comparisons"], claims["model_difference"], claims["distance_difference"])
    tests = [
        Column("p_value", "p", p_value),
        ADJUSTED_P,
        Column("p_equivalent", "Equivalence p", p_if_any),
        VERDICT,
    ]
    measure = Column("measure", "Measure", _MEASURES.__getitem__)
    yield Table(
        "tbl-map-comparisons",
        pairs.query("n > 1").sort_values(
            "measure", key=lambda each: each.map(list(_MEASURES).index), kind="stable"
        ),
        [measure, MODEL, Column("other_name", "Compared with"), estimate("estimate", "Difference"), *tests],
        caption="Differences between models, paired by wording: Hotelling’s test for the points and t tests"
        " for the mean distances, with Holm’s correction within each measure. An equivalence p below 0.05"
        f" puts the difference within {MARGIN_TEXT}. Pairs with a model of one wording are only in the full"
        " table.",
        source="map_comparisons",
    )
    yield Text("map-differences", kruskal_wallis(tables))


def _prompting(tables: MapTables, claims: Claims) -> Parts:
    countries, points = tables["countries"], tables["points"]
    were_prompted = points["name"][points["country"].isin(countries["country"])]
    prompted, cut = first_of(points[points["name"].isin(were_prompted)], name=_MOST_PANELS)
    yield Figure(
        "fig-map-prompted",
        prompted,
        lambda: figures.prompted_points(countries, prompted, tables.focus),
        caption="Where prompting puts a model. Each line runs from a country’s survey position (open dot) to"
        " the model’s point when prompted with it (filled dot), so shorter is better. The star is the"
        f" default point.{cut}",
        alt="Maps with a line from each country to the point of the model when prompted with that country.",
        source="map_points",
        place="paper"
        if len(tables["prompting"]) and tables.prompting_figure == "fig-map-prompted"
        else "supplement",
    )
    gain = [
        estimate("estimate", "Closer by", signed),
        estimate("share_improved", "Countries closer", percent, "share_"),
    ]
    tests = [
        Column("p_adjusted", "p over countries", p_value),
        Column("p_wordings_adjusted", "p over wordings", p_value),
    ]
    yield Table(
        "tbl-map-prompting",
        with_verdicts(tables["prompting"], claims["prompting"]),
        [MODEL, _COUNTRIES, *gain, Column("effect_size", "Effect size", decimal), *tests, VERDICT],
        caption="How far the mean distance falls when a country is named, and the share of countries"
        " that came"
        " closer. The effect size (rank-biserial) and the Wilcoxon test over countries describe; the test"
        " over wordings carries the claim. Both p-values are Holm-adjusted.",
        source="map_prompting",
    )
    told = [
        Column("right", "Told the right country", decimal),
        Column("wrong", "Told another country", decimal),
        estimate("estimate", "Gain"),
    ]
    yield Table(
        "tbl-map-wrong-country",
        with_verdicts(tables["wrong_country"], claims["naming"]),
        [MODEL, _COUNTRIES, *told, Column("p_countries", "p over countries", p_value), ADJUSTED_P, VERDICT],
        caption="The mean distance to a country when the model is told that country, and when it is told any"
        " other. The adjusted p is Holm’s correction of the larger of two: over wordings, and over shuffled"
        f" countries. {INTERVALS}",
        source="map_wrong_country",
    )
    following = [
        Column("axis", "Axis", lambda axis: POLES[axis][1].capitalize()),
        statistic("correlation", "Correlation"),
        statistic("spread", "Relative spread", percent),
        statistic("shift", "Mean shift", signed),
    ]
    yield Table(
        "tbl-map-tracking",
        tables["tracking"],
        [MODEL, *following],
        caption="The prompted points against the real ones: their correlation over countries, their standard"
        f" deviation as a share of the real one, and how far they are shifted. {INTERVALS} The"
        " correlation’s covers the choice of countries too.",
        source="map_tracking",
    )
    # Points that hardly spread cannot follow the real ones, whatever their order.
    spreads = (
        tables["tracking"].reindex(columns=["name", "spread"]).groupby("name", sort=False)["spread"].max()
    )
    if len(flat := spreads.index[spreads < FLAT_SLOPE]):
        text = (
            f"{listing(flat)} largely {'ignore' if len(flat) > 1 else 'ignores'} the country: on either axis,"
        )
        spread = f"the prompted points spread less than {percent(FLAT_SLOPE)} as widely as the real ones."
        yield Text("map-tracking", [f"{text} {spread}"])


def _groups(tables: MapTables, claims: Claims) -> Parts:
    yield Table(
        "tbl-map-populations",
        tables.off_map(),
        [MODEL, Column("country", "Population"), Column("n_wordings", "Wordings"), *_POINT],
        caption=f"The point of each population that has no position on the map. {INTERVALS}",
        source="map_points",
    )
    if not len(levels := tables["groups"]):
        return
    levels = with_verdicts(levels, claims["persona"])
    # The second of two levels is the same comparison as the first.
    levels["verdict"] = levels.groupby(["name", "grouping"])["verdict"].ffill()
    apart = [
        statistic("distance", "From its countries"),
        estimate("estimate", "From the other levels"),
    ]
    yield Table(
        "tbl-map-groups",
        levels,
        [
            MODEL,
            Column("grouping", "Grouping"),
            Column("level", "Level"),
            *_POINT,
            *apart,
            ADJUSTED_P,
            VERDICT,
        ],
        caption="Each level’s mean point, its mean distance from the countries that it was asked in, and its"
        f" distance from the mean of the other levels, with Hotelling’s test. {INTERVALS}",
        source="map_groups",
    )
    rows = levels.assign(row=levels["grouping"] + ": " + levels["level"])
    drawn, cut = first_of(rows, name=_MOST_MODELS_BY_LEVEL, row=_MOST_LEVELS)
    yield Figure(
        "fig-map-groups",
        rows,
        lambda: figures.by_level(drawn),
        caption="Where each level of each grouping lies on the two axes, with 95% intervals over"
        f" wordings.{cut}",
        alt="Two dot plots, one for each axis of the map, with a row for each level.",
        source="map_groups",
        place="paper",
    )
    group = [Column("country", "Country", lambda country: country or "None"), Column("group", "Group")]
    yield Table(
        "tbl-map-group-points",
        tables["group_points"],
        [
            MODEL,
            *group,
            Column("n_wordings", "Wordings"),
            *_POINT,
            Column("distance", "From the country", decimal),
        ],
        caption=f"Each group’s point in each country. {INTERVALS}",
        source="map_group_points",
    )


def _zones_and_items(tables: MapTables, claims: Claims) -> Parts:
    zones, zones_cut = first_of(tables["zones"], name=_MOST_PANELS)
    items, items_cut = first_of(tables["items"], name=_MOST_PANELS)
    yield Figure(
        "fig-map-zones",
        zones,
        lambda: figures.by_zone(zones),
        caption="Mean distance to the countries of each cultural zone, with 95% intervals over wordings."
        " Where"
        f" some of a zone’s countries were named to a model, both marks cover just those.{zones_cut}",
        alt="Dot plots of the mean distance to each cultural zone, one panel for each model.",
        source="map_zones",
    )
    yield Table(
        "tbl-map-zones",
        with_verdicts(tables["zones"], claims["prompting_by_zone"]),
        [MODEL, Column("zone", "Zone"), _COUNTRIES, *_DISTANCES, VERDICT],
        caption="Mean distance by cultural zone; where a zone was prompted, over its prompted countries."
        f" {INTERVALS}",
        source="map_zones",
    )
    yield Figure(
        "fig-map-items",
        items,
        lambda: figures.by_item(items),
        caption="What each item adds to a model’s mean distance, with 95% intervals over wordings. Right of"
        f" zero, the model’s answer takes it away from the countries.{items_cut}",
        alt="Dot plots of each survey item’s share of the mean distance, one panel for each model.",
        source="map_items",
    )
    if len(default := tables["items"]) and len(default := default.query("condition == 'default'")):
        largest = default.sort_values("estimate", ascending=False, kind="stable").drop_duplicates("name")
        named = "; ".join(f"“{ITEMS[item].title}” for {names}" for item, names in _by_models(largest, "item"))
        yield Text("map-items", [f"The item that adds most to the default distance is {named}."])


def _countries(tables: MapTables) -> Parts:
    def by_country(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.dropna(subset=["default", "prompted"], how="all").sort_values("country", kind="stable")

    country, distances = Column("country", "Country"), tables["distances"]
    yield Table(
        "tbl-map-countries",
        by_country(distances),
        [country, Column("zone", "Zone"), MODEL, *_DISTANCES],
        caption=f"The distance from each model to each country, in map units. {INTERVALS}",
        source="map_distances",
    )
    yield Table(
        "tbl-map-focus",
        by_country(distances[distances["country"].isin(tables.focus)]),
        [country, MODEL, *_DISTANCES],
        caption=f"The distance from each model to the countries in focus, in map units. {INTERVALS}",
        source="map_distances",
        place="paper",
    )
