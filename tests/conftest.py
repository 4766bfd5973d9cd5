import contextlib
from pathlib import Path
from types import SimpleNamespace

import hypothesis
import pytest

from culturestat.cli.main import main
from culturestat.core.old_pandas import as_pandas_3

SHARED = Path(__file__).parents[2] / "shared"

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60
)
hypothesis.settings.load_profile("seeded")

# Tests call the package's inner functions too, which count on what the public ones set up.
WHOLE_RUN = contextlib.ExitStack()
WHOLE_RUN.enter_context(as_pandas_3())


def pytest_unconfigure():
    WHOLE_RUN.close()


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's data beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("needs the published data sets in ../shared")
    return SHARED


@pytest.fixture
def cli(capsys):
    """Run a command in this process, and get its exit status and output."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        captured = capsys.readouterr()
        return SimpleNamespace(status=status, out=captured.out, err=captured.err)

    return run
