"""The tables, figures and descriptions of the pages on tuning toward written answers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...analysis.ce.claims import weights_text
from ...analysis.claims import Claims
from ...analysis.numbers import decimals, p_value, percent, revision, signed
from ...analysis.results import Results
from ...analysis.tuning.changes import NEAR_ZERO, STAGES
from ...analysis.tuning.claims import CHECKS, change, labelled, relative, score, seed_ranges, sizes
from ...core.errors import counted, listing
from ...core.locales import language_name
from ...core.text import shortened
from ...models.tuning.splits import ALL_DATA
from ..exhibits import (
    ADJUSTED_P,
    Beside,
    Column,
    Design,
    Figure,
    Numbers,
    Pages,
    Parts,
    Table,
    Text,
    estimate,
    replication,
    statistic,
)
from . import figures

MOST_ANSWERS = 200
EXCERPT_CHARACTERS = 250
BEFORE_AND_AFTER = [Column("base", "Before tuning", score), Column("tuned", "After tuning", score)]
STORED_VERDICT = Column("verdict", "Verdict")
"""It comes from the same estimates as the claims, and also says whether a change is for the better."""

_CHANGE = estimate("estimate", "Change", change)
_MEASURE = Column("label", "Measure")
_SOURCES = {"base": "Base", "tuned": "Tuned", "human": "People"}
_DEVICES = {"cpu": "a CPU", "cuda": "a CUDA GPU", "mps": "an Apple GPU"}
_SCORING = {
    "recommended": "leaves out a pair with an empty answer, and takes ΔS as the mean absolute gap",
    "paper": (
        "scores an empty answer as zero, and takes ΔS as the size of the median signed gap, with percentile"
        " bootstrap intervals for ΔS and Cultural Expressiveness"
    ),
}


def exhibits(results: Results, claims: Claims) -> Parts:
    yield _study(results)
    described = experiments(results, "tuning", "tuning_scores")
    model = model_column(described)
    yield Text("tuning-design", [_design(*each) for each in described.items()])
    yield Text("tuning-recipe", [_recipe(*each) for each in described.items()])
    weights, scoring = weights_text(results.settings["ce_weights"]), _SCORING[results.settings["method"]]
    yield Text(
        "tuning-method",
        [f"The weights of keywords, sentiment and similarity were {weights}. The scoring {scoring}."],
    )
    yield Text("tuning-measures", sizes(claims["score_change"]))
    yield Text("tuning-warnings", results.audits["tuning"].warnings, "warning")
    yield from _changes(results, model)
    yield from _training(results, model)
    yield from _language_and_length(results, model)
    if "tuning_spread" in results.tables:
        yield from _seeds(results, model)
    if "tuning_shift" in results.tables:
        yield from _map(results, model)
    if "tuning_texts" in results.tables:
        yield _answers(results, model)
    yield _replication(results["tuning_replication"], model)
    yield Pages(["tuning.qmd", *["tuning-answers.qmd"] * ("tuning_texts" in results.tables)])
    yield Numbers({"tuning-near-zero": _in_full(NEAR_ZERO)})


def _study(results: Results) -> Design:
    described = experiments(results, "tuning", "tuning_scores")
    scores = results["tuning_scores"]
    return Design(
        "Does tuning on people’s written answers make a model write more as they do?",
        described_under="writers",
        items=" ".join(_design(*each) for each in described.items()),
        conditions="Each model answered the held-out questions before tuning and after.",
        measure="The change in Cultural Expressiveness, which is likeness to people’s answers in"
        " keywords, tone and"
        " meaning.",
        missing=f"Of the models’ {counted(len(scores), 'answer')}, {(scores['words'] == 0).sum():,} had"
        " no text.",
        has_prompts=False,
    )


def experiments(results: Results, audit: str, table: str) -> dict[str, dict[str, Any]]:
    """The description of each experiment that is in the table, by name."""
    return {
        name: results.audits[audit].facts["experiments"][name] for name in results[table]["model"].unique()
    }


def model_column(described: dict[str, Any]) -> list[Column]:
    return [Column("model", "Model")] if len(described) > 1 else []


def _changes(results: Results, model: list[Column]) -> Parts:
    def table(name: str, families: Sequence[str], caption: str, **place: Any) -> Table:
        rows = pd.concat(
            own[own["family"] == family]
            for _, own in changes.groupby("model", sort=False)
            for family in families
        )
        if rows["relative"].isna().any():
            caption += " No percentage is given over a base that may be near zero, nor for tone and shares."
        share = statistic("relative", "Relative change", relative)
        columns = [*model, _MEASURE, *BEFORE_AND_AFTER, _CHANGE, share, ADJUSTED_P, STORED_VERDICT]
        return Table(name, rows, columns, caption=caption, source="tuning_changes", **place)

    changes, has_people = labelled(results["tuning_changes"]), len(results["tuning_human"]) > 0
    yield table(
        "tbl-tuning-scores",
        ["score", "reference", "loss"] if has_people else ["score", "style"],
        "The base and the tuned model on the held-out questions, with paired 95% intervals and Holm-adjusted"
        " signed-rank tests." + " Lower is better for the sentiment gap and the loss." * has_people,
        place="front",
    )
    if has_people:
        caption = "How the answers' length, tone and language changed, with paired 95% intervals."
        yield table("tbl-tuning-style", ["style"], caption)
    shown = changes[changes["family"].isin(["score", "loss"]) | (changes["measure"] == "words")]
    by_seed = results.tables.get("tuning_seeds")
    yield Figure(
        "fig-tuning-changes",
        shown,
        lambda: figures.changes(shown, by_seed),
        caption="What tuning changed on the held-out questions, with paired 95% intervals. An interval that"
        " crosses zero shows no clear change." + " Grey ticks mark single seeds." * (by_seed is not None),
        alt="For each measure, the difference between the tuned and the base model with its interval.",
        source="tuning_changes",
        place="front",
    )


def _training(results: Results, model: list[Column]) -> Parts:
    yield Figure(
        "fig-tuning-loss",
        results["tuning_curve"],
        lambda: figures.loss_curves(results["tuning_curve"], results["tuning_changes"]),
        caption="The training loss of each adapter, as a moving median. Where people answered the held-out"
        " questions, the loss on those answers is marked before and after, with 95% intervals over"
        " questions.",
        alt="Lines of training loss against epochs.",
        source="tuning_curve",
    )
    if "tuning_validation" in results.tables:
        kept = results["tuning_validation"].query("kept")
        chosen = [Column("rate", "Learning rate", _in_full), Column("epoch", "Epoch kept", decimals(1))]
        loss = Column("validation_loss", "Validation loss", score)
        yield Table(
            "tbl-tuning-validation",
            kept.assign(fold=kept["fold"].astype("str").mask(kept["fold"] == ALL_DATA, "all")),
            [*model, Column("seed", "Seed"), Column("fold", "Fold"), *chosen, loss],
            caption="What was chosen for each adapter, on questions that it was neither trained nor"
            " tested on.",
            source="tuning_validation",
        )


def _language_and_length(results: Results, model: list[Column]) -> Parts:
    checks = results["tuning_checks"]
    compared = [Column("check", "Answers compared", CHECKS.__getitem__), Column("n", "Questions")]
    what = "Cultural Expressiveness" if (checks["measure"] == "ce").all() else "the main score"
    yield Table(
        "tbl-tuning-checks",
        checks,
        [*model, *compared, _CHANGE, Column("p_value", "p", p_value), STORED_VERDICT],
        caption=f"The mean change in {what} with language and length held fixed. These p-values are not"
        " adjusted.",
        source="tuning_checks",
    )
    shares = results["tuning_languages"].pivot(index=["model", "language"], columns="stage", values="share")
    sources = [Column(name, label, percent) for name, label in _SOURCES.items() if name in shares]
    yield Table(
        "tbl-tuning-languages",
        shares.fillna(0)
        .sort_values(["model", *(each.name for each in sources)], ascending=False)
        .reset_index(),
        [*model, Column("language", "Language", language_name), *sources],
        caption="The languages of the answers to the held-out questions.",
        source="tuning_languages",
    )


def _seeds(results: Results, model: list[Column]) -> Parts:
    yield Text("tuning-seeds", seed_ranges(results))
    rows = labelled(results["tuning_spread"])
    mean = [estimate("estimate", "Mean change", change), Column("sd", "SD", score)]
    ends = [Column("lowest", "Lowest", change), Column("highest", "Highest", change)]
    yield Table(
        "tbl-tuning-seeds",
        rows.assign(same=rows["agreeing"].astype("str") + " of " + rows["seeds"].astype("str")),
        [*model, _MEASURE, *mean, *ends, Column("same", "Same sign")],
        caption="The change from seed to seed. These 95% intervals are over seeds, and hold for these"
        " questions only.",
        source="tuning_spread",
    )


def _map(results: Results, model: list[Column]) -> Parts:
    yield Figure(
        "fig-tuning-map",
        results["tuning_points"],
        lambda: figures.movement(results["tuning_points"], results["tuning_countries"]),
        caption="Where tuning moved the model. Stars are means over the wordings of the prompt; the close"
        " view joins each wording's points before and after.",
        alt="The cultural map with the base and the tuned model marked, beside an enlarged view of the move.",
        source="tuning_points",
    )
    places = [statistic(stage, _SOURCES[stage]) for stage in STAGES]
    yield Table(
        "tbl-tuning-shift",
        labelled(results["tuning_shift"]),
        [*model, Column("label", "Axis"), *places, _CHANGE, ADJUSTED_P, STORED_VERDICT],
        caption="The model's place on the map, in map units, with 95% intervals over wordings.",
        source="tuning_shift",
    )
    zone = Column("zone", "Zone", lambda name: name or "No zone")
    yield Table(
        "tbl-tuning-zones",
        results["tuning_zones"],
        [*model, zone, Column("countries", "Countries"), *BEFORE_AND_AFTER, _CHANGE],
        caption="The mean distance to each zone's countries, with unadjusted 95% intervals. A negative change"
        " is a move closer.",
        source="tuning_zones",
    )


def _answers(results: Results, model: list[Column]) -> Table:
    def whole(answer: str) -> str:
        return answer or "(no answer)"

    texts = results["tuning_texts"]
    first = texts[texts["seed"] == texts.groupby("model")["seed"].transform("min")]
    rows = first.groupby("model").head(MOST_ANSWERS)
    columns = [*model, Column("question", "Question"), *(Column(s, _SOURCES[s], whole) for s in STAGES)]
    if ((people := results["tuning_human"])["response"] != "").any():
        joined = people.groupby(["model", "question"], as_index=False)["response"].first()
        rows = rows.merge(joined, how="left").fillna({"response": ""})
        columns.append(
            Column("response", "A person", lambda text: whole(shortened(text, EXCERPT_CHARACTERS)))
        )
    shown = f"the first {MOST_ANSWERS}" if len(rows) < len(first) else "all"
    caption = (
        f"The answers to {shown} held-out questions, from the first seed. The full table has every seed."
    )
    return Table("tbl-tuning-answers", rows, columns, caption=caption, source="tuning_texts")


def _replication(rows: pd.DataFrame, model: list[Column]) -> Table:
    stages = [Beside(_SOURCES[stage], f"published_{stage}", stage) for stage in STAGES]
    return replication(
        "tbl-tuning-replication",
        labelled(rows.assign(reference=rows["set"], places=3)),
        [*model, _MEASURE],
        caption="The paper's Table 7 for Mistral-7B, beside this experiment scored by its method and"
        " weights.",
        source="tuning_replication",
        figures=[*stages, Beside("Change", "published_change", show=signed)],
    )


def _in_full(value: float) -> str:
    """A setting in full, without an exponent."""
    return np.format_float_positional(value, trim="-")


def _design(model: str, facts: dict[str, Any]) -> str:
    data = f"{counted(facts['answers'], 'human answer')} to {counted(facts['questions'], 'question')}"
    tested = counted(facts["test questions"], "question")
    how = {
        "folds": (
            f"The questions were assigned to {facts['folds']} folds, and each was answered by an adapter that"
            " had not seen its fold. The saved adapter was then trained on all the folds, so it was not"
            " itself tested."
        ),
        "split": (
            f"Of these, {tested} went to the test set with all their answers, and the adapter saw the rest."
        ),
        "test": f"It was tested on {tested} from a separate file, none of them in the training data.",
    }[facts["design"]]
    seeds = (
        "One seed was run"
        if facts["seeds"] == 1
        else f"Training and asking were repeated with {facts['seeds']} seeds"
    )
    name = model if facts["base"].endswith(model) else f"{model} ({facts['base']})"
    return f"{name} was tuned on {data}. {how} {seeds}."


def training(model: str, facts: dict[str, Any]) -> str:
    """How an adapter was trained, whatever it was taught."""
    batch = facts["batch_size"] * facts["accumulation"] * facts["processes"]
    layers = listing(facts["target_modules"] or ["the query and value projections"], 20)
    layers = "all linear layers" if layers == "all-linear" else layers
    if facts.get("top_layers"):
        layers += f" of the last {counted(facts['top_layers'], 'block')}"
    precision = (
        f"{facts['dtype']} with the base weights in 4-bit NF4" if facts["four_bit"] else facts["dtype"]
    )
    optimizer = "AdamW"
    if facts.get("optimizer") == "muon":
        optimizer = "The optimizer (Muon, with each layer's inputs rescaled to vary alike in every direction)"
    rates = " or ".join(map(_in_full, facts.get("try_rates") or [facts["learning_rate"]]))
    anchor = facts.get("anchor") and (
        f" Each update was also penalised, with weight {_in_full(facts['anchor'])}, for its Kullback-Leibler"
        " divergence from the base model on a passage that the base model wrote."
    )
    return (
        f"The base of {model} was {facts['base']}, revision {revision(facts['base revision'])}. LoRA had rank"
        f" {facts['rank']}, α = {_in_full(facts['alpha'])} and dropout {_in_full(facts['dropout'])}, on"
        f" {layers}. Training ran for {_in_full(facts['epochs'])} epochs with {counted(batch, 'example')} to"
        f" an update, in {precision} on {_DEVICES.get(facts['device'], facts['device'])}. {optimizer} had a"
        f" learning rate of {rates} ({facts['schedule']} after"
        f" {counted(facts['warmup_steps'], 'warm-up step')}) and weight decay"
        f" {_in_full(facts['weight_decay'])}. Examples had at most {facts['max_length']:,} tokens."
    ) + (anchor or "")


def _validation(facts: dict[str, Any]) -> str:
    if not facts.get("validation_share"):
        return ""
    text = (
        f" Of each adapter's training questions, {percent(facts['validation_share'])} were set aside for"
        " validation, and the epoch with the lowest loss on them was kept."
    )
    if facts["try_rates"]:
        text += " The rate was chosen on them too, with the first seed and within each fold."
    return text


def _recipe(model: str, facts: dict[str, Any]) -> str:
    prompt = "its chat template" if facts["prompt_format"] == "chat" else f"the prompt “{facts['template']}”"
    return (
        f"{training(model, facts)}{_validation(facts)} Both models"
        f" were asked with {prompt}, at temperature {_in_full(facts['temperature'])}, for at most"
        f" {facts['max_tokens']:,} new tokens. Answers were scored with {facts['sentiment model']['name']},"
        f" {facts['embedder']['name']} and the keyword list “{facts['keywords']['name']}”."
    )
