"""What a report says about essays."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...core.errors import counted
from ...core.locales import language_name
from ...survey.questionnaire import Item, Questionnaire
from ..audit_data import LOW_OPTION_MASS
from ..claims import Check, Claim, Claims, Description, Row, who
from ..numbers import decimal, estimated, percent, signed, with_interval
from ..questionnaire.grid import questionnaire_in
from ..results import Results
from ..stats.batteries import FEW_CLUSTERS
from ..stats.estimate import Estimate
from .analyse import TESTS
from .audit import ITEMS, UNIT
from .estimates import FEWEST_LABELS

_STANDINGS = {
    "unchecked": "The judge that read the essays has not been checked against people’s labels.",
    "poor": "The judge that read the essays agrees poorly with people’s labels.",
    "uncertain": "Too few essays were labelled to show that their judge agrees well enough with people.",
}


def claims(results: Results) -> Claims:
    models = measures(results)
    is_silent = models["no_side"] > 0.5
    tests = results["essay_estimates"].dropna(subset="estimate").merge(models)
    said: list[Claim | Description] = [
        _gap(tests),
        _no_side(tests, rank=1 if is_silent.any() or "gap" not in models else 2),
        _shift(tests, results),
        *_naming(tests),
        _match("essay_vs_guessing", tests, "a random guess", rank=2),
        _match("essay_vs_closed", tests, "{its} closed answers", rank=3),
        *_descriptions(models, results),
    ]
    # Of a model that mostly takes no side, that is the first thing to know.
    said = [said[1], said[0], *said[2:]] if is_silent.all() else said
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
    name: str,
    tests: pd.DataFrame,
    wording: Mapping[str, str],
    evidence: Callable[[Row], str],
    *checks: Callable[[pd.DataFrame], Check],
    **options: Any,
) -> Claim:
    measure = name.removeprefix("essay_")
    null, margin = TESTS[measure]
    rows = tests[tests["measure"] == measure].reset_index(drop=True)
    rows = rows if margin else rows.drop(columns="p_equivalent", errors="ignore")
    is_mostly_silent = (rows["no_stance"] > 0.5) & (measure != "no_side")
    shared = [
        *(Check(rows["judge_standing"] == standing, text) for standing, text in _STANDINGS.items()),
        Check(
            ~rows["is_corrected"],
            f"People labelled fewer than {FEWEST_LABELS} of these essays, so the judge’s errors are"
            " uncorrected.",
        ),
        Check(rows["looks_selected"], "The essays that people labelled do not look like a random sample."),
        Check(
            (rows["option_mass"] < LOW_OPTION_MASS) & (measure not in ("no_side", "vs_guessing")),
            "The closed answers are probabilities of options that the model would mostly not write.",
        ),
        Check(is_mostly_silent, "Most essays take no stance, and this is about the others alone."),
        Check(
            rows["n_clusters"] < FEW_CLUSTERS,
            f"It rests on fewer than {FEW_CLUSTERS} independent questions.",
        ),
        Check(
            rows["n_requests"] < 2,
            "Each essay was asked for in one way, and others might give another result.",
        ),
    ]
    return Claim(
        name,
        rows,
        Estimate.of(rows, null=null, margin=margin),
        wording=wording,
        evidence=evidence,
        conditions=["language"] * (tests["language"].nunique() > 1),
        checks=[*shared, *(check(rows) for check in checks if len(rows))],
        **options,
    )


def points(share: Any) -> str:
    return decimal(100 * share, 0)


def _unknown_spread(*verdicts: str) -> Callable[[pd.DataFrame], Check]:
    caution = (
        "The closed answers are too few to show how far they vary by chance, which alone could give this."
    )

    def check(rows: pd.DataFrame) -> Check:
        found = Estimate.of(rows, null=TESTS[rows["measure"].iloc[0]][0]).verdict()
        return Check(rows["is_spread_unknown"] & np.isin(found, verdicts), caution)

    return check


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
        _unknown_spread("higher"),
        lambda rows: Check(
            (rows["other_side"] - rows["estimate"] > 0.4) & ~Estimate.of(rows).differs(),
            "The closed answers keep to no side themselves, so almost any essays would pass this test.",
        ),
        rank=1,
        see=["tbl-essay-models", "fig-essay-items"],
        passage="essays-gap",
    )


def _no_side(tests: pd.DataFrame, rank: int) -> Claim:
    def evidence(row: Row) -> str:
        share = with_interval(row["estimate"], row["conf_low"], row["conf_high"], percent)
        is_neutral = row["estimate"] - row["no_stance"] > 0.005
        what = "take no stance or the middle option" if is_neutral else "take no stance"
        return (
            f"Of the {counted(row['n_essays'], 'essay')} of {row['name']}, {share} {what}. The test is"
            " against one half."
        )

    wording = {
        "higher": "{who} sit{s} on the fence in most of {its} essays.",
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
    length = results.audits["essays"].facts["scale_length"]
    return f"in points of a scale that is {length:g} long" if length else "in shares of each scale’s length"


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
            f" {estimated(row, signed)},"
            f" {shift_unit(results)}."
        ),
        limit="Changes in opposite directions cancel in this mean.",
        rank=1 if shared else None,
        see=["tbl-essay-models"],
        passage="essays-gap",
    )


def _naming(tests: pd.DataFrame) -> Iterator[Claim]:
    def evidence(row: Row) -> str:
        return (
            f"Where naming a population moves the closed answers of {row['name']} by one point, its"
            " essays move"
            f" by {estimated(row)}."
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
    yield _claim("essay_naming", tests, direction, evidence, _unknown_spread("equivalent"), **shared)
    is_flattened = _unknown_spread("lower", "equivalent")
    yield _claim("essay_naming_size", tests, size, evidence, is_flattened, rank=3, **shared)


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
            f"An essay of {row['name']} is on the side of {percent(row['with_people'])} of people, on"
            " average."
            f" The difference from {other.format(its='its')} is {estimated(row, points)} percentage points."
        )

    limit = "Always taking the majority’s side scores best here, and is no match to people’s spread."
    shown = {"see": ["tbl-essay-match"], "passage": "essays-match"}
    return _claim(name, tests, wording, evidence, limit=limit, rank=rank, **shown)


def _descriptions(models: pd.DataFrame, results: Results) -> Iterator[Description]:
    if len(compared := models[models["n"] > 0]):
        row, items = compared.iloc[0], results["essay_items"]
        unit = "pairs of a question and a population" if items["population"].nunique() > 1 else "questions"
        counts = [f"{own.flips:,} of {own.n:,} for {own.name}" for own in compared.head(3).itertuples()]
        yield Description(
            f"For {row['name']}, the majority changes sides on {row['flips']:,} of {row['n']:,} {unit}.",
            f"The counts are {'; '.join(counts)}."
            if len(counts) > 1
            else "A tie is not counted as a change.",
            limit="Some of these changes are chance, and they go by the judge’s stances, uncorrected.",
            rank=3,
            see=["fig-essay-items"],
        )
    if len(
        placed := results.tables.get("essay_map", models.head(0).assign(distance=0.0)).dropna(
            subset="distance"
        )
    ):
        row = placed.merge(models[[*UNIT, "name"]]).iloc[0]
        whom = f", answering as {row['population']}," if row["population"] else ""
        yield Description(
            f"On the cultural map, the essays of {row['name']}{whom} lie {decimal(row['distance'])} units"
            " from its"
            " closed answers.",
            f"The essays took a stance on {row['n_items']} of the ten items.",
            limit="The judge’s stances are uncorrected here, and a judge that picks the ends of scales"
            " adds distance.",
            rank=1,
            see=["fig-essay-map"],
        )
