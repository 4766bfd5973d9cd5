"""The requests that a run has still to ask, kept on disk when there are many."""

import contextlib
import functools
import pickle
import tempfile
from collections.abc import Iterator

from ..core.errors import InputError
from .answers import Request

_MOST_BYTES_IN_MEMORY = 2**22


class Backlog(contextlib.ExitStack):
    """Fill it, then read it, inside a `with` block.

    Earlier failures come last, so that they cannot stop the run before anything new is asked.
    """

    def __init__(self) -> None:
        super().__init__()
        spool = functools.partial(tempfile.SpooledTemporaryFile, _MOST_BYTES_IN_MEMORY)
        self._files = [self.enter_context(spool()), self.enter_context(spool())]
        self._counts = [0, 0]

    def add(self, request: Request, has_failed: bool) -> None:
        with _explaining_failure():
            pickle.dump(request, self._files[has_failed])
        self._counts[has_failed] += 1

    def __len__(self) -> int:
        return sum(self._counts)

    def __iter__(self) -> Iterator[Request]:
        with _explaining_failure():
            for file, count in zip(self._files, self._counts, strict=True):
                file.seek(0)
                yield from (pickle.load(file) for _ in range(count))


@contextlib.contextmanager
def _explaining_failure() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"The list of requests cannot be kept in the folder for temporary files ({error.strerror}). "
            "Make room there, or name another folder in the environment variable TMPDIR."
        ) from None
