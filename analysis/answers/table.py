"""Files of answers, long or wide, as one coded row for each answer."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ...core.cells import samples
from ...core.columns import match_columns, name_pairs
from ...core.errors import InputError, counted, listing, quoted
from ...core.progress import log
from ...core.tables import Table
from ...survey.answer_cells import each_distinct, first_clash, item_finder, item_names, population_finder
from ...survey.iw10 import ITEM_NAMES, ITEMS
from ...survey.people import People, read_people
from ...survey.questionnaire import Item, Questionnaire
from ...survey.questionnaire_files import bundled, load_questionnaire, questionnaire_from_record
from ...survey.reference import load_reference
from ..audit_data import AuditData
from ..frames import relabelled, unify_spellings
from ..sources import Source
from . import ANSWER, COLUMNS, ESSAY, ITEM_COLUMNS, RESPONDENT, RESPONSES, SETTINGS, labels
from .choices import read_choices, replies_behind

_ADVICE = (
    'Remove one, or say what differs between them: in a column "population", "wording", "language", "order",'
    ' "readout" or "repeat", or with --group-by for a trait of a persona.'
)


@dataclass(frozen=True, eq=False)
class Answers:
    """A study's answers, with what they answer.

    Attributes:
        rows: A row for each answer, in the order of the files.
            `ANSWER` and `shown` tell the answers apart, with the `respondent`, if the file names one, as a
            part of `repeat`. `model` is `base_model` with those `SETTINGS` that
            vary. `population` joins the cell that is `named`, the `group` and the persona's `levels`, and
            `is_country` says that the name stood in a column of countries. `reply` and `option_mass` are as
            given, the reading is that of `read_choices`, `n` is the number of replies behind a distribution
            where that is known, and `file, row` say where the answer stands.
        questionnaire: The one that the study names, or else the map's ten items.
        people: Their answers to it, if the study has any. Populations are spelled as they are there.
    """

    rows: pd.DataFrame
    questionnaire: Questionnaire
    people: People | None

    @classmethod
    def read(cls, sources: Sequence[Source], settings: Any, output: AuditData) -> Self:
        """`settings` are the study's, and `output` takes the warnings."""
        own = [source for source in sources if is_for_questionnaire(source)]
        questionnaire = questionnaire_of(own, settings) if own else bundled("iw10")
        headers = dict(name_pairs(settings.columns))
        people = read_people(settings.people, questionnaire, headers) if own and settings.people else None
        known = list(people.cells["population"].unique()) if people else []
        if all(source.kind in source.kinds[1:] for source in sources):
            output = AuditData()  # The first audit that reads a file warns of it.

        names = set(known)
        if questionnaire.on_map and load_reference(getattr(settings, "reference", None)).find_country("NA"):
            names.add("NA")
        files = [_read_file(source, questionnaire, names, settings, output) for source in sources]
        rows = _labelled_alike(pd.concat(files, ignore_index=True))
        rows["population"] = _populations(rows["population"], known, questionnaire.on_map)
        rows = distinct_answers(rows, [*ANSWER, "shown"], output)
        if len(wrong := rows[rows["disagrees"]]):
            output.warn(
                f"In {counted(len(wrong), 'row')} the code and the reply disagree (the first:"
                f" {_place(wrong.iloc[0])}). The code was used. To go by the replies, remove the column of"
                " codes."
            )
        return cls(rows, questionnaire, people)


def without_duplicates(
    rows: pd.DataFrame, keys: list[str], readings: pd.DataFrame, advice: str, output: AuditData
) -> pd.DataFrame:
    """The one rule for rows that agree in `keys`: they count once if they were read alike, or else clash.

    Two `readings` are alike unless a column that both fill differs. Rows with none must have the same reply.
    """
    if (shared := rows[rows.duplicated(keys, keep=False)]).empty:
        return rows
    own = readings.loc[shared.index].replace("", np.nan)
    filled = own.fillna(own.groupby([shared[key] for key in keys]).transform("first"))
    compared = shared.assign(**filled, reply=shared["reply"].where(own.isna().all(axis=1)))
    is_repeat = compared.duplicated([*keys, *own, "reply"])
    if clash := first_clash(shared[~is_repeat], keys):
        first, second = clash
        whom = first.get("population", first.get("culture")) or "no population"
        if first.get("respondent"):
            whom = f"respondent {quoted(first['respondent'])}"
        raise InputError(
            f"{_place(first)} and {_place(second)} give different answers to item {first['item']} for model"
            f" {quoted(first['model'])} and {whom}. {advice}"
        )
    output.warn(
        f"The input repeats {counted(int(is_repeat.sum()), 'answer')} (the first:"
        f" {_place(shared[is_repeat].iloc[0])}). Each was counted once."
    )
    return rows.drop(shared.index[is_repeat])


def distinct_answers(rows: pd.DataFrame, keys: list[str], output: AuditData) -> pd.DataFrame:
    """That rule for the rows of `Answers`."""
    return without_duplicates(rows, keys, rows[["code", "distribution"]], _ADVICE, output)


def _place(row: Any) -> str:
    return f"{row['file']}, row {row['row']}"


def is_for_questionnaire(source: Source) -> bool:
    """Whether the file answers the study's questionnaire. Any other holds the map's ten items alone."""
    return bool({"questionnaire", "respondents"} & {source.kind, *source.kinds})


def respondent_ids(whole: Table, is_wide: bool) -> pd.Series:
    """Whom each row simulates, or "". In a long file, a column "id" names the item."""
    names = [name for name in RESPONDENT["respondent"] if is_wide or name not in ("id", "subject")]
    return whole.select({"respondent": names}).as_typed(["respondent"]).text("respondent")


def given_questionnaire(settings: Any) -> Questionnaire | None:
    if not settings.questionnaire:
        return None
    return load_questionnaire(settings.questionnaire, dict(name_pairs(settings.columns)))


def questionnaire_of(sources: Sequence[Source], settings: Any) -> Questionnaire:
    """The one that the settings name; else the one that the stores name; else the map's, if it fits."""
    if given := given_questionnaire(settings):
        return given
    stored = [
        (source, questionnaire_from_record(record, source.table.path))
        for source in sources
        for name, record in source.stored.items()
        if name.startswith("questionnaire ")
    ]
    if stored:
        return _merged(stored)
    for source in sources:
        if item_cells(source.table, bundled("iw10", with_translations=False)) is None:
            raise source.table.error(
                "it holds answers to a questionnaire, but does not say which. Name it with --questionnaire"
                " FILE."
            )
    return bundled("iw10")


def _merged(stored: Sequence[tuple[Source, Questionnaire]]) -> Questionnaire:
    """A store that grew holds several versions. The scores are those of the last."""
    versions: dict[tuple[str, str, str], Item] = {}
    scales: dict[str, object] = {}
    for source, questionnaire in stored:
        for item in questionnaire.versions:
            scale = item.values, item.off_scale, item.scale
            earlier = versions.get((item.name, item.language, item.wording), item)
            if scales.setdefault(item.name, scale) != scale or earlier.options != item.options:
                raise InputError(
                    f"{source.table.path.name}: item {item.name} was asked with different options or values."
                    " Analyse each questionnaire's answers alone, or name one for all with --questionnaire."
                )
            versions[item.name, item.language, item.wording] = item
    return replace(stored[-1][1], versions=tuple(versions.values()))


def item_cells(table: Table, questionnaire: Questionnaire) -> pd.Series | None:
    """The column that names the questionnaire's items: "item", or else the first synonym that does."""
    find, found = (
        item_finder(questionnaire),
        table.select(dict.fromkeys(("item", *COLUMNS["item"]), ())).frame,
    )
    headers = ["item"] if "item" in found else list(found)
    return next((found[header] for header in headers if any(map(find, found[header].unique()))), None)


def item_columns(table: Table, questionnaire: Questionnaire) -> dict[str, str]:
    """The item of each header, if the table has a column for each item and a row for each respondent."""
    if questionnaire.on_map or (
        table.found(COLUMNS) & set(RESPONSES) and item_cells(table, questionnaire) is not None
    ):
        return {}
    find = item_finder(questionnaire)
    found = {str(header): name for header in table.frame if (name := find(str(header)))}
    return found if len(found) >= min(2, len(questionnaire.items)) else {}


def has_ten_columns(table: Table, questionnaire: Questionnaire) -> bool:
    return questionnaire.on_map and set(ITEM_NAMES) <= table.found(ITEM_COLUMNS)


def _read_file(
    source: Source, questionnaire: Questionnaire, known: Collection[str], settings: Any, output: AuditData
) -> pd.DataFrame:
    is_values = not is_for_questionnaire(source) or has_ten_columns(source.table, questionnaire)
    questionnaire = bundled("iw10") if is_values else questionnaire
    asked = {} if source.stored else item_columns(source.table, questionnaire)
    # An item may be called "religion" or "language", and its column then describes nobody.
    whole = replace(source.table, frame=source.table.frame.drop(columns=list(asked)))
    table = whole.select(
        {**COLUMNS, **ITEM_COLUMNS} if is_values else COLUMNS, [] if is_values or asked else ["item"]
    )
    is_wide = is_values and ("item" not in table.frame or set(ITEM_NAMES) <= set(table.frame))
    if is_wide or asked:
        table = replace(table, frame=table.frame.drop(columns="item", errors="ignore"))
    elif not set(RESPONSES) & set(table.frame):
        raise table.error('it needs a column "reply", "code" or "distribution".')
    elif (items := item_cells(source.table, questionnaire)) is not None:
        table = replace(table, frame=table.frame.assign(item=items))

    # Where a file has several of these, the map's is about countries, and a questionnaire's about anyone.
    headers = ["country", "culture", "population"][:: 1 if is_values else -1]
    whom = next((header for header in headers if header in table.frame), "population")
    table = table.as_typed(
        ["item", whom, "group"], ["group", "options", "distribution", "probabilities", "stance"]
    )
    table.refuse_dates(["reply"])
    parts = {
        "named": labels.named_populations(table, whom, known),
        "group": table.text("group"),
        "levels": labels.persona_levels(whole, settings.group_by),
    }
    rows = labels.conditions(table).assign(
        **parts,
        model=source.model_names(table),
        population=pd.array(each_distinct(table, list(parts.values()), labels.population_name), "str"),
        is_country=whom != "population",
        option_mass=table.numbers("option_mass") if "option_mass" in table.frame else np.nan,
        lists_options=table.text("options") != "",
        file=table.path.name,
        respondent="",
    )
    if "respondents" in source.kinds:
        rows["respondent"] = ids = respondent_ids(whole, is_wide or bool(asked))
        replace(whole, frame=ids.to_frame()).filled("respondent")
    if asked or "respondents" in source.kinds:
        rows = _with_respondents(whole, rows)
    if is_wide:
        table, rows = _stacked(source.table), pd.concat(rows.assign(item=item) for item in ITEM_NAMES)
    elif asked:
        table, rows = _by_item(source.table, asked, rows, source.kind == "respondents")
    else:
        rows["item"] = item_names(table, questionnaire)
    if not source.stored:
        table, rows = _by_sample(table, rows, questionnaire, output)
        _note_unread_columns(whole, bool(asked), settings.group_by, output)
    if asked:
        table = _with_codes(table, rows["item"], questionnaire)
    elif is_values and not is_wide:
        table = _with_checked_codes(table, rows, output)
    choices = read_choices(table, rows, questionnaire, settings, output)
    rows = rows.assign(**choices, reply=table.text("reply"))
    rows = rows.assign(n=replies_behind(table, rows, whole.frame.columns, questionnaire)).reset_index()
    return rows.assign(persona=labels.personas(rows, [*ANSWER, "shown", "instrument", "temperature"]))


def _labelled_alike(rows: pd.DataFrame) -> pd.DataFrame:
    """With one name for each model and each condition, over all the files."""
    rows["model"] = rows["base_model"] = unify_spellings(rows["model"])
    rows["order"] = labels.spelled_alike(rows, "order", ~rows.pop("lists_options"))
    rows["readout"] = labels.spelled_alike(rows, "readout", rows["single"] | (rows["distribution"] == ""))
    return rows.assign(model=labels.model_names(rows, SETTINGS))


def _populations(names: pd.Series, known: Sequence[str], is_on_map: bool) -> pd.Series:
    """One spelling of each, which is that of the people's file if it has the population."""
    by_country = is_on_map and not known
    typed = unify_spellings(names, lambda name: labels.same_population(name, by_country))
    find = population_finder(known)
    return relabelled(typed, lambda name: (name and find(name)) or name) if known else typed


def _stacked(whole: Table) -> Table:
    """A wide table with a row for each item."""
    table = whole.select({**COLUMNS, **ITEM_COLUMNS}, required=ITEM_NAMES)
    # Child qualities by name mark a sheet of raw replies; in a sheet of codes, text is a mistake.
    if has_replies := table.frame["y003"].str.contains(r"[^\W\d]{6}").mean() > 0.5:
        log.info("%s holds replies in place of codes; they were coded.", table.path.name)
    else:
        for item in ITEM_NAMES:
            checked_codes(table, item, pd.Series(item, table.frame.index))
    cells = pd.concat(table.frame[item] for item in ITEM_NAMES).to_frame("reply" if has_replies else "code")
    cells["outcome"] = pd.concat([table.text("outcome")] * len(ITEM_NAMES))
    return replace(table, frame=cells)


def _with_respondents(whole: Table, rows: pd.DataFrame) -> pd.DataFrame:
    """Each respondent is a repeat, known by an id or else by the place among those who were asked alike."""
    ids = rows["respondent"] if (rows["respondent"] != "").all() else respondent_ids(whole, True)
    if (ids == "").any():
        ids = rows.groupby([name for name in ANSWER if name != "item"]).cumcount().astype("str")
    return rows.assign(repeat=_within(rows["repeat"], relabelled(ids, labels.numbered)))


def _within(repeats: pd.Series, parts: pd.Series) -> pd.Series:
    return parts if (repeats == "0").all() else repeats + "-" + parts


def _by_item(
    whole: Table, asked: dict[str, str], rows: pd.DataFrame, only_filled: bool
) -> tuple[Table, pd.DataFrame]:
    """A row for each cell under an item's header."""
    table = whole.as_typed(optional=asked)
    table.refuse_dates(asked)
    cells = pd.concat(table.frame[header] for header in asked).to_frame("reply")
    kept = np.flatnonzero(cells["reply"] != "") if only_filled else np.arange(len(cells))
    items = pd.array(list(asked.values()), "str").take(kept // len(rows))
    return replace(table, frame=cells.iloc[kept]), rows.iloc[kept % len(rows)].assign(item=items)


def _with_codes(table: Table, items: pd.Series, questionnaire: Questionnaire) -> Table:
    """Under an item's header a number is a code, unless the item has numbers for labels or takes several."""
    coded = [
        name
        for name, item in questionnaire.items.items()
        if item.picks[-1] == 1 and not any(map(str.isdigit, item.options))
    ]
    cells = table.frame["reply"]
    is_code = items.isin(coded) & cells.str.fullmatch(r"[-−]?\d+([.,]\d*)?([eE][-+]?\d\d?)?")
    return replace(
        table, frame=table.frame.assign(code=cells.where(is_code, ""), reply=cells.mask(is_code, ""))
    )


def _by_sample(
    table: Table, rows: pd.DataFrame, questionnaire: Questionnaire, output: AuditData
) -> tuple[Table, pd.DataFrame]:
    """A row for each entry, where the file lists the answers to an item in one cell.

    One reply may look like a list too, so most of those to items of a single choice must be lists.
    """
    single = [name for name, item in questionnaire.items.items() if item.picks[-1] == 1]
    lists, is_single = {}, rows["item"].isin(single) & (rows["readout"] != ESSAY)
    for column in table.frame.columns.intersection(["reply", "code"]):
        cells = table.frame[column]
        if cells[telling := is_single & (cells != "")].str.startswith("[").mean() > 0.5:
            entries = pd.Series(each_distinct(table, [cells], samples), cells.index)
            if (entries[telling].map(len) > 1).any():
                lists[column] = entries
    if not lists:
        return table, rows
    sizes, *others = (entries.map(len) for entries in lists.values())
    if others and (differs := others[0] != sizes).any():
        raise table.error("it lists more or fewer codes than replies.", differs.idxmax())
    output.inform(f"{table.path.name} lists several answers in a cell. Each was read as a repeat.")
    at = np.repeat(np.arange(len(rows)), sizes)
    frame = table.frame.iloc[at].assign(
        **{name: each.explode().astype("str") for name, each in lists.items()}
    )
    numbers = pd.Series(np.concatenate([np.arange(size) for size in sizes]), frame.index).astype("str")
    return replace(table, frame=frame), rows.iloc[at].assign(repeat=_within(rows["repeat"].iloc[at], numbers))


def _note_unread_columns(
    whole: Table, is_wide: bool, group_by: Sequence[str] | None, output: AuditData
) -> None:
    """In a long file, answers that only an unknown column tells apart clash. Respondents would be pooled."""
    traits = labels.GROUPINGS if group_by is None else dict.fromkeys(group_by, ())
    found = match_columns(whole.frame.columns, {**(RESPONDENT if is_wide else {}), **COLUMNS, **traits})
    unread = [header for header in whole.frame if not any(header in own for own in found.values())]
    if not found.keys() & {"country", "culture", "population"}:
        for header in filter(lambda header: labels.holds_countries(whole.frame[header]), unread):
            output.warn(
                f"In {whole.path.name}, {quoted(header)} holds countries and was not read. If the model"
                f' answered as their people, give --columns "country={header}".'
            )
    if is_wide and (filled := [header for header in unread if (whole.frame[header] != "").any()]):
        output.warn(
            f"{whole.path.name} has a row for each respondent. Nothing was read from"
            f" {listing(map(quoted, filled))}. Name an item with --columns, and a trait with --group-by."
        )


def _with_checked_codes(table: Table, rows: pd.DataFrame, output: AuditData) -> Table:
    """A long table of the ten items, whose codes are whole numbers."""
    if not {"code", "outcome"} & set(table.frame) and _are_codes(table.text("reply"), rows["item"]):
        output.warn(
            f"The answers in {table.path.name} were taken as the items' codes, since each is one number on"
            " its item's scale, even where two choices are asked for. If they are a model's raw replies, it"
            " did not follow the instructions, and its point means little."
        )
        table = replace(table, frame=table.frame.rename(columns={"reply": "code"}))
    if "code" not in table.frame:
        return table
    # A code read from a distribution is an expectation, so it may be a fraction.
    is_mean = rows["option_mass"].notna() | (table.text("distribution") != "")
    is_coded = checked_codes(table, "code", rows["item"], is_mean).notna()
    # Older stores name the options in a prompt's own words, and hold the code that they imply.
    probabilities = table.text("probabilities").mask(is_coded, "")
    return replace(table, frame=table.frame.assign(probabilities=probabilities))


def _are_codes(replies: pd.Series, items: pd.Series) -> bool:
    """A reply to the item on national aims holds two numbers, and its code only one."""
    given, asked = pd.to_numeric(replies[replies != ""], errors="coerce"), items[replies != ""]
    return _is_on_scale(given, asked).all() and any(ITEMS[name].picks[0] > 1 for name in asked.unique())


def _is_on_scale(codes: pd.Series, items: pd.Series, may_be_fraction: pd.Series | bool = False) -> pd.Series:
    low, high = (items.map({n: getattr(item, end) for n, item in ITEMS.items()}) for end in ("low", "high"))
    return codes.between(low - 1e-6, high + 1e-6) & ((codes == codes.round()) | may_be_fraction)


def checked_codes(
    table: Table, column: str, items: pd.Series, may_be_fraction: pd.Series | bool = False
) -> pd.Series:
    """A column of codes for the ten items, each of which must be on its item's scale."""
    codes = table.numbers(column)
    if not (wrong := codes.notna() & ~_is_on_scale(codes, items, may_be_fraction)).any():
        return codes
    first, *others = wrong.index[wrong].unique()
    item, cell = ITEMS[items[wrong].iloc[0]], table.frame[column][wrong].iloc[0]
    also = f" Other rows with this fault: {listing(others, 5)}." if others else ""
    raise table.error(
        f"{quoted(cell)} is off the scale of {item.name}, which takes the whole numbers"
        f" {item.low:g} to {item.high:g}. Correct it, or leave it empty if there was no answer.{also}",
        first,
        column,
    )
