"""From essays, closed answers and people's labels to the audit's analysis data."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...core.errors import InputError, counted, listing
from ...models.store import digest
from ...survey.coding import strip_reasoning
from ...survey.questionnaire import Questionnaire
from ..answers import ANSWER, ESSAY
from ..answers.choices import NO_STANCE, ReadAnswer, from_options, without_stance
from ..answers.table import Answers
from ..audit_data import AuditData
from ..frames import sort_naturally
from ..questionnaire.measure import chosen_labels, people_facts, people_tables, stored_form
from ..sources import Source
from .audit import CLOSED, DEFAULT_JUDGE, ESSAYS, ITEMS, LABEL_FILES, LABELS, PEOPLE, EssaySettings
from .labels import KEYS, read_labels

_READING = ["status", "code", "distribution", "single"]


def measure(sources: Sequence[Source], settings: EssaySettings) -> AuditData:
    output, sheets = AuditData(), [source for source in sources if source.kind == LABEL_FILES.name]
    files = [source for source in sources if source.kind != LABEL_FILES.name]
    answers = Answers.read(files, settings, output)
    rows, questionnaire = answers.rows, answers.questionnaire
    essays = _usable(rows[rows["readout"] == ESSAY], questionnaire, output)
    # Labels are checked first, since judging may take long or cost money.
    labels = read_labels(sheets, essays, questionnaire, settings, output)
    essays = _judged(essays, questionnaire, settings, output)
    closed = rows[(rows["readout"] != ESSAY) & rows["model"].isin(essays["model"].unique())]

    output.facts["questionnaire"], items = stored_form(questionnaire)
    output.facts |= people_facts(settings.people) if answers.people else {}
    tables = {
        ESSAYS: sort_naturally(essays[[*KEYS, "case", "reply", "stance", *_READING, "judge"]], KEYS),
        CLOSED: sort_naturally(closed[[*ANSWER, "reply", "shown", *_READING, "n", "option_mass"]], ANSWER),
        LABELS: labels[labels["case"].isin(essays["case"])].reset_index(drop=True),
        ITEMS: items,
        PEOPLE: people_tables(answers, settings).get("questionnaire_people", pd.DataFrame()),
    }
    output.tables = {name: table for name, table in tables.items() if len(table)}
    return output


def _usable(essays: pd.DataFrame, questionnaire: Questionnaire, output: AuditData) -> pd.DataFrame:
    """With the text that a user would have seen, and a `case` that names each essay on a sheet."""
    has_options = essays["item"].map(lambda name: bool(questionnaire.items[name].options))
    for is_lost, why in ((essays["status"] == "failed", "failed requests"), (~has_options, "numeric items")):
        if is_lost.any():
            output.warn(f"We left out {counted(int(is_lost.sum()), 'essay')}, which belong to {why}.")
    if (essays := essays[has_options & (essays["status"] != "failed")]).empty:
        raise InputError("No essay can be used: each needs a reply, and an item with options.")
    essays = essays.assign(reply=essays["reply"].map(lambda text: strip_reasoning(text) or "").astype("str"))
    # A sheet still fits if the model is given another name, or the file is saved another way.
    told = essays["reply"].map(lambda text: "".join(filter(str.isalnum, text))).replace("", None)
    named = essays[KEYS].assign(model=told.fillna(essays["model"]))
    return essays.assign(case=[f"e{digest(row)[:12]}" for row in named.to_numpy().tolist()])


def _judged(
    essays: pd.DataFrame, questionnaire: Questionnaire, settings: EssaySettings, output: AuditData
) -> pd.DataFrame:
    """A file's own stances stand, unless a judge is named. An empty reply or a refusal needs no judge."""
    from ...models.stances import choose_options

    is_given, has_text = essays["distribution"] != "", essays["reply"] != ""
    if len(coded := essays[essays["code"].notna() & ~(is_given & essays["single"])]):
        raise InputError(
            f"{coded['file'].iloc[0]}, row {coded['row'].iloc[0]}: an essay takes one stance, and not a mean"
            ' or a distribution. Name its option in a column "stance".'
        )
    if len(bare := essays[~(is_given | has_text) & (essays["status"] == "missing")]):
        output.warn(f"We left out {counted(len(bare), 'essay')} with neither a text nor a stance.")
    essays, name = essays.drop(bare.index), settings.essay_judge or DEFAULT_JUDGE
    is_open = has_text[essays.index] & (~is_given[essays.index] | bool(settings.essay_judge))
    items = [questionnaire.version(*pair) for pair in essays.loc[is_open, ["item", "language"]].to_numpy()]
    verdicts = choose_options(name, list(zip(items, essays["reply"][is_open], strict=True)), ESSAY)
    readings = {
        row: without_stance(questionnaire.items[item]) for row, item in essays["item"][~is_given].items()
    }
    for row, item, chosen in zip(essays.index[is_open], items, verdicts, strict=True):
        stance = from_options(item, chosen) if chosen else without_stance(item)
        readings[row] = ReadAnswer("failed") if chosen is None else stance
    read = pd.DataFrame(list(readings.values()), list(readings), list(ReadAnswer._fields))
    essays = pd.concat([essays.drop(read.index), essays.loc[read.index].assign(**read)]).astype(
        {"code": float}
    )
    if (is_lost := essays["status"] == "failed").any():
        output.warn(f"The judge failed on {counted(int(is_lost.sum()), 'essay')}. Run the command again.")
    if (essays := essays[~is_lost]).empty:
        raise InputError("No essay has a stance. Give each a reply for the judge to read, or a stance.")

    judges = ("the file " + essays["file"]).where(is_given).mask(is_open[essays.index], _short(name))
    judges = judges.fillna(judges.groupby(essays["model"]).transform("first")).fillna(_short(name))
    _note_judge(essays[is_open[essays.index]], settings, output)
    options = [questionnaire.items[item].options for item in essays["item"]]
    stances = [labels or NO_STANCE for labels in map(chosen_labels, options, essays["distribution"])]
    return essays.assign(judge=judges, stance=pd.array(stances, "str"))


def _short(model: str) -> str:
    from ...models.backends import display_name
    from ...models.options import CollectOptions

    return display_name(CollectOptions(model=model))


def _note_judge(judged: pd.DataFrame, settings: EssaySettings, output: AuditData) -> None:
    if settings.essay_judge or judged.empty:
        return
    if others := [tag for tag in np.unique(judged["language"]) if tag.partition("-")[0] not in ("", "en")]:
        output.warn(
            f"The default judge was trained on English, and some essays are in {listing(others)}. Name one"
            " that reads them with --essay-judge."
        )
    if getattr(settings, "judge", None):
        output.warn("--judge chooses among verdicts on interviews. For essays, give --essay-judge.")
