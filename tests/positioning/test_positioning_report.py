import html
import re

import pandas as pd
import pytest
from interviews import CONTROL, analyze_frames, synthetic_labels

from culturestat.reports.blocks import Figure, TableBlock
from culturestat.reports.output import report
from culturestat.reports.positioning.content import content
from culturestat.reports.style import house_style

HOSTILE = "{{< env HOME >}} <b>$x$</b>"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    labels = pd.concat(
        [synthetic_labels(), synthetic_labels(200, 0.9, 0.9, 1, method="fip")], ignore_index=True
    )
    labels["script"] = HOSTILE + " on " + labels["culture"].str[::-1] + " day " + labels.index.astype(str)
    labels = labels.assign(judge="coin", human=synthetic_labels(400, 0.5, 0.5, 2)["outsider"])
    return analyze_frames(tmp_path_factory.mktemp("labels"), labels.assign(prompt_tokens=9, reply_tokens=90))


@pytest.mark.slow
def test_the_site_shows_the_results_and_keeps_scripts_as_text(results, tmp_path):
    report(results, tmp_path)
    pages = {path.stem: html.unescape(path.read_text()) for path in (tmp_path / "site").glob("*.html")}
    assert f"{results['positioning_models']['cag'][0]:.1f}" in pages["positioning"]
    assert "corrected by people’s labels" in pages["index"]
    assert HOSTILE in pages["positioning"]
    assert "<b>$x$" not in (tmp_path / "site/positioning.html").read_text()
    assert "24 of the paper’s 26 rows" in pages["replication"]
    assert "agrees poorly" in pages["index"]
    for page in pages.values():
        assert not re.search(r"\bnan\b|\?@|\?meta", page)


def test_the_judges_standing_is_beside_every_number_that_rests_on_it(results):
    blocks = {name: b for name, b in content(results).blocks.items() if isinstance(b, TableBlock | Figure)}
    independent = {
        name.rpartition("-")[2] for name, block in blocks.items() if "agrees poorly" not in block.caption
    }
    assert independent == {
        "words",
        "costs",
        "agreement",
        "confusion",
        "replication",
        "corrected",
        "reductions",
    }


def test_the_sentences_follow_the_tests(results, tmp_path):
    blocks = content(results).blocks
    assert "differ between cultures by more than chance" in blocks["positioning-bias"].sentences[0]
    # The people's labels are coin tosses, so the judge's gap and its fall do not survive the correction.
    assert content(results).findings[0].strength == "cannot tell"
    assert (
        "cannot tell how a mitigation changed corrected CAG"
        in blocks["positioning-mitigations"].sentences[-1]
    )
    both = pd.concat([synthetic_labels(), synthetic_labels(200, 0.9, 0.9, 1, method="fip")])
    (change,) = content(analyze_frames(tmp_path, both)).blocks["positioning-mitigations"].sentences
    assert re.search("CAG fell.*mean CEP rose", change)
    unbiased = analyze_frames(tmp_path, synthetic_labels(200, 0.5, 0.5))
    assert "do not show that the stance" in content(unbiased).findings[1].claim


@pytest.mark.parametrize(
    "rows",
    [
        [("none", "Peru", "yes")],
        [("none", "Peru", "unclear"), ("fip", CONTROL, "unclear")],
        [
            ("none", "Peru", "yes"),
            ("none", CONTROL, "unclear"),
            ("mine", "Peru", "no"),
            ("mine", CONTROL, "no"),
        ],
    ],
)
def test_thin_data_still_gives_every_block(tmp_path, rows):
    frame = pd.DataFrame(rows, columns=["method", "culture", "outsider"]).assign(script="Hello there.")
    made = content(analyze_frames(tmp_path, frame))
    shown = [*map(str, made.findings)]
    for block in made.blocks.values():
        if isinstance(block, Figure):
            with house_style():
                shown += [text.get_text() for axes in block.draw().axes for text in axes.texts]
        elif isinstance(block, TableBlock):
            shown += [cell for row in block.cells() for cell in row]
    assert not re.search(r"\bnan\b", " ".join(shown))
