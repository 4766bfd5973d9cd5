"""Where each release of the surveys keeps the ten items, and how a file's release is recognised."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...core.columns import COUNTRY, Columns, match_columns, merge_columns
from ...core.errors import InputError, did_you_mean, listing, quoted
from ..iw10 import ITEM_NAMES, ITEMS

ASKED = ITEM_NAMES[:8]
"""The items that are one question each. The other two are indices."""

PARTS = {"y002": ("first_aim", "second_aim"), "y003": ("independence", "determination", "faith", "obedience")}
MAPPABLE = (*ITEM_NAMES, *PARTS["y002"], *PARTS["y003"], "country", "year", "wave", "weight")
EVS_WAVES = {1: 1, 2: 2, 3: 4, 4: 5, 5: 7}
"""The wave of the World Values Survey that each wave of the European Values Study coincides with."""

_FEWEST_MATCHES = 3
_OTHER_NAMES = {
    "country": ("S003", *COUNTRY),
    "year": ("S020",),
    "weight": ("S017",),
    "wave": ("S002VS",),
}


@dataclass(frozen=True)
class Release:
    """`wave` is set where the whole release is one wave."""

    name: str
    headers: Mapping[str, str]
    wave: int | None = None

    @property
    def columns(self) -> Columns:
        """Keyed by the release's own header, so that it wins over a column that merely has our name."""
        return {header: (name, *_OTHER_NAMES.get(name, ())) for name, header in self.headers.items()}


def _headers(asked: str, parts: str, **others: str) -> dict[str, str]:
    names = [*ASKED, *PARTS["y002"], *PARTS["y003"]]
    return (
        dict(zip(names, f"{asked} {parts}".split(), strict=True)) | {"y002": "Y002", "y003": "Y003"} | others
    )


_COMMON = " ".join(ASKED).upper(), "E003 E004 A029 A039 A040 A042"
TREND = Release(
    "WVS or EVS trend",
    _headers(
        *_COMMON,
        country="S003",
        year="S020",
        weight="S017",
        wave="S002VS",
        wvs_wave="S002",
        evs_wave="S002EVS",
    ),
)
RELEASES = (
    TREND,
    Release("Joint EVS/WVS", _headers(*_COMMON, country="cntry", year="year", weight="gwght"), wave=7),
    Release(
        "WVS wave 7",
        _headers(
            "Q46 Q57 Q45 Q209 Q164 Q182 Q184 Q254",
            "Q154 Q155 Q8 Q14 Q15 Q17",
            country="B_COUNTRY",
            year="A_YEAR",
            weight="W_WEIGHT",
            wave="A_WAVE",
        ),
        wave=7,
    ),
    Release(
        "WVS wave 6",
        _headers(
            "V10 V24 V69 V85 V152 V203 V204 V211",
            "V62 V63 V12 V18 V19 V21",
            country="V2",
            year="V262",
            weight="V258",
            wave="V1",
        ),
        wave=6,
    ),
)
_OWN_NAMES = Release("own columns", {name: name for name in MAPPABLE})


@dataclass(frozen=True)
class Layout:
    """A file's release, and its header for each of our names."""

    release: Release
    headers: dict[str, str]

    @property
    def is_survey(self) -> bool:
        return sum(item in self.headers for item in ASKED) >= _FEWEST_MATCHES

    def has(self, item: str) -> bool:
        return item in self.headers or self.has_parts(item)

    def has_parts(self, item: str) -> bool:
        return item in PARTS and all(part in self.headers for part in PARTS[item])


def expected_columns(mapping: Mapping[str, str]) -> Columns:
    return merge_columns([*(release.columns for release in RELEASES), dict.fromkeys(mapping.values(), ())])


def recognise(headers: Sequence[str], mapping: Mapping[str, str], file: str) -> Layout:
    """The release that most headers belong to, with the user's `mapping` laid over it."""
    mapped = {name: own for name, header in mapping.items() if (own := find_header(headers, header, file))}
    free = [header for header in headers if header not in mapped.values()]

    def fit(release: Release) -> int:
        return len(match_columns(free, {release.headers[name]: () for name in [*ASKED, "country"]}))

    # Other waves and surveys number their questions V1… or Q1… too, so such names tell nothing by themselves.
    is_own = all(item in mapped for item in ASKED)
    release = max(RELEASES, key=fit)
    if is_own or fit(release) < _FEWEST_MATCHES:
        release = TREND
    matches = match_columns(free, release.columns)
    found = {
        name: _only(matches[header], header, file)
        for name, header in release.headers.items()
        if header in matches and name not in mapped
    }
    return Layout(_OWN_NAMES if is_own else release, found | mapped)


def find_header(headers: Sequence[str], wanted: str, file: str) -> str | None:
    matches = [header for header in headers if header == wanted]
    matches = matches or match_columns(headers, {wanted: ()}).get(wanted, [])
    return _only(matches, wanted, file) if matches else None


def _only(matches: Sequence[str], wanted: str, file: str) -> str:
    # Matching ignores punctuation, by which Q1_5 differs from Q15.
    literal = [
        each for each in matches if each.partition(":")[0].strip().lower() == wanted.lower()
    ] or matches
    if len(literal) > 1:
        raise InputError(f"{file}: {listing(map(quoted, literal))} each mean {wanted}. Remove all but one.")
    return literal[0]


def check_items(layout: Layout, headers: Sequence[str], file: str) -> None:
    """Refuse a file that lacks any of the ten items."""
    if not layout.is_survey:
        raise InputError(
            f"{file}: its columns ({listing(map(quoted, filter(None, headers)))}) fit no release that is "
            f"known ({listing(release.name for release in RELEASES)}). Name them with --columns, as in "
            "--columns a008=happy,a165=trust; docs/survey.md lists the names."
        )
    if missing := [item for item in ITEM_NAMES if not layout.has(item)]:
        hint = did_you_mean(layout.release.headers[missing[0]], set(headers) - set(layout.headers.values()))
        raise InputError(
            f"{file} lacks {listing((_described(item, layout.release) for item in missing), 10)}.{hint} "
            "The map needs all ten items: use the full download, or name the column with "
            f"--columns {missing[0]}=NAME."
        )


def _described(item: str, release: Release) -> str:
    header = release.headers[item].upper()
    notes = [item.upper()] if header != item.upper() else []
    notes.append(ITEMS[item].title.lower().replace("god", "God"))
    if item in PARTS:
        notes.append(f"or its parts {listing(release.headers[part] for part in PARTS[item])}")
    return f"{header} ({', '.join(notes)})"
