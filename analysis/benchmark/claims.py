"""What the benchmarks show: gaps between cultures, and the effects of prompting, the model and the order."""

import pandas as pd

from ...core.errors import counted, listing
from ..claims import Check, Claim, Claims, Row, model_difference, who
from ..numbers import difference, estimated, is_missing, percent, score
from ..results import Results
from ..stats.estimate import Estimate
from .columns import MARGIN, ONE_CHOICE, RUN, SET, set_name
from .coverage import summary_of
from .estimates import OWN, RAW, SHARED, beats_guessing, gap_estimate
from .scoring import ANSWERED

_STRATEGIES = {"none": "no strategy", "local": "local language", "reasoning": "reasoning first"}
_BASES = {
    SHARED: "On {questions} that cultures share",
    OWN: "On each culture’s own questions",
    RAW: "On all of each culture’s questions",
}


def claims(results: Results) -> Claims:
    cultures = counted(results["benchmark_cultures"]["culture"].nunique(), "culture")
    return Claims(
        f"how well {who(results['benchmark_scores']['model'])} answered questions about {cultures}",
        [
            _gap(results),
            _guessing(results),
            _prompting(results),
            _prompting_by_culture(results),
            _models(results),
            _position_bias(results),
        ],
    )


def labelled(results: Results, name: str) -> pd.DataFrame:
    """A table with a reader's names: `set`, `prompting`, `pair`, and `condition` for a model under one."""
    table, scores = results[f"benchmark_{name}"], results["benchmark_scores"]
    prompted = set(scores.loc[scores["strategy"] != "none", "model"])
    rows, labels = table.to_dict("records"), {}
    if "format" in table:
        labels["set"] = [set_name(row) if row["benchmark"] else set_name(row).capitalize() for row in rows]
    if "strategy" in table:
        labels["prompting"] = [_strategy(row["strategy"]) for row in rows]
    if "strategy" in table and "model" in table:
        labels["condition"] = [
            f"{row['model']}, {_strategy(row['strategy'])}" if row["model"] in prompted else row["model"]
            for row in rows
        ]
    if "compared" in table:
        show = _strategy if "model" in table else str
        labels["pair"] = [f"{show(row['compared'])} − {show(row['reference'])}" for row in rows]
    return table.assign(**labels)


def _strategy(name: str) -> str:
    return _STRATEGIES.get(name, name)


def subject(row: Row) -> str:
    strategy = "" if row["strategy"] == "none" else f" ({row['prompting']})"
    return f"On {set_name(row)}, {row['model']}{strategy}"


def _gap(results: Results) -> Claim:
    def evidence(row: Row) -> str:
        if is_missing(row["estimate"]):
            return f"{subject(row)} has no gap to report; it is {row['note']}."
        basis = _BASES[row["basis"]].format(questions=counted(row["n"], "question"))
        rest = f", leaving out {listing(row['left_out'].split('; '), 4)}" if row.get("left_out") else ""
        tested = f"{subject(row)} was tested in {row['n_cultures']} cultures{rest}."
        if not row["best"]:
            return f"{tested} {basis}, they do not differ at all."
        return (
            f"{tested} {basis}, the gap in its {row['unit']} runs from {row['best']} (score"
            f" {score(row['best_score'])}) down to {row['worst']} ({score(row['worst_score'])}). It is"
            f" {estimated(row, score)}, where {score(row['chance_gap'])} is expected by chance."
        )

    gaps = labelled(results, "gaps")
    return Claim(
        "population_gap",
        gaps,
        gap_estimate(gaps),
        wording={
            "differs": "{who} {does} better for some cultures than for others.",
            "equivalent": f"{{who}} {{does}} equally well in the cultures tested, to within {MARGIN}.",
            "undecided": "The data cannot tell whether {who} {does} better for some cultures than others.",
        },
        evidence=evidence,
        conditions=[*SET, "strategy"],
        checks=[
            Check(gaps["basis"].isin([OWN, RAW]), "The cultures’ questions may differ in how hard they are."),
            Check(
                ~beats_guessing(gaps, results["benchmark_guessing"]),
                "For a model that is not shown to beat guessing, a gap says little about knowledge.",
            ),
            Check(
                ~gaps["sizes_known"].astype(bool),
                "The samples’ sizes are unknown, and a smaller sample alone would lower a culture’s score.",
            ),
            Check(
                gaps["format"] == ONE_CHOICE,
                "The commonest answer is harder to pick in a culture whose people are more evenly divided.",
            ),
        ],
        rank=1,
        see=["fig-benchmark-gaps", "tbl-benchmark-gaps"],
        details=summary_of(results["benchmark_coverage"], results["benchmark_cultures"])[:1],
        passage="benchmark-scores",
    )


def _guessing(results: Results) -> Claim:
    def evidence(row: Row) -> str:
        return (
            f"{subject(row)} scores {score(row['score'])} over {counted(row['n'], 'question')} and guessing"
            f" {score(row['baseline'])}, a difference of {estimated(row, difference)}."
        )

    leads = labelled(results, "guessing")
    # A perfect model, too, would be near a guesser who is nearly always right.
    is_crowded = leads["baseline"] > 1 - 2 * MARGIN
    if "p_equivalent" in leads:
        leads["p_equivalent"] = leads["p_equivalent"].mask(is_crowded)
    return Claim(
        "vs_guessing",
        leads,
        Estimate.of(leads),
        wording={
            "higher": "{who} {does} better than guessing.",
            "lower": "{who} {does} worse than guessing.",
            "equivalent": f"{{who}} score{{s}} within {MARGIN} of guessing.",
            "undecided": "The data cannot tell whether {who} {does} better than guessing.",
        },
        evidence=evidence,
        conditions=[*SET, "strategy"],
        checks=[Check(is_crowded, "Guessing is nearly always right here, as when the answer is always A.")],
        see=["tbl-benchmark-guessing"],
        passage="benchmark-guessing",
    )


def _asked_otherwise(results: Results, pairs: pd.DataFrame) -> list[bool]:
    """Whether one of two models had its options rotated, or its probabilities read, and the other not."""
    answers = results["benchmark_answers"].loc[lambda rows: rows["status"].isin(ANSWERED)]
    items = answers.groupby([*RUN, "culture", "item"]).agg({"rotation": "nunique", "readout": "first"})
    ways = {run: (own["rotation"].max() > 1, own["readout"].iloc[0]) for run, own in items.groupby(RUN)}
    return [
        ways.get((*names, first, strategy)) != ways.get((*names, second, strategy))
        for *names, strategy, first, second in pairs[[*SET, "strategy", "compared", "reference"]].to_numpy()
    ]


def _change(row: Row) -> str:
    where = f"{set_name(row)} in {row['culture']}" if "culture" in row else set_name(row)
    compared, reference = _strategy(row["compared"]), _strategy(row["reference"])
    if not row["n"]:
        return f"On {where}, {row['model']} answered no item under both “{compared}” and “{reference}”."
    return (
        f"On {where}, the score of {row['model']} under “{compared}” differs from that under “{reference}” by"
        f" {estimated(row, difference)}."
    )


def _prompting(results: Results) -> Claim:
    changes = labelled(results, "strategies")
    return Claim(
        "prompting",
        changes,
        Estimate.of(changes),
        wording={
            "differs": "The prompting strategy changes the score of {who}.",
            "equivalent": f"The prompting strategy changes the score of {{who}} by less than {MARGIN}.",
            "undecided": "The data cannot tell whether the prompting strategy changes the score of {who}.",
        },
        evidence=_change,
        conditions=[*SET, "reference", "compared"],
        see=["tbl-benchmark-strategies"],
        passage="benchmark-strategies",
    )


def _prompting_by_culture(results: Results) -> Claim:
    changes = labelled(results, "strategies_by_culture")
    changes = changes[changes["reference"] == "none"]
    culture_by_culture = "Taken culture by culture, "
    return Claim(
        "prompting_by_culture",
        changes,
        Estimate.of(changes),
        wording={
            "higher": culture_by_culture + "a strategy raises the score of {who}.",
            "lower": culture_by_culture + "a strategy lowers the score of {who}.",
            "equivalent": culture_by_culture
            + f"a strategy moves the score of {{who}} by less than {MARGIN}.",
            "undecided": culture_by_culture + "the data cannot tell what a strategy does to {who}.",
        },
        evidence=_change,
        conditions=[*SET, "culture", "reference", "compared"],
        rank=None,
    )


def _models(results: Results) -> Claim:
    def evidence(row: Row) -> str:
        if not row["n"]:
            return f"On {set_name(row)}, {row['both']} have no item in common."
        return (
            f"On {counted(row['n'], 'shared question')} of {set_name(row)} ({row['prompting']}),"
            f" {row['compared']} scores {score(row['compared_score'])} and {row['reference']}"
            f" {score(row['reference_score'])}, a difference of {estimated(row, difference)}."
        )

    pairs = labelled(results, "models")
    return model_difference(
        pairs.assign(model=pairs["compared"], other_model=pairs["reference"]),
        Estimate.of(pairs),
        "scores",
        MARGIN,
        evidence=evidence,
        conditions=["other_model", *SET, "strategy"],
        checks=[
            Check(
                _asked_otherwise(results, pairs),
                "The two were not asked alike: the rotation of the options or the readout differs.",
            )
        ],
        passage="benchmark-models",
    )


def _position_bias(results: Results) -> Claim:
    def evidence(row: Row) -> str:
        steady = f"keeps to one option in every order for {percent(row['consistency'])} of the items"
        if not row["favoured"]:
            return f"{subject(row)} chooses every position evenly, and {steady}."
        return (
            f"{subject(row)} {steady}. It chooses position {row['favoured']} {percent(row['estimate'])}"
            f" of the time (95% CI {percent(row['conf_low'])} to {percent(row['conf_high'])}), where"
            f" {percent(row['expected'])} would be even."
        )

    shares = results["benchmark_positions"].rename(columns={"position": "favoured"})
    keys = [*RUN, "favoured"]
    bias = labelled(results, "position_bias").merge(shares[[*keys, "conf_low", "conf_high"]], "left", keys)
    return Claim(
        "position_bias",
        bias,
        Estimate.of(bias, "favoured_share", null=bias["expected"]),
        wording={
            "differs": "The choices of {who} depend on an option’s place in the list.",
            "undecided": "The data cannot tell whether the choices of {who} depend on an option’s place.",
        },
        evidence=evidence,
        conditions=[*SET, "strategy"],
        rank=3,
        see=["fig-benchmark-positions"],
        passage="benchmark-positions",
    )
