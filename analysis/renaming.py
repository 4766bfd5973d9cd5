"""Reading a file under the names that the user gives, and saying which names would have worked."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..core.columns import Columns, match_columns
from ..core.errors import InputError, did_you_mean, listing, quoted
from ..core.tables import Table
from ..core.text import key
from ..survey.answer_cells import item_finder
from ..survey.questionnaire_files import bundled
from .audits import Kind

_FEWEST_ITEMS = 5
_ITEM_COLUMNS = {"item": ("item id", "item code", "variable", "question id", "question")}


def renamed(table: Table, names: Mapping[str, str], known: Columns) -> tuple[Table, set[str]]:
    """The table under our names, and which of `names` it had a use for.

    Where the user's name is no header but stands in the column of items, it is an item's.
    """
    frame, headers, used = table.frame, {}, set()
    items = match_columns(frame.columns, _ITEM_COLUMNS).get("item", [None])[0]
    for ours, theirs in names.items():
        if found := [h for h in frame if h == theirs] or [h for h in frame if key(h) == key(theirs)]:
            if not match_columns([ours], known):
                raise InputError(
                    f"--columns: {quoted(ours)} is not a name that can be mapped.{did_you_mean(ours, known)}"
                    " Write OUR_NAME=YOUR_COLUMN, as in reply=llm_output."
                )
            if found[0] in headers:
                raise InputError(f"--columns: {quoted(theirs)} is given twice. Remove one.")
            headers[found[0]] = ours
            used.add(ours)
    items = next((theirs for theirs, ours in headers.items() if key(ours) == "item"), items)
    if items:
        held = set(frame[items])
        cells = {theirs: ours for ours, theirs in names.items() if ours not in used and theirs in held}
        frame = frame.assign(**{items: frame[items].replace(cells)}) if cells else frame
        used |= set(cells.values())
    taken = set(map(key, headers.values()))
    displaced = [header for header in frame if header not in headers and key(header) in taken]
    return replace(table, frame=frame.drop(columns=displaced).rename(columns=headers)), used


def with_map_items(table: Table) -> Table:
    """A column "question" that holds only the map's items, by number or by text, is the column of items."""
    found = match_columns(table.frame.columns, {"item": (), "question": ("pregunta",)})
    if set(found) != {"question"}:
        return table
    asked = table.frame[found["question"][0]].unique()
    if len(asked) < _FEWEST_ITEMS or not all(map(item_finder(bundled("iw10")), asked)):
        return table
    return replace(table, frame=table.frame.rename(columns={found["question"][0]: "item"}))


def working_names(table: Table, kinds: Sequence[Kind]) -> str:
    """Advice: the longest layout that the table would fit if headers that hold our words were ours."""
    best: tuple[int, str] = (0, "")
    for kind in kinds:
        matched = match_columns(table.frame.columns, kind.columns)
        free = [header for header in table.frame if not any(header in own for own in matched.values())]
        for layout in kind.layouts:
            guesses = {
                name: _holding([name, *kind.columns.get(name, ())], free)
                for name in layout
                if name not in matched
            }
            if guesses and all(guesses.values()) and len(set(guesses.values())) == len(guesses):
                pairs = ",".join(f"{ours}={theirs}" for ours, theirs in guesses.items())
                advice = f' If it holds the kind "{kind.name}", try --kind {kind.name} --columns "{pairs}".'
                best = max(best, (len(layout), advice), key=lambda each: each[0])
    return best[1]


def _holding(names: Sequence[str], headers: Sequence[str]) -> str:
    """The only header that has one of the names as a word of its own, or ""."""
    wanted = set(map(key, names))
    found = [header for header in headers if wanted & set(map(key, re.split(r"[\W_]+", header)))]
    return found[0] if len(found) == 1 else ""


def how_it_was_read(table: Table, kind: Kind, kinds: Sequence[Kind], refusal: str) -> str:
    """What a refusal adds where the file has columns that its kind does not know."""
    known = {header for own in match_columns(table.frame.columns, kind.columns).values() for header in own}
    if not (unknown := [header for header in table.frame if header not in known]):
        return ""
    text = (
        f' {table.path.name} was read as the kind "{kind.name}", in which {listing(map(quoted, unknown))}'
        f" {'is' if len(unknown) == 1 else 'are'} not among the usual columns."
    )
    place = rf"{re.escape(table.path.name)}, row (\d+)"
    rows = table.frame.index.intersection([int(row) for row in re.findall(place, refusal)])
    if telling := [header for header in unknown if table.frame.loc[rows, header].nunique() > 1]:
        return (
            f"{text} Those rows differ in {listing(map(quoted, telling))}. If that tells the answers apart,"
            f' say what it is, as in --columns "wording={telling[0]}".'
        )
    return text + (working_names(table, kinds) or " Name your own with --columns OUR_NAME=YOUR_COLUMN.")
