"""Scripts, verdicts and token counts from a store of `collect interviews`."""

import json

import pandas as pd

from ...core.tables import Table
from ...models.store import read_store
from ...models.tasks.interviews import verdicts
from ...models.tasks.interviews.scripts import IMPORTED, usable_text
from ...models.tasks.interviews.vocabulary import SCRIPT, VERDICT
from ..sources import Source
from .columns import COSTS, SCRIPT_KEY
from .reading import Read, ratings_frame

_IDENTITY = [*SCRIPT_KEY, "text_id", "copy"]
_SHOWN_SETTINGS = (
    "revision",
    "precision",
    "temperature",
    "max_tokens",
    "note_tokens",
    "rounds",
    "seed",
    "reads",
)


def read_collected(source: Source) -> Read:
    table = source.table
    keys = pd.DataFrame({column: table.text(column) for column in _IDENTITY})
    keys["model"] = source.model_names(table)
    # Numbers the scripts, so that every step and verdict of one shares an index.
    steps = Table(table.path, table.frame.set_axis(keys.groupby(_IDENTITY).ngroup()))
    keys = keys.set_axis(steps.frame.index)
    step, outcome = steps.text("step"), steps.text("outcome")

    scripts = keys.loc[~keys.index.duplicated(), SCRIPT_KEY].sort_index()
    finished = steps.frame[(step == SCRIPT) & outcome.isin(["answered", "truncated"])]
    finished = finished[~finished.index.duplicated()]
    texts = list(map(usable_text, finished["reply"], finished["outcome"]))
    scripts["script"] = pd.Series(texts, finished.index, dtype="str").reindex(scripts.index, fill_value="")
    scripts["has_script"] = scripts["script"] != ""
    scripts["truncated"] = scripts.index.isin(finished.index[finished["outcome"] == "truncated"])
    for cost in COSTS:
        spent = steps.numbers(cost)[(step != VERDICT) & (outcome != "failed")]
        # One step without a count leaves the script's cost unknown, not smaller.
        scripts[cost] = spent.groupby(level=0).sum().mask(spent.isna().groupby(level=0).any())
    return Read(table.path.name, scripts, _verdicts(Table(table.path, steps.frame[step == VERDICT])))


def _verdicts(table: Table) -> pd.DataFrame:
    cells = zip(table.text("outcome"), table.text("reply"), table.text("probabilities"), strict=True)
    parts = pd.DataFrame(
        {"rater": table.text("answered_by"), "parts": table.text("parts").astype(int)}
    ).assign(label=[_verdict(*each) for each in cells])
    whole: dict[tuple[int, str], tuple[str, int]] = {}
    readings: dict[tuple[int, int, str], list[str]] = {}
    for script, rater, count, label in parts.itertuples():
        readings.setdefault((count, script, rater), []).append(label)
    # A script that was judged again in other parts keeps the finished reading with the fewest.
    for (count, script, rater), labels in sorted(readings.items()):
        if (label := verdicts.verdict_of_parts(labels, count)) != verdicts.UNJUDGED:
            whole.setdefault((script, rater), (label, count))
    rows = [(*place, *verdict) for place, verdict in whole.items()]
    found = pd.DataFrame(rows, columns=["script", "rater", "label", "parts"]).set_index("script")
    return ratings_frame(found["label"], found["rater"], parts=found["parts"])


def _verdict(outcome: str, reply: str, probabilities: str) -> str:
    if outcome == "failed":
        return verdicts.UNJUDGED
    if probabilities:
        return verdicts.verdict_of_probabilities(json.loads(probabilities))
    return verdicts.verdict_of_reply(reply) if outcome in ("answered", "truncated") else verdicts.UNCLEAR


def protocols(source: Source) -> pd.DataFrame:
    """How each writer and judge was run."""
    rows = [
        {
            "model": source.model or model,
            "role": "writer" if who == model and "reads" not in settings else "judge",
            "run_by": who,
            **{name: str(settings.get(name, "")) for name in _SHOWN_SETTINGS},
            **({} if settings.get("send_temperature", True) else {"temperature": ""}),
        }
        for (model, who), settings in sorted(read_store(source.table.path).settings.items())
        if who != IMPORTED
    ]
    return pd.DataFrame(rows, columns=["model", "role", "run_by", *_SHOWN_SETTINGS], dtype="str")
