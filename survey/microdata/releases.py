"""The releases in `releases.yml`, and how a file's release and columns are recognised."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...core.columns import COUNTRY, Columns, match_columns, merge_columns
from ...core.errors import InputError, did_you_mean, listing, quoted
from ...core.yaml_files import read_yaml
from ..iw10 import ITEM_NAMES, ITEMS
from ..questionnaire import Item

MISSING, ABSENT = -1, 0
"""A country, year or wave that a row lacks, and one for which the file has no column."""

_DATA = read_yaml(Path(__file__).with_suffix(".yml"))
_FEWEST_MATCHES = 3
_OTHER_NAMES = {
    "country": ("S003", *COUNTRY),
    "year": ("S020",),
    "weight": ("S017",),
    "wave": ("S002VS",),
    "sex": ("gender",),
}
_CODE_BEFORE_LABEL = re.compile(r"^([A-Za-z]+[\d_]\w*)\s+(?=\w)")


@dataclass(frozen=True)
class StoredItem:
    """How the surveys store an item. `releases.yml` explains the fields."""

    ranks: Sequence[str] = ()
    mentions: Sequence[str] = ()
    off_scale: Sequence[int] = ()


@dataclass(frozen=True)
class Release:
    name: str
    headers: Mapping[str, str]
    marks: Sequence[Sequence[str]] = ()
    wave: int | None = None

    @property
    def columns(self) -> Columns:
        """Keyed by the release's own header, so that it wins over a column that merely has our name."""
        return {header: (name, *_OTHER_NAMES.get(name, ())) for name, header in self.headers.items()}


def source_of(item: Item) -> StoredItem:
    source = StoredItem(**_DATA["items"].get(item.name, {}))
    return source if len(source.mentions) in (0, len(item.options)) else StoredItem()


def parts_of(item: Item) -> list[str]:
    """The columns that the code of an item with several choices is derived from."""
    source = source_of(item)
    return [*source.ranks, *(name for at, name in enumerate(source.mentions) if item.on_scale.get(at))]


RELEASES = tuple(Release(**entry) for entry in _DATA["releases"])
TREND = RELEASES[0]
EVS_WAVES: Mapping[int, int] = _DATA["evs_waves"]
LABELS = {name: {str(code): text for code, text in own.items()} for name, own in _DATA["labels"].items()}
WAVE_COLUMNS = ("wave", "wvs_wave", "evs_wave")
DESIGN = ("country", "year", "weight", *WAVE_COLUMNS)
"""The columns that say where and when someone was asked, and how much they count."""

ASKED = [name for name, item in ITEMS.items() if not parts_of(item)]
"""The map's items that are one question each. The others are indices."""

MAPPABLE = tuple(name for name in TREND.headers if name not in WAVE_COLUMNS[1:])
OWN_NAMES = Release("own columns", {name: name for name in MAPPABLE})
_MAP_COLUMNS = (*ITEM_NAMES, *(part for item in ITEMS.values() for part in parts_of(item)), *DESIGN)


@dataclass(frozen=True)
class Layout:
    """A file's release, and its header for each of our names."""

    release: Release
    headers: dict[str, str]

    @property
    def is_survey(self) -> bool:
        return sum(item in self.headers for item in ASKED) >= _FEWEST_MATCHES

    def has_parts(self, item: Item) -> bool:
        return bool(parts := parts_of(item)) and all(part in self.headers for part in parts)


def harmless_codes(layout: Layout) -> dict[str, Sequence[int]]:
    """By header, the codes that a known release has beside an item's scale."""
    known = {} if layout.release is OWN_NAMES else layout.headers
    return {known[name]: source_of(item).off_scale for name, item in ITEMS.items() if name in known}


def expected_columns(mapping: Mapping[str, str]) -> Columns:
    return merge_columns([*(release.columns for release in RELEASES), dict.fromkeys(mapping.values(), ())])


def recognise(headers: Sequence[str], mapping: Mapping[str, str], file: str) -> Layout:
    """For the map: the release that most headers belong to, with the user's `mapping` laid over it."""
    mapped, free = _mapped(headers, mapping, file)

    def fit(release: Release) -> int:
        return len(_matches(free, {release.headers[name]: () for name in [*ASKED, "country"]}))

    # Other waves and surveys number their questions V1… or Q1… too, so such names tell nothing by themselves.
    is_own = all(item in mapped for item in ASKED)
    release = max(RELEASES, key=fit)
    if is_own or fit(release) < _FEWEST_MATCHES:
        release = TREND
    found = _found(free, release, set(_MAP_COLUMNS) - set(mapped), file)
    return Layout(OWN_NAMES if is_own else release, found | mapped)


def recognise_by_marks(
    headers: Sequence[str], mapping: Mapping[str, str], wanted: Collection[str], file: str
) -> Layout:
    """For any questionnaire, whose items tell nothing of the release. It finds the `wanted` names only."""
    mapped, free = _mapped(headers, mapping, file)
    present = _matches(free, {header: () for each in RELEASES for header in each.headers.values()}).keys()
    marked = [release for release in RELEASES if any(present >= set(marks) for marks in release.marks)]
    release = max(marked, key=lambda each: len(present & set(each.headers.values())), default=OWN_NAMES)
    found = _found(free, release if marked else TREND, set(wanted) - set(mapped), file)
    return Layout(release, found | mapped)


def _mapped(
    headers: Sequence[str], mapping: Mapping[str, str], file: str
) -> tuple[dict[str, str], list[str]]:
    mapped = {name: own for name, header in mapping.items() if (own := find_header(headers, header, file))}
    return mapped, [header for header in headers if header not in mapped.values()]


def _found(headers: Sequence[str], release: Release, wanted: Collection[str], file: str) -> dict[str, str]:
    matches = _matches(headers, release.columns)
    return {
        name: _only(matches[header], header, file)
        for name, header in release.headers.items()
        if header in matches and name in wanted
    }


def with_colon(header: str) -> str:
    """ "Q46: Happy" for "Q46 Happy", as the surveys' text files head their columns."""
    return _CODE_BEFORE_LABEL.sub(r"\1: ", header)


def _matches(headers: Sequence[str], columns: Columns) -> dict[str, list[str]]:
    shown = list(map(with_colon, headers))
    typed = dict(zip(shown, headers, strict=True))
    return {name: [typed[each] for each in found] for name, found in match_columns(shown, columns).items()}


def find_header(headers: Sequence[str], wanted: str, file: str) -> str | None:
    matches = [header for header in headers if header == wanted]
    matches = matches or _matches(headers, {wanted: ()}).get(wanted, [])
    return _only(matches, wanted, file) if matches else None


def _only(matches: Sequence[str], wanted: str, file: str) -> str:
    # Matching ignores punctuation, by which Q1_5 differs from Q15.
    literal = [
        each for each in matches if with_colon(each).partition(":")[0].strip().lower() == wanted.lower()
    ] or matches
    if len(literal) > 1:
        raise InputError(f"{file}: {listing(map(quoted, literal))} each mean {wanted}. Remove all but one.")
    return literal[0]


def check_items(layout: Layout, headers: Sequence[str], file: str) -> None:
    """Refuse a file that lacks any of the map's ten items."""
    if not layout.is_survey:
        raise InputError(
            f"{file}: its columns ({listing(map(quoted, filter(None, headers)))}) fit no release that is "
            f"known ({listing(release.name for release in RELEASES)}). Name them with --columns, as in "
            "--columns a008=happy,a165=trust; docs/survey.md lists the names. For other items than the "
            "map's, give --questionnaire."
        )
    missing = [name for name, item in ITEMS.items() if not (name in layout.headers or layout.has_parts(item))]
    if missing:
        hint = did_you_mean(layout.release.headers[missing[0]], set(headers) - set(layout.headers.values()))
        lacking = listing((_described(ITEMS[name], layout.release) for name in missing), 10)
        raise InputError(
            f"{file} lacks {lacking}.{hint} The map needs all ten items: use the full download, or name "
            f"the column with --columns {missing[0]}=NAME."
        )


def _described(item: Item, release: Release) -> str:
    header = release.headers[item.name].upper()
    notes = [item.name.upper()] if header != item.name.upper() else []
    notes.append(item.title[0].lower() + item.title[1:])
    if parts := parts_of(item):
        notes.append(f"or its parts {listing(release.headers[part] for part in parts)}")
    return f"{header} ({', '.join(notes)})"
