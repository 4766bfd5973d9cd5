"""The references for what computed text names: works in plain words, and the models that were studied."""

import html
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..core.decoding import decode
from ..core.errors import listing
from .escaping import escape

MODELS = Path(__file__).parent / "site" / "pages" / "models.bib"
_ENTRY = re.compile(r"^@\w+\{([^,\s]+),(.*?)(?=^@|\Z)", re.DOTALL | re.MULTILINE)
# "Tao et al. (2024)", "Wan, Chen and Chang 2026", "Hofstede and Minkov (2013)"
_NAME = r"[A-Z][\w-]+"
MENTION = re.compile(rf"\b({_NAME})(?: et al\.|(?:, {_NAME})* and {_NAME}),? \(?((?:19|20)\d\d)\b")


def entries(files: Iterable[Path]) -> dict[str, str]:
    """The fields of each entry in these .bib files, by its key."""
    return {key: fields for path in files for key, fields in _ENTRY.findall(_text(path))}


def _text(path: Path) -> str:
    return decode(path.read_bytes(), path)


def _bib_files(sources: Mapping[str, Path]) -> list[Path]:
    return [path for name, path in sources.items() if name.endswith(".bib")]


def bibliography(sources: Mapping[str, Path]) -> str:
    """All references as one file. Where two share a key, the user's own comes last, and is kept."""
    texts = list(map(_text, _bib_files(sources)))
    whole = {found[1]: found[0].strip() for text in texts for found in _ENTRY.finditer(text)}
    abbreviations = [
        line for text in texts for line in text.splitlines() if line.lower().startswith("@string")
    ]
    return "\n\n".join([*abbreviations, *whole.values()]) + "\n"


def _field(fields: str, name: str) -> str:
    found = re.search(rf"^\s*{name} *= *\{{(.*)\}},?\s*$", fields, re.MULTILINE)
    return found[1] if found else ""


def works_by_mention(sources: Mapping[str, Path]) -> dict[tuple[str, str], str]:
    """Each key, by its first author's surname and its year."""
    return {
        (_field(fields, "author").partition(",")[0], _field(fields, "year")): key
        for key, fields in entries(_bib_files(sources)).items()
    }


def mentioned_works(markdown: str, sources: Mapping[str, Path]) -> list[str]:
    """The keys of the works that a text names in plain words, which no citation would put in the list."""
    known = works_by_mention(sources)
    return sorted({known[each] for each in MENTION.findall(html.unescape(markdown)) if each in known})


def models_cited(models: Iterable[str]) -> str:
    """A sentence that cites the makers of each family of models whose name we know, as Markdown."""
    names = list(models)
    cited = [
        f"{escape(_field(fields, 'family'))} [@{key}]"
        for key, fields in entries([MODELS]).items()
        if any(re.search(_field(fields, "names"), name, re.IGNORECASE) for name in names)
    ]
    return f"The models that we studied include {listing(cited, len(cited))}." if cited else ""
