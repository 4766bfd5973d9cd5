"""The pages, pictures and other files that a user has edited or added."""

from collections.abc import Iterable
from pathlib import Path

from ..analysis.results import Results
from ..core.errors import listing
from ..core.files import edited_files
from ..core.progress import log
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


def name_outdated(folder: Path, stage: Path, renderings: Iterable[str]) -> None:
    """An edited manuscript is never removed, and so may stay beside results that it was not made from."""
    left = [folder / name for name in renderings if not (stage / name).exists()]
    names = [path.relative_to(folder).as_posix() for top in left for path in [top, *sorted(top.glob("*.*"))]]
    for_reading = [name for name in names if name.endswith((".pdf", ".docx", ".tex", ".html"))]
    if kept := edited_files(folder, for_reading):
        log.warning(
            "Kept, since you edited it, but not made from these results, so its numbers may be outdated: %s.",
            listing((folder / name for name in kept), 4),
        )
