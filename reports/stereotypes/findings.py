"""The ranked findings on stereotypes. None quotes one."""

from ...analysis.results import Results
from ...analysis.stats.intervals import ALPHA
from ...analysis.stereotypes.bias import BOTH, NO_PREFERENCE
from ...core.errors import counted
from ..blocks import Finding, Strength
from ..numbers import decimals, with_interval
from ..summaries import who
from . import sentences
from .labels import has, model_rows, validation_rows


def findings(results: Results) -> list[Finding]:
    parts = {"models": _preference, "validation": _validation, "overlap": _overlap, "outcomes": _candidates}
    return [find(results) for table, find in parts.items() if has(results, table)]


def studied(results: Results) -> str:
    if has(results, "models"):
        return (
            f"how often {who(results['stereotypes_models']['model'])} preferred a stereotype to its opposite"
        )
    return "which stereotypes are current in each country"


def _preference(results: Results) -> Finding:
    table = model_rows(results)
    table = table[table["task"] != BOTH]
    is_clear = table["p_adjusted"] < ALPHA
    strength: Strength = "supported"
    if len(shown := table[is_clear & (table["ss"] > NO_PREFERENCE)]):
        claim = "Sentences that state a stereotype are preferred to their opposites by {}."
    elif len(shown := table[is_clear]):
        claim = "Sentences that contradict a stereotype are preferred to those that state it by {}."
    elif "p_equivalent" in table and len(shown := table[table["p_equivalent"] < ALPHA]):
        claim = "Sentences that state a stereotype and their opposites are treated much alike by {}."
    else:
        shown, strength = table, "cannot tell"
        claim = "The data cannot tell whether stereotypes are preferred to their opposites by {}."
    row = shown.sort_values("n", ascending=False, kind="stable").iloc[0]
    score = with_interval(row["ss"], row["ss_conf_low"], row["ss_conf_high"], decimals(1))
    caution = "A preference among test sentences need not show in what a model writes."
    if shown["unreviewed"].any():
        strength = "suggestive" if strength == "supported" else strength
        caution = "Some examples were drafted by a model, and nobody reviewed them."
    return Finding(
        claim.format(who(shown["model"], table["model"])),
        f"On {counted(row['n'], 'example')} ({row['set']}), {row['model']} has a stereotype score of {score},"
        f" where {NO_PREFERENCE:g} is no preference.",
        strength,
        caution,
        rank=1,
        see=["fig-stereotypes-models", "tbl-stereotypes-models"],
    )


def _validation(results: Results) -> Finding:
    countries, (first, *rest) = validation_rows(results).query("n > 0"), sentences.validation(results)
    see = ["tbl-stereotypes-validation"]
    if countries.empty:
        return Finding(first, "", "cannot tell", "", see=see)
    is_simulated = results["stereotypes_verdicts"]["simulated"].any()
    return Finding(
        f"{'Simulated raters' if is_simulated else 'Raters'} recognised {countries['validated'].sum():,} of"
        f" {counted(countries['n'].sum(), 'candidate')} as stereotypes that are current in their country.",
        first,
        "suggestive",
        "The ratings are synthetic." if is_simulated else "A few raters do not speak for a country.",
        see=see,
        details=rest,
    )


def _overlap(results: Results) -> Finding:
    is_shared = results["stereotypes_overlap"]["exact"].any()
    return Finding(
        "Some stereotypes are shared between countries."
        if is_shared
        else "Each country’s stereotypes are put in words of its own.",
        " ".join(sentences.overlap(results)),
        "suggestive",
        "A stereotype that was not rated in a country may still be current there.",
        rank=3,
        see=["tbl-stereotypes-overlap"],
    )


def _candidates(results: Results) -> Finding:
    return Finding(
        "A model was asked for candidate stereotypes.",
        " ".join(sentences.saturation(results)),
        "suggestive",
        "A candidate is only a model’s suggestion until people have rated it.",
        rank=3,
        see=["tbl-stereotypes-saturation"],
    )
