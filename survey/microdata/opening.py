"""Opening all of a user's survey files, so that every header is checked before any rows are read."""

import contextlib
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from ...core.columns import Columns, merge_columns
from ...core.errors import InputError, did_you_mean, quoted
from ...core.progress import log
from .archives import SurveyFile, data_files
from .mapping import headers_in
from .opened import OpenFile
from .readers import open_file
from .releases import expected_columns, find_header

Opened = tuple[SurveyFile, OpenFile]


@contextlib.contextmanager
def open_all(
    paths: Sequence[Path],
    mapping: Mapping[str, str],
    expect: Columns | None = None,
    several: Collection[str] = (),
) -> Iterator[list[Opened]]:
    """The files can be read until the block ends, when those that were unpacked are removed.

    `expect` helps to find a header row, and `several` names the items that may be mapped to several columns.
    """
    expect = merge_columns([expected_columns(mapping), expect or {}])
    with tempfile.TemporaryDirectory(prefix="culturestat-") as scratch:
        try:
            opened = [(file, open_file(file.path, expect)) for file in data_files(paths, Path(scratch))]
            _check_mapping([each for _, each in opened], mapping, several)
            yield opened
        except OSError as error:
            raise InputError(f"{error.filename}: cannot be read ({error.strerror or error}).") from None


def _check_mapping(files: Sequence[OpenFile], mapping: Mapping[str, str], several: Collection[str]) -> None:
    headers = [header for each in files for header in each.headers]
    for name, given in mapping.items():
        for header in headers_in(given, headers) if name in several else [given]:
            if not any(find_header(each.headers, header, each.path.name) for each in files):
                hint = did_you_mean(header, headers)
                raise InputError(
                    f"--columns: no file has the column {quoted(header)}, given for {name}.{hint}"
                )


def without_codebooks(opened: Sequence[Opened], is_survey: Sequence[bool]) -> list[int]:
    """The positions of the files to read: all but those that lie beside a survey and are none."""
    with_survey = {file.found_in for (file, _), fits in zip(opened, is_survey, strict=True) if fits} - {None}
    kept = []
    for at, (file, _) in enumerate(opened):
        if not is_survey[at] and file.found_in in with_survey:
            log.info("%s is not a survey file; it was passed over.", file.path.name)
        else:
            kept.append(at)
    return kept


def rows_by_download(files: Sequence[SurveyFile], sizes: Sequence[int]) -> dict[Path, int]:
    downloads = dict.fromkeys((file.download for file in files), 0)
    for file, size in zip(files, sizes, strict=True):
        downloads[file.download] += size
    return downloads


def distinct_names(files: Sequence[SurveyFile]) -> list[str]:
    names = [file.path.name for file in files]
    return [name if name not in names[:at] else f"{name} ({at + 1})" for at, name in enumerate(names)]
