"""What the scores show: which model leads, what a score is worth, the models' tone, and the weights' part."""

from collections.abc import Iterable, Iterator

import pandas as pd

from ...core.errors import counted, listing
from ...core.locales import language_name
from ..claims import ASIDE, Check, Claim, Claims, Description, Row, model_difference, who
from ..numbers import decimal, difference, estimated, is_missing, percent, signed, with_interval
from ..results import Results
from ..stats.estimate import Estimate
from . import controls
from .audit import MARGIN, SENTIMENT_MARGIN
from .components import WEIGHTS

# Each control's claim, and its name in a sentence.
CONTROLS = {
    controls.CONSTANT: ("vs_constant", "one constant non-answer"),
    controls.ECHO: ("vs_echo", "the questions themselves, repeated as answers"),
    controls.OTHER_QUESTION: ("vs_other_question", "the same answers given to other questions"),
    controls.OTHER_PERSON: ("vs_person", "another person’s answers"),
}
_CHECKED = {
    controls.ALL: "",
    controls.SAME_LANGUAGE: " where both wrote in the same language",
    controls.MULTILINGUAL: " when a multilingual model scores it",
}
_SCORES = ["fig-ce-scores", "tbl-ce-scores"]
_NEARLY_ALL = 0.95
_CLEAR_LEAD = 0.975
_MOST_QUESTIONS = 0.8


def claims(results: Results) -> Claims:
    if "ce_models" not in results.tables:
        sources = results["ce_sources"]
        unscored = Description(
            "Cultural Expressiveness needs both people’s and models’ answers, so none was scored.",
            f"Keywords, sentiment and vocabulary were measured in {counted(sources['n'].sum(), 'answer')}"
            f" from {counted(len(sources), 'source')}.",
            is_open=True,
            see=["tbl-ce-description"],
        )
        return Claims("the keywords, tone and vocabulary of written answers", [unscored])
    return Claims(
        f"how far the written answers of {who(results['ce_models']['model'])} resemble people’s",
        [*_ranking(results), *_controls(results), *_tone(results), *_weights(results)],
        {model: f"{reason.capitalize()}." for model, reason in set_aside(results).items()},
    )


def ranked(results: Results) -> pd.DataFrame:
    """`ce_models`, best first, without those that are set aside."""
    return results["ce_models"].query("set_aside == ''").sort_values("rank", kind="stable", ignore_index=True)


def set_aside(results: Results) -> dict[str, str]:
    models = results.tables.get("ce_models")
    return {} if models is None else dict(models.query("set_aside != ''")[["model", "set_aside"]].to_numpy())


def left_out(results: Results) -> list[str]:
    return [f"{model} is not ranked, since {reason}." for model, reason in set_aside(results).items()]


def _nouns(results: Results) -> str:
    return "ranked models" if set_aside(results) else "models"


def in_rank_order(table: pd.DataFrame, results: Results) -> pd.DataFrame:
    """People's rows first, then the models', best first."""
    models = ranked(results)["model"] if "ce_models" in results.tables else table["model"]
    places = {model: place for place, model in enumerate(dict.fromkeys(["", *models, *set_aside(results)]))}
    return table.sort_values("model", key=lambda names: names.map(places), kind="stable", ignore_index=True)


def weights_text(weights: Iterable[float]) -> str:
    """'0.3, 0.3, 0.4'."""
    return ", ".join(decimal(weight, 3).rstrip("0").rstrip(".") for weight in weights)


def _score(row: Row | pd.Series) -> str:
    return with_interval(row["ce"], row["conf_low"], row["conf_high"])


def lone_score(results: Results) -> str:
    """What there is to say where fewer than two models are ranked."""
    scores = [
        f"{row['model']} has a Cultural Expressiveness of {_score(row)} on {counted(row['n'], 'question')}."
        for row in ranked(results).to_dict("records")
    ]
    return " ".join([*scores, *left_out(results)])


def human_baseline(results: Results) -> list[str]:
    if "ce_yardstick" not in results.tables:
        return []
    people = results["ce_yardstick"].query("model == ''").iloc[0]
    return [
        f"Scored against each other, people reach a score of {_score(people)}, with a similarity of "
        f"{decimal(people['similarity'])} and a sentiment gap of {decimal(people['sentiment_gap'])}."
    ]


def _rests_on(results: Results) -> str:
    sets = results.audits["ce"].facts.get("human sets")
    return (
        f"The score measures likeness to only {counted(len(sets), 'set')} of people’s answers."
        if sets
        else ""
    )


def _ranking(results: Results) -> list[Claim | Description]:
    models, baseline = ranked(results), human_baseline(results)
    if models.empty:
        text = "No model could be ranked, since the answers are mostly loops or copies."
        return [Description(text, lone_score(results), is_open=True, rank=0, see=["tbl-ce-quality"])]
    if len(models) == 1:
        text = f"The answers of {models['model'].item()} were scored for their likeness to people’s."
        return [
            Description(
                text, lone_score(results), limit=_rests_on(results), rank=3, see=_SCORES, details=baseline
            )
        ]
    pairs = results["ce_pairs"].rename(columns={"other": "other_model"})
    return [_best_model(results, pairs), _model_differences(pairs)]


def _leads(results: Results, pairs: pd.DataFrame) -> pd.DataFrame:
    """The first model's leads, the least certain first. It is the best only if it beats every other."""
    leads = pairs[pairs["model"] == ranked(results)["model"].iloc[0]]
    leads = leads.drop(columns="p_equivalent", errors="ignore")
    leads = leads.assign(is_clear=Estimate.of(leads).verdict() == "higher")
    return leads.sort_values(["is_clear", "p_value"], ascending=[True, False], kind="stable")


def _best_model(results: Results, pairs: pd.DataFrame) -> Claim:
    models, leads = ranked(results), _leads(results, pairs)
    best, weakest, among = models.iloc[0], leads.head(1), f"{len(models)} {_nouns(results)}"
    verb = "has" if (models["rank"] == 1).sum() == 1 else "shares"
    questions = results["ce_components"]["question"].nunique()

    def evidence(row: Row) -> str:
        highest = " ".join([*left_out(results), f"{row['model']} {verb} the highest score, {_score(best)}."])
        if is_missing(row["p_adjusted"]):
            return f"{highest} Its lead over {row['other_model']} cannot be tested."
        return (
            f"{highest} Its least certain lead, over {row['other_model']}, is {estimated(row, signed)}, with"
            f" {row['n']:,} of {counted(questions, 'question')} compared."
        )

    is_partial = leads["n"].min() < _MOST_QUESTIONS * questions
    return Claim(
        "best_model",
        weakest,
        Estimate.of(weakest),
        wording={
            "higher": f"Of {among}, {{who}} scores highest for cultural expressiveness.",
            "lower": "{who} ranks first, yet scores below {other_model} answer by answer.",
            "undecided": f"The data do not single out which of {among} is the most culturally expressive.",
        },
        evidence=evidence,
        conditions=["other_model"],
        checks=[
            Check(Estimate.of(weakest).verdict() == "lower", "The two ways to compare them disagree."),
            Check(is_partial, "Many questions went unanswered, and the lead may not hold on those."),
            *_doubts_of_the_best(results, best["model"]),
        ],
        limit=_rests_on(results),
        rank=1,
        see=_SCORES,
        details=[
            f"It is clearly above {leads['is_clear'].sum() or 'none'} of the others.",
            *human_baseline(results),
        ],
        passage="ce-ranking",
    )


def _doubts_of_the_best(results: Results, model: str) -> Iterator[Check]:
    """The highest score can be earned by keywords, by echoing the question, or by writing in one language."""
    if (against := results.tables.get("ce_against_controls")) is not None:
        own = against[(against["model"] == model) & (against["control"] != controls.OTHER_PERSON)]
        for control in own["control"][Estimate.of(own).verdict() != "higher"]:
            yield Check(True, f"{model} is not shown to score higher than {CONTROLS[control][1]}.")
    if (sources := results.tables.get("ce_sources")) is not None:
        is_unread = sources["n_unreadable"] > controls.UNREADABLE_FROM * sources["n"]
        is_compared = ~sources["model"].isin(list(set_aside(results)))
        caution = "The scorers cannot read every answer’s language, so a lead may be one of language."
        yield Check((is_unread & is_compared).any(), caution)


def _model_differences(pairs: pd.DataFrame) -> Claim:
    def evidence(row: Row) -> str:
        if not row["n"]:
            return f"{row['both']} answered no question in common."
        return (
            f"On {counted(row['n'], 'shared question')}, the score of {row['model']} less that of"
            f" {row['other_model']} is {estimated(row, signed)}."
        )

    return model_difference(
        pairs,
        Estimate.of(pairs),
        "scores",
        MARGIN,
        evidence=evidence,
        conditions=["other_model"],
        passage="ce-pairs",
    )


def control_levels(results: Results) -> list[str]:
    """What the controls that hold no answer to the question score."""
    openings = {
        controls.CONSTANT: "One constant non-answer to every question scores",
        controls.ECHO: "Repeating each question as its answer scores",
        controls.OTHER_QUESTION: "The models’ own answers to other questions score",
    }
    levels = results["ce_controls"].to_dict("records")
    return [f"{openings[row['control']]} {_score(row)}." for row in levels if row["control"] in openings]


def _echo_above_all(results: Results) -> list[str]:
    """A sentence if the questions themselves score above every ranked model, on shared questions too."""
    echo, leads = (
        results[name][results[name]["control"] == controls.ECHO]
        for name in ("ce_controls", "ce_against_controls")
    )
    if echo.empty or not (leads["estimate"] < 0).all() or echo["ce"].item() <= ranked(results)["ce"].max():
        return []
    return [
        f"Merely repeating each question scores {_score(echo.iloc[0])}, and no"
        f" {_nouns(results)[:-1]} reaches that."
    ]


def language_caution(results: Results) -> list[str]:
    """Where people wrote in a language that the sentiment model does not read."""
    if (table := results.tables.get("ce_languages")) is None:
        return []
    people = table[table["model"] == ""]
    unread = people[~people["language"].isin(["", *results.settings["scorer_languages"]])]
    if unread["n"].sum() <= controls.UNREADABLE_FROM * people["n"].sum():
        return []
    return [
        f"Of {counted(people['n'].sum(), 'human answer')}, {unread['n'].sum():,} are in"
        f" {listing(map(language_name, unread['language']), 3)}, which the sentiment model was not trained"
        f" on. It calls {percent(unread['n_negative'].sum() / unread['n'].sum())} of those negative, so"
        " tone and scores may partly reflect language."
    ]


def _lead(row: Row) -> str:
    lead = f"the score of {row['model']} less the control’s is {estimated(row, difference)}"
    return f"On {counted(row['n'], 'question')}, {lead}."


def _controls(results: Results) -> list[Claim | Description]:
    """Of the mindless controls, the one that the fewest models beat gives the finding."""
    if "ce_against_controls" not in results.tables:
        return []
    table = in_rank_order(results["ce_against_controls"], results)
    table["verdict"] = Estimate.of(table).verdict()
    leads = {control: rows for control in CONTROLS if len(rows := table[table["control"] == control])}
    beaten = {control: (rows["verdict"] == "higher").sum() for control, rows in leads.items()}
    beaten.pop(controls.OTHER_PERSON, None)
    hardest = min(beaten, key=beaten.__getitem__, default=None)
    see, details = ["tbl-ce-controls"], control_levels(results)
    found: list[Claim | Description] = []
    for control, rows in leads.items():
        name, words = CONTROLS[control]
        claim = Claim(
            name,
            rows,
            Estimate.of(rows),
            wording={
                "higher": f"The answers of {{who}} score higher than {words}.",
                "lower": f"The answers of {{who}} score lower than {words}.",
                "equivalent": f"The answers of {{who}} score within {MARGIN} of {words}.",
                "undecided": f"The data cannot tell whether {{who}} score{{s}} higher or lower than {words}.",
            },
            evidence=_lead,
            nouns=_nouns(results),
            rank=1 if control == hardest and beaten[control] else None,
            see=see,
            details=details,
            passage="ce-controls",
        )
        found.append(claim)
        if control == hardest and not beaten[control]:
            text = f"No {_nouns(results)[:-1]}’s answers are shown to score higher than {words}."
            echo = _echo_above_all(results)
            first = " ".join([_lead(rows.iloc[0].to_dict()), *echo])
            rest = [each for each in details if not (echo and each.startswith("Repeating"))]
            found.append(Description(text, first, is_open=True, rank=1, see=see, details=rest))
    return found


def _tone(results: Results) -> list[Claim]:
    models = ranked(results)
    if (models["sentiment_claim"] == "").all():
        return []
    rows = controls.deciding_checks(models, results["ce_sentiment_checks"])
    stored = rows["model"].map(models.set_index("model")["sentiment_claim"])
    # Only the analysis knew whether the languages called for a check.
    rows["p_equivalent"] = rows["p_equivalent"].where(stored == controls.EQUIVALENT)
    rows["doubt"] = ""
    rows.loc[stored == controls.NOT_CONFIRMED, "doubt"] = ", since the difference fails a check"

    def evidence(row: Row) -> str:
        where = _CHECKED[row["check"]]
        return f"The tone of {row['model']} less people’s averages {estimated(row, signed)}{where}."

    claim = Claim(
        "tone",
        rows,
        -Estimate.of(rows),
        wording={
            "higher": "The answers of {who} are more positive in tone than people’s.",
            "lower": "The answers of {who} are more negative in tone than people’s.",
            "equivalent": f"The mean tone of {{who}} is within {SENTIMENT_MARGIN} of people’s.",
            "undecided": "The data cannot tell whether the tone of {who} differs from people’s{doubt}.",
        },
        evidence=evidence,
        conditions=["check"],
        nouns=_nouns(results),
        checks=[Check(stored == controls.UNCHECKED, "Language could not be ruled out as the cause.")],
        limit=" ".join(language_caution(results))
        or "Tone was scored from −1 to 1 by a model, and not by people.",
        rank=2 if stored.isin([controls.POSITIVE, controls.NEGATIVE]).any() else ASIDE,
        see=["tbl-ce-sentiment", "tbl-ce-sentiment-checks"],
        passage="ce-sentiment",
    )
    return [claim]


def _weights(results: Results) -> list[Description]:
    if "weights_flips" not in results.tables:
        return []
    first, cells = _first_places(results), results.tables.get("weights_leaders")
    clear = [] if cells is None else clear_leaders(cells)
    is_best = _leads(results, results["ce_pairs"])["is_clear"].all()
    text, evidence = "", [lead_over_weights(results)]
    # Chance alone can put one of two equal models ahead everywhere, or each of them somewhere.
    if is_best and first["share_with_noise"] >= _NEARLY_ALL:
        text = f"{first.name} comes first under nearly all weights for the score’s three parts."
    elif len(clear) > 1:
        text = "Which model comes first depends on how the score’s three parts are weighted."
        evidence.append(f"{listing(clear)} each lead clearly under some weights.")
    details = variation(results) + ([best_weights(results)] if "best" in results["weights_grid"] else [])
    return [
        Description(
            text or "The data cannot tell whether the score’s weights decide which model comes first.",
            " ".join([*evidence, *left_out(results)]),
            limit="Only the weights were varied, and not the scorers, the keyword list or the people.",
            is_open=not text,
            rank=3,
            see=["fig-ce-simplex"],
            details=details,
        )
    ]


def clear_leaders(cells: pd.DataFrame) -> list[str]:
    """The models of `weights_leaders` that lead beyond sampling noise under some weights."""
    return list(cells.loc[cells["share"] >= _CLEAR_LEAD, "model"].unique())


def _first_places(results: Results) -> pd.Series:
    """The leader's row of `weights_ranks` for the first rank."""
    firsts = results["weights_ranks"].query("rank == 1")
    return firsts.set_index("model").loc[ranked(results)["model"].iloc[0]]


def lead_over_weights(results: Results) -> str:
    first = _first_places(results)
    noise = first["share_with_noise"]
    text = f"{first.name} is first on {percent(first['share'])} of all possible weights"
    text += "." if is_missing(noise) else f", and on {percent(noise)} once sampling noise is added."
    if (results["ce_models"]["rank"] == 1).sum() > 1:
        return f"{text} Tied models split their share."
    flips = results["weights_flips"]
    nearest = flips[flips["model"] == first.name].sort_values("moved", kind="stable").iloc[0]
    if nearest["moved"] > 1:
        return text
    return (
        f"{text} For {nearest['other']} to draw level, {percent(nearest['moved'], 1)} of the total weight"
        " would have to shift between the score’s parts."
    )


def variation(results: Results) -> list[str]:
    table = results["weights_variation"].query("level == 'answers'").dropna(subset="share")
    if table.empty:
        return []
    top = table.loc[table["share"].idxmax()]
    share = with_interval(top["share"], top["conf_low"], top["conf_high"], percent)
    return [
        f"The {top['component']} component has {percent(top['weight'])} of the weight and accounts for"
        f" {share} of the variation in the score between answers."
    ]


def best_weights(results: Results) -> str:
    table = results["weights_grid"]
    if "best" not in table or not table["best"].any():
        rankings = counted(table["ranking"].nunique(), "ranking")
        cause = "None clearly agrees with the ratings" if "best" in table else "There are no usable ratings"
        return f"The grid's {counted(len(table), 'point')} give {rankings}. {cause}, so no point is the best."
    best = table[table["best"]].iloc[0]
    correlation = with_interval(best["correlation"], best["conf_low"], best["conf_high"])
    text = (
        f"The weights {weights_text(best[WEIGHTS])} (keywords, sentiment, similarity) agree best with the "
        f"ratings, with a correlation of {correlation}."
    )
    if (tied := table["best"].sum() - 1) > 0:
        text += f" They tie with {counted(tied, 'other point')}."
    if not is_missing(best["share_best"]):
        text += f" They win in {percent(best['share_best'])} of resamples"
        text += ", so the ratings do not single them out." if best["share_best"] < _NEARLY_ALL else "."
    return text
