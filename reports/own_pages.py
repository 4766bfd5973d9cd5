"""The pages, pictures and other files that a user has edited or added."""

from pathlib import Path

from ..analysis.results import Results
from ..core.files import edited_files
from .project import PAGES

# What culturestat and Quarto write afresh in every run.
_COMPUTED = {
    "_results",
    "_site",
    "_freeze",
    "figures",
    "tables",
    "_quarto.yml",
    "_metadata.yml",
    "_citations.csl",
}


def own_pages(results: Results, folder: Path) -> dict[str, Path]:
    """By their names within `pages/`. One beside the study file goes before one in the results folder."""
    return {
        name.removeprefix(f"{PAGES}/"): home / name
        for home in filter(None, (folder, results.study_folder))
        for name in edited_files(home, _candidates(home))
    }


def _candidates(home: Path) -> list[str]:
    names = [path.relative_to(home) for path in sorted((home / PAGES).rglob("*"))]
    return [
        name.as_posix()
        for name in names
        if name.parts[1] not in _COMPUTED and not any(part.startswith(".") for part in name.parts)
    ]
