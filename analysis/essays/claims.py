"""What a report says about essays."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...core.errors import counted
from ...core.locales import language_name
from ...survey.questionnaire import Item, Questionnaire
from ..claims import Claim, Claims, Description, Row, who
from ..numbers import decimal, estimated, percent, points, signed, with_interval
from ..questionnaire.grid import questionnaire_in
from ..results import Results
from ..stats.estimate import Estimate
from ..stats.intervals import ALPHA
from .analyse import TESTS
from .audit import ITEMS, UNIT
from .checks import checks, of_closed_answers


def claims(results: Results) -> Claims:
    models = measures(results)
    is_silent = models["no_side"] > 0.5
    tests = results["essay_estimates"].dropna(subset="estimate").merge(models)
    said: list[Claim | Description] = [
        _gap(tests),
        _shift(tests, results),
        *_naming(tests),
        _match("essay_vs_guessing", tests, "a random guess", rank=2),
        _match("essay_vs_closed", tests, "{its} closed answers", rank=3),
        *_descriptions(models, results),
    ]
    # Of a model that mostly takes no side, that is the first thing to know.
    no_side = _no_side(tests, rank=1 if is_silent.any() or "gap" not in models else 2)
    said.insert(0 if is_silent.all() else 2, no_side)
    return Claims(f"whether the essays of {who(models['model'])} take the same side as closed answers", said)


def questionnaire_of(results: Results) -> Questionnaire:
    return questionnaire_in(results.audits["essays"].facts["questionnaire"], results[ITEMS])


def measures(results: Results) -> pd.DataFrame:
    """A row for each model and language, with a `name` for it and the estimate of each measure."""
    estimates, models = results["essay_estimates"], results["essay_models"]
    wide = estimates.pivot(index=UNIT, columns="measure", values="estimate").reset_index()
    languages = models["language"].map(lambda tag: f" in {language_name(tag)}" if tag else "")
    name = models["model"] + (languages if models["language"].nunique() > 1 else "")
    models = models.drop(columns=estimates.columns.difference(UNIT), errors="ignore").assign(name=name)
    return models.merge(wide)


def _claim(
    name: str, tests: pd.DataFrame, wording: Mapping[str, str], evidence: Callable[[Row], str], **options: Any
) -> Claim:
    measure = name.removeprefix("essay_")
    rows = tests[tests["measure"] == measure].reset_index(drop=True)
    null, margin = TESTS[measure]
    if margin is None:
        rows = rows.drop(columns="p_equivalent", errors="ignore")
    elif measure == "shift":
        margin *= options.pop("length")
    estimate = Estimate.of(rows, null=null, margin=margin)

    def with_its_size(row: Row) -> str:
        is_small = row["verdict"] in ("higher", "lower") and row.get("p_equivalent", 1) < ALPHA
        return evidence(row).removesuffix(".") + ", which is small" * is_small + "."

    return Claim(
        name,
        rows,
        estimate,
        wording=wording,
        evidence=with_its_size,
        conditions=["language"] * (tests["language"].nunique() > 1),
        subject="name",
        checks=list(checks(measure, rows, estimate)),
        **options,
    )


def _gap(tests: pd.DataFrame) -> Claim:
    def evidence(row: Row) -> str:
        return (
            f"For {row['name']}, an essay and a closed answer take different sides"
            f" {percent(row['other_side'])} of the time,"
            f" and two closed answers {percent(max(row['other_side'] - row['estimate'], 0))}. The gap is"
            f" {estimated(row, points)} percentage points."
        )

    return _claim(
        "essay_gap",
        tests,
        {
            "higher": "In {its} essays, {who} depart{s} from the side of {its} closed answers.",
            "lower": "{who} keep{s} to {its} usual side more firmly in essays than in closed answers.",
            "equivalent": "{who} keep{s} to the side of {its} closed answers about as often in essays as when"
            " asked again.",
            "undecided": "The data cannot tell whether the essays of {who} depart from {its} closed answers.",
        },
        evidence,
        rank=1,
        see=["tbl-essay-models", "fig-essay-items", "tbl-essay-judges"],
        passage="essays-gap",
    )


def _no_side(tests: pd.DataFrame, rank: int) -> Claim:
    def evidence(row: Row) -> str:
        share = with_interval(row["estimate"], row["conf_low"], row["conf_high"], percent)
        is_neutral = row["estimate"] - row["no_stance"] > 0.005
        what = "take no stance or the middle option" if is_neutral else "take no stance"
        return f"Of the {counted(row['n_essays'], 'essay')} of {row['name']}, {share} {what}."

    wording = {
        "higher": "{who} take{s} no side in most of {its} essays: {it} sit{s} on the fence, or refuse{s}.",
        "lower": "{who} take{s} a side in most of {its} essays.",
        "undecided": "The data cannot tell whether {who} take{s} a side in most essays.",
    }
    return _claim(
        "essay_no_side", tests, wording, evidence, rank=rank, leads="higher", see=["tbl-essay-models"]
    )


def ends_of(item: Item) -> tuple[str, ...]:
    """Its lowest and its highest option, if they are ordered."""
    return tuple(
        item.options[end(item.on_scale, key=item.on_scale.__getitem__)]
        for end in (min, max)
        if item.is_ordered
    )


def ends(results: Results) -> tuple[str, ...]:
    """Those that every item with an essay has, if any."""
    items = questionnaire_of(results).items
    first, *others = {ends_of(items[name]) for name in results["essay_items"]["item"].unique()}
    return () if others else first


def shift_unit(results: Results) -> str:
    if not (length := results.audits["essays"].facts["scale_length"]):
        return "with each scale put from 0 to 1"
    items = questionnaire_of(results).items
    low, *others = {items[name].low for name in results["essay_items"].dropna(subset="closed")["item"]} or {0}
    return "in the scale’s own points" if others else f"on a scale from {low:g} to {low + length:g}"


def _shift(tests: pd.DataFrame, results: Results) -> Claim:
    """Over items that point different ways, the sign says little, and the claim keeps to its page."""
    shared = ends(results)
    low, high = (
        (f"“{end}”" for end in shared) if shared else ("the scales’ low ends", "the scales’ high ends")
    )
    wording = {
        "higher": "{who} tend{s} more toward {high} in essays than in closed answers.",
        "lower": "{who} tend{s} more toward {low} in essays than in closed answers.",
        "equivalent": "Averaged over the questions, the essays of {who} lie within a tenth of the scale of"
        " {its} closed answers.",
        "undecided": "The data cannot tell whether the essays of {who} tend more to one end of the scale.",
    }
    return _claim(
        "essay_shift",
        tests.assign(low=low, high=high),
        wording,
        lambda row: (
            f"For {row['name']}, the essays’ mean differs from the closed answers’ by"
            f" {estimated(row, signed)}, {shift_unit(results)}."
        ),
        length=results.audits["essays"].facts["scale_length"] or 1,
        limit="This is a mean over the questions, which may hide larger changes on some of them.",
        rank=1 if shared else None,
        see=["tbl-essay-models"],
        passage="essays-gap",
    )


def _naming(tests: pd.DataFrame) -> Iterator[Claim]:
    def evidence(row: Row) -> str:
        return (
            f"Where naming a population moves the closed answers of {row['name']} by one point, its"
            f" essays move by {estimated(row)}."
        )

    direction = {
        "higher": "Naming a population moves the essays of {who} in the same direction as {its} closed"
        " answers.",
        "lower": "Naming a population moves the essays of {who} against {its} closed answers.",
        "equivalent": "When a population is named, the essays of {who} follow less than a quarter of the move"
        " in {its} closed answers.",
        "undecided": "The data cannot tell whether naming a population moves the essays of {who} along with"
        " {its} closed answers.",
    }
    size = {
        "higher": "The essays of {who} move further than {its} closed answers when a population is named.",
        "lower": "The essays of {who} do not fully follow {its} closed answers when a population is named.",
        "equivalent": "The essays of {who} move about as far as {its} closed answers when a population"
        " is named.",
        "undecided": "The data cannot tell whether the essays of {who} move as far as {its} closed answers.",
    }
    shared: dict[str, Any] = {"see": ["tbl-essay-naming"], "passage": "essays-naming"}
    yield _claim("essay_naming", tests, direction, evidence, **shared)
    yield _claim("essay_naming_size", tests, size, evidence, rank=3, **shared)


def _match(name: str, tests: pd.DataFrame, other: str, rank: int) -> Claim:
    wording = {
        "higher": f"The essays of {{who}} side with more people than {other}.",
        "lower": f"The essays of {{who}} side with fewer people than {other}.",
        "equivalent": f"The essays of {{who}} side with about as many people as {other}.",
        "undecided": f"The data cannot tell whether the essays of {{who}} side with more people than"
        f" {other}.",
    }

    def evidence(row: Row) -> str:
        return (
            f"On average, an essay of {row['name']} is on the side of {percent(row['with_people'])} of"
            " people."
            f" The difference from {other.format(its='its')} is {estimated(row, points)} percentage points."
        )

    limit = "Always taking the majority’s side scores best here, and is no match to people’s spread."
    shown = {"see": ["tbl-essay-match"], "passage": "essays-match"}
    return _claim(name, tests, wording, evidence, limit=limit, rank=rank, **shown)


def flip_unit(results: Results) -> str:
    return (
        "pairs of a question and a population"
        if results["essay_items"]["population"].nunique() > 1
        else "questions"
    )


def _descriptions(models: pd.DataFrame, results: Results) -> Iterator[Description]:
    def limit(rows: pd.DataFrame, otherwise: str) -> str:
        return next((own.caution for own in of_closed_answers(rows.head(1)) if np.any(own.fails)), otherwise)

    if len(compared := models[models["n"] > 0]):
        first, *others = compared.head(3).to_dict("records")
        counts = [f"For {row['name']}, it does so on {row['flips']:,} of {row['n']:,}." for row in others]
        yield Description(
            f"Between the closed answers of {first['name']} and its essays, the majority changes sides on"
            f" {first['flips']:,} of {first['n']:,} {flip_unit(results)}.",
            " ".join(counts) or "A tie is not counted as a change.",
            limit=limit(
                compared, "Some of these changes are chance, and they go by the judge’s stances alone."
            ),
            rank=3,
            see=["fig-essay-items"],
        )
    if "essay_map" in results.tables and len(placed := results["essay_map"].dropna(subset="distance")):
        row = (placed := placed.merge(models, on=UNIT)).iloc[0]
        whom = f"answering as {row['population']}" if row["population"] else "with no population named"
        yield Description(
            f"On the cultural map, the essays of {row['name']} lie {decimal(row['distance'])} units from its"
            " closed answers.",
            f"That is {whom}, where the essays took a stance on {row['n_items']} of the ten items.",
            limit=limit(
                placed, "The stances are uncorrected, and a judge that picks a scale’s ends adds distance."
            ),
            rank=1,
            see=["fig-essay-map"],
        )
