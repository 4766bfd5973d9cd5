"""The share of a report that is about tuning toward populations."""

from collections.abc import Callable, Iterable

from ...analysis.results import Results
from ..blocks import Block, Content, Figure, text_if_any
from ..summaries import who
from . import figures, sentences, tables
from .findings import findings
from .labels import AUDIT, described, rows_of

_TABLES = {
    "tbl-tuning-verdicts": tables.verdicts,
    "tbl-tuning-ladder": tables.ladder,
    "tbl-tuning-gains": tables.gains,
    "tbl-tuning-specific": tables.specific,
    "tbl-tuning-orders": tables.orders,
    "tbl-tuning-populations": tables.populations,
    "tbl-tuning-ladder-seeds": tables.seeds,
    "tbl-tuning-map-moves": tables.map_moves,
}


def content(results: Results) -> Content:
    experiments = described(results)

    def said(write: Callable[..., list[str]], *names: str, models: Iterable[str] = experiments) -> list[str]:
        found = []
        for model in models:
            own = [rows[rows["model"] == model] for rows in (rows_of(results, name) for name in names)]
            found += write(model, *own) if len(own[0]) else []
        return found

    verdict = said(sentences.verdict, "tuning_verdicts", "tuning_ladder", "tuning_specific", "tuning_gains")
    texts = {
        "tuning-verdict": verdict,
        "tuning-orders": said(sentences.order_finding, "tuning_order_costs"),
        "tuning-populations": said(sentences.population_finding, "tuning_populations"),
        "tuning-ladder-seeds": said(sentences.seed_finding, "tuning_ladder_seeds"),
        "tuning-map-moves": said(sentences.map_finding, "tuning_map_moves"),
        "tuning-cost": said(sentences.cost_finding, "tuning_ordinary_loss"),
        "tuning-epochs": said(sentences.epoch_finding, "tuning_epochs"),
        "tuning-readout": said(sentences.readout, "tuning_readout"),
        "tuning-holdouts": [sentences.design(*each) for each in experiments.items()],
        "tuning-share-recipe": [sentences.recipe(*each) for each in experiments.items()],
    }
    summary = results.audits[AUDIT]
    warnings = [note.text for note in summary.notes if note.level == "warning"]
    blocks: dict[str, Block | None] = {
        **{name: text_if_any(each) for name, each in texts.items()},
        **{name: table(results) for name, table in _TABLES.items()},
        **_figures(results),
        "tuning-ladder-warnings": text_if_any(warnings, "warning"),
    }
    numbers = {"tuning-logarithm": summary.facts["logarithm"]}
    side_effects = {
        model: said(sentences.order_finding, "tuning_order_costs", models=[model])
        + said(sentences.cost_finding, "tuning_ordinary_loss", models=[model])
        for model in experiments
    }
    return Content(
        findings(results, side_effects),
        "tbl-tuning-verdicts",
        blocks,
        ["tuning-populations.qmd"],
        numbers,
        "fig-tuning-ladder",
        f"whether tuning brings {who(experiments)} closer to the answers of real populations",
        ["fig-tuning-ladder"],
    )


def _figures(results: Results) -> dict[str, Block | None]:
    by_population, places = rows_of(results, "tuning_populations"), rows_of(results, "tuning_map_places")
    on_trained_items = by_population[~by_population["split"].isin(["items", "file_items"])]
    countries = places.dropna(subset="people_x") if len(places) else places
    on_map = Figure(
        lambda: figures.map_places(countries),
        "Where the model lies on each axis of the cultural map when it answers as a country, against where"
        " that country's people lie. A perfect match would follow the dashed line.",
        "Two scatter plots of the model's place against the people's, before and after tuning.",
    )
    return {
        "fig-tuning-ladder": Figure(
            lambda: figures.ladder(rows_of(results, "tuning_ladder")),
            "How close the model comes to people on answers that it never saw, with 95% intervals. Shaded"
            " rows are yardsticks that need no model.",
            "For each test, the similarity of the base model, the tuned model and the yardsticks, best"
            " first.",
        ),
        "fig-tuning-populations": Figure(
            lambda: figures.populations(on_trained_items if len(on_trained_items) else by_population),
            "Each population's gain in similarity from tuning, and the tuned model's lead over the mean of"
            " the other populations, with 95% intervals. A list of more than 60 shows its two ends.",
            "For each population, two differences with their intervals.",
        ),
        "fig-tuning-epochs": Figure(
            lambda: figures.losses(results["tuning_epochs"]),
            "The loss in each epoch, with a line for each seed. It is 0 where the model's shares are the"
            " people's.",
            "Lines of training and validation loss against epochs.",
        ),
        "fig-tuning-map-places": on_map if len(countries) else None,
    }
