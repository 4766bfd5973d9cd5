"""People's labels of essays: the sheet that they fill in, reading it, and the judge's agreement with it."""

import itertools
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd
from scipy import stats

from ...core.errors import InputError, counted, quoted
from ...core.tables import Table
from ...models.store import digest
from ...survey.answer_cells import each_distinct, first_clash, item_names
from ...survey.questionnaire import Questionnaire
from ..answers import labels
from ..answers.choices import NO_STANCE, ReadAnswer, from_stance
from ..audit_data import AuditData
from ..frames import as_meant, relabelled, unify_spellings
from ..sources import Source
from ..stats.agreement import cohen_kappa, fleiss_kappa, graded
from ..stats.resampling import generator
from .audit import LABEL_FILES, EssaySettings

KEYS = ["model", "language", "population", "item", "wording", "repeat"]
_COLUMNS = ["model", "case", "rater", "code", "distribution"]
_SUSPECT_P, _MOST_SKIPPED = 0.001, 0.05


def labelling_sheet(
    essays: pd.DataFrame, labelled: pd.Series, questionnaire: Questionnaire, settings: EssaySettings
) -> pd.DataFrame:
    """Further essays of each model and language, drawn by lot. It shows no model, population or stance."""
    units = [essays["model"], essays["language"]]
    pool = essays[(essays["reply"] != "").groupby(units).transform("any") & ~essays["case"].isin(labelled)]
    pool = pool.assign(lot=[digest([settings.seed, case]) for case in pool["case"]]).sort_values("lot")
    drawn = pool.groupby(["model", "language"]).head(settings.to_label).drop_duplicates("case")
    items = list(itertools.starmap(questionnaire.version, drawn[["item", "language"]].to_numpy()))
    return drawn[["case", "item"]].assign(
        question=[item.question for item in items],
        options=[" | ".join([*item.options, NO_STANCE]) for item in items],
        choose=[" to ".join(map(str, sorted({item.picks[0], item.picks[-1]}))) for item in items],
        essay=drawn["reply"],
        rater="",
        stance="",
    )


def read_labels(
    sheets: Sequence[Source],
    essays: pd.DataFrame,
    questionnaire: Questionnaire,
    settings: EssaySettings,
    output: AuditData,
) -> pd.DataFrame:
    """A row for each person's label of each essay. An essay that they skipped has an empty `distribution`."""
    if not sheets:
        return pd.DataFrame(columns=_COLUMNS)
    rows = pd.concat(
        [_read_sheet(sheet, essays, questionnaire, settings, output) for sheet in sheets], ignore_index=True
    )
    rows = rows.assign(rater=unify_spellings(rows["rater"])).drop_duplicates(_COLUMNS)
    if clash := first_clash(rows[rows["distribution"] != ""], ["model", "case", "rater"]):
        raise InputError(
            f"{clash[0]['place']} and {clash[1]['place']} give one essay two stances from one rater. Remove"
            ' one, or name each person in the column "rater".'
        )
    return rows[_COLUMNS].sort_values(_COLUMNS[:3])


def _read_sheet(
    sheet: Source,
    essays: pd.DataFrame,
    questionnaire: Questionnaire,
    settings: EssaySettings,
    output: AuditData,
) -> pd.DataFrame:
    table = sheet.table.select(LABEL_FILES.columns, ["item", "stance"])
    table = table.as_typed(["item", "rater"], ["stance", "rater"])
    if not (is_filled := table.text("stance") != "").any():
        output.warn(f"{table.path.name} holds no labels yet. Fill in its column stance.")
    table = Table(table.path, table.frame[is_filled[::-1].cummax()[::-1]])  # A rater may stop, but not skip.
    items = item_names(table, questionnaire)
    read = each_distinct(
        table,
        [items, table.text("stance")],
        lambda name, cell: from_stance(questionnaire.items[name], cell) if cell else ReadAnswer(""),
    )
    given = pd.DataFrame(read, table.frame.index, list(ReadAnswer._fields))[["code", "distribution"]]
    # Two people may each fill in a copy of the sheet, and leave their names out.
    given = given.assign(rater=table.text("rater").replace("", table.stem), place=table.places, item=items)
    keys = (
        {"case": table.filled("case").str.lower()} if "case" in table.frame else _keys(sheet, table, settings)
    )
    known = essays.assign(model_name=essays["model"], case_name=essays["case"])
    known = known.assign(**{name: _alike(known[name]) for name in {"model", "population"} & set(keys)})
    found = (
        given.assign(**keys)
        .reset_index(names="line")
        .merge(known[[*keys, "item", "model_name", "case_name"]], "left", [*keys, "item"])
    )
    cases = found.groupby("line")["case_name"].nunique()
    table.refuse(cases == 0, "no essay fits this row. Give the file of the essays that were labelled.")
    if (cases > 1).any():
        own = essays[essays["case"].isin(found["case_name"][found["line"] == cases.idxmax()])]
        lacking = next(name for name in KEYS if own[name].nunique() > 1)
        message = f"{counted(len(own), 'essay')} fit this row. Add a column {quoted(lacking)} to say which."
        raise table.error(message, cases.idxmax())
    return found.assign(model=found["model_name"], case=found["case_name"]).astype({"code": float})


def _keys(sheet: Source, table: Table, settings: EssaySettings) -> dict[str, pd.Series]:
    """Those of an essay's keys that the sheet has, read as in a file of answers."""
    conditions = labels.conditions(table)
    keys = {name: conditions[name] for name in ("language", "wording", "repeat") if name in table.frame}
    if "model" in table.frame or sheet.model:
        keys["model"] = _alike(sheet.model_names(table))
    header = next((name for name in ("population", "culture", "country") if name in table.frame), "")
    levels = labels.persona_levels(sheet.table, settings.group_by)[table.frame.index]
    if header or "group" in table.frame or (levels != "").any():
        parts = [labels.named_populations(table, header, ()), table.text("group"), levels]
        keys["population"] = _alike(
            pd.Series(each_distinct(table, parts, labels.population_name), levels.index, "str")
        )
    return keys


def _alike(names: pd.Series) -> pd.Series:
    return relabelled(names, lambda name: labels.same_population(as_meant(name), by_country=True))


def agreement(marks: pd.DataFrame, settings: EssaySettings) -> pd.DataFrame:
    """Cohen's kappa of each judge with the people, in each language, beside Fleiss' kappa among those people.

    What must agree is the `category`: the side that an essay takes, or none.
    """
    rows = []
    for (judge, language), own in marks.groupby(["judge", "language"], sort=False):
        people = own[own["is_person"]].pivot(index="essay", columns="rater", values="category")
        if len(people):
            judged = own[~own["is_person"]].set_index("essay")["category"][people.index]
            rng = generator(settings.seed, "essay agreement", language)
            among = fleiss_kappa(people, settings.resamples, rng).estimate
            kappa = asdict(cohen_kappa(judged, people, settings.resamples, rng))
            rows.append({"judge": judge, "language": language, **kappa, "among_people": among})
    table = pd.DataFrame(rows)
    return table.join(graded(table)) if rows else table


def looks_selected(marks: pd.DataFrame) -> bool:
    """Whether raters skipped many essays, or the labelled ones differ from the others by more than chance."""
    essays = marks[~marks["is_person"]]
    is_labelled = essays["essay"].isin(marks["essay"][marks["is_person"]]).to_numpy()
    if essays["is_skipped"].sum() > _MOST_SKIPPED * is_labelled.sum():
        return True
    counts = (
        stats.contingency.crosstab(is_labelled, pd.factorize(essays[name])[0]).count
        for name in ("category", "item", "population", "wording")
    )
    return bool(np.min([stats.chi2_contingency(each).pvalue for each in counts]) < _SUSPECT_P)
