"""The tables of the tuning audit."""

from collections.abc import Sequence

import pandas as pd

from ...analysis.results import Results
from ...core.languages import language_name
from ...core.text import shortened
from ...models.tuning.splits import ALL_DATA
from ..blocks import ADJUSTED_P, Column, TableBlock, estimate, table_if_any
from ..numbers import decimals, p_value, percent, signed
from ..replication import Beside, replication_table
from .labels import CHECKS, STAGES, change, experiments, general, labelled, relative, score

MOST_ANSWERS = 200
EXCERPT_CHARACTERS = 250
_BEFORE_AND_AFTER = [Column("base", "Base", score), Column("tuned", "Tuned", score)]
_CHANGE = estimate("estimate", "Change", change)
_VERDICT = Column("verdict", "Verdict")
_MEASURE = Column("label", "Measure")


def _table(
    results: Results,
    source: str,
    rows: pd.DataFrame,
    columns: Sequence[Column],
    caption: str,
) -> TableBlock | None:
    return table_if_any(rows, [*_model_if_several(results), *columns], caption, source)


def _model_if_several(results: Results) -> list[Column]:
    return [Column("model", "Model")] if len(experiments(results)) > 1 else []


def _changes(results: Results, families: Sequence[str], caption: str) -> TableBlock | None:
    rows = labelled(results["tuning_changes"]).query("family in @families")
    rows = pd.concat(
        own.sort_values("family", key=lambda f: f.map(families.index), kind="stable")
        for _, own in rows.groupby("model", sort=False)
    )
    columns = [
        _MEASURE,
        *_BEFORE_AND_AFTER,
        _CHANGE,
        estimate("relative", "Relative change", relative, "relative_"),
        ADJUSTED_P,
        _VERDICT,
    ]
    remark = (
        " No percentage is given over a base that may be near zero, nor for tone and shares."
        if rows["relative"].isna().any()
        else ""
    )
    return _table(results, "tuning_changes", rows, columns, caption + remark)


def scores(results: Results) -> TableBlock | None:
    has_people = len(results["tuning_human"]) > 0
    return _changes(
        results,
        ["score", "reference", "loss"] if has_people else ["score", "style"],
        "The base and the tuned model on the held-out questions, with paired 95% intervals and Holm-adjusted "
        "signed-rank tests." + " Lower is better for the sentiment gap and the loss." * has_people,
    )


def style(results: Results) -> TableBlock | None:
    if not len(results["tuning_human"]):
        return None
    return _changes(
        results, ["style"], "How the answers' length, tone and language changed, with paired 95% intervals."
    )


def checks(results: Results) -> TableBlock | None:
    rows = results["tuning_checks"]
    columns = [
        *(Column("check", "Answers compared", CHECKS.__getitem__), Column("n", "Questions")),
        *(_CHANGE, Column("p_value", "p", p_value), _VERDICT),
    ]
    what = "Cultural Expressiveness" if (rows["measure"] == "ce").all() else "the main score"
    caption = (
        f"The mean change in {what} with language and length held fixed. These p-values are not adjusted."
    )
    return _table(results, "tuning_checks", rows, columns, caption)


def languages(results: Results) -> TableBlock | None:
    shares = results["tuning_languages"].pivot(index=["model", "language"], columns="stage", values="share")
    stages = [stage for stage in STAGES if stage in shares]
    rows = shares.fillna(0).sort_values(["model", *stages], ascending=False).reset_index()
    columns = [
        Column("language", "Language", language_name),
        *(Column(s, STAGES[s], percent) for s in stages),
    ]
    return _table(
        results, "tuning_languages", rows, columns, "The languages of the answers to the held-out questions."
    )


def seeds(results: Results) -> TableBlock | None:
    if "tuning_spread" not in results.tables:
        return None
    columns = [
        *(_MEASURE, estimate("estimate", "Mean change", change), Column("sd", "SD", score)),
        *(
            Column("lowest", "Lowest", change),
            Column("highest", "Highest", change),
            Column("same", "Same sign"),
        ),
    ]
    rows = labelled(results["tuning_spread"])
    rows["same"] = rows["agreeing"].astype("str") + " of " + rows["seeds"].astype("str")
    caption = (
        "The change from seed to seed. These 95% intervals are over seeds, and hold for these questions only."
    )
    return _table(results, "tuning_spread", rows, columns, caption)


def shift(results: Results) -> TableBlock | None:
    if "tuning_shift" not in results.tables:
        return None
    columns = [
        Column("label", "Axis"),
        *(estimate(stage, STAGES[stage], prefix=f"{stage}_") for stage in ("base", "tuned")),
        *(_CHANGE, ADJUSTED_P, _VERDICT),
    ]
    caption = "The model's place on the map, in map units, with 95% intervals over wordings."
    return _table(results, "tuning_shift", labelled(results["tuning_shift"]), columns, caption)


def zones(results: Results) -> TableBlock | None:
    if "tuning_zones" not in results.tables:
        return None
    columns = [
        Column("zone", "Zone", lambda z: z or "No zone"),
        Column("countries", "Countries"),
        *_BEFORE_AND_AFTER,
        _CHANGE,
    ]
    caption = (
        "The mean distance to each zone's countries, with unadjusted 95% intervals. A negative change is a"
        " move closer."
    )
    return _table(results, "tuning_zones", results["tuning_zones"], columns, caption)


def answers(results: Results) -> TableBlock | None:
    if "tuning_texts" not in results.tables:
        return None
    texts = results["tuning_texts"]
    first = texts[texts["seed"] == texts.groupby("model")["seed"].transform("min")]
    rows = first.groupby("model").head(MOST_ANSWERS)
    columns = [Column("question", "Question"), Column("base", "Base", _text), Column("tuned", "Tuned", _text)]
    if len(people := results["tuning_human"]):
        joined = people.groupby(["model", "question"], as_index=False)["response"].first()
        rows = rows.merge(joined, how="left").fillna({"response": ""})
        columns.append(Column("response", "A person", _excerpt))
    shown = f"the first {MOST_ANSWERS}" if len(rows) < len(first) else "all"
    caption = (
        f"The answers to {shown} held-out questions, from the first seed. The full table has every seed."
    )
    return _table(results, "tuning_texts", rows, columns, caption)


def _excerpt(answer: str) -> str:
    return _text(shortened(answer, EXCERPT_CHARACTERS))


def _text(answer: str) -> str:
    return answer or "(no answer)"


def replication(results: Results) -> TableBlock:
    rows = results["tuning_replication"]
    stages = [Beside(STAGES[stage], f"published_{stage}", stage) for stage in ("base", "tuned")]
    return replication_table(
        labelled(rows.assign(reference=rows["set"], places=3)),
        [*_model_if_several(results), _MEASURE],
        "The paper's Table 7 for Mistral-7B, beside this experiment scored by its method and weights.",
        "tuning_replication",
        [*stages, Beside("Change", "published_change", show=signed)],
    )


def validation(results: Results) -> TableBlock | None:
    if "tuning_validation" not in results.tables:
        return None
    rows = results["tuning_validation"].query("kept")
    rows = rows.assign(fold=rows["fold"].astype("str").mask(rows["fold"] == ALL_DATA, "all"))
    columns = [
        *(Column("seed", "Seed"), Column("fold", "Fold"), Column("rate", "Learning rate", general)),
        *(Column("epoch", "Epoch kept", decimals(1)), Column("validation_loss", "Validation loss", score)),
    ]
    caption = "What was chosen for each adapter, on questions that it was neither trained nor tested on."
    return _table(results, "tuning_validation", rows, columns, caption)
