"""Every audit is laid out alike, as docs/extending.md describes."""

from pathlib import Path

import pytest

from culturestat.analysis.audits import all_audits
from culturestat.analysis.settings import Settings

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("audit", all_audits().values(), ids=all_audits())
def test_an_audit_has_the_usual_files(audit):
    analysis = ["audit", "analyse", "cautions"]
    analysis += [] if audit.follows else ["measure" if audit.kinds else "recording"]
    expected = [f"analysis/{audit.name}/{name}.py" for name in analysis]
    expected += [f"reports/{audit.name}/{name}.py" for name in ("content", "sentences", "tables", "figures")]
    expected += [
        f"reports/{audit.name}/pages/_{audit.name}-{part}.qmd" for part in ("methods", "limitations")
    ]
    assert [name for name in expected if not (ROOT / name).is_file()] == []
    assert audit.settings is Settings or audit.settings.__module__.endswith(f".{audit.name}.audit")
