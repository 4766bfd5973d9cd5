"""What a study, a results folder or a page from someone else can do without the user's word."""

import json
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from chat_server import ChatServer
from interviews import newsroom

from culturestat import reports
from culturestat.analysis.study import gather_study
from culturestat.core.errors import InputError
from culturestat.models import collect
from culturestat.reports.own_pages import own_pages

NEEDS_TRUST = "set the environment variable CULTURESTAT_TRUST"
VALUES = {"task": "values", "model": "openai:m", "wordings": 1}
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for variable in ("CULTURESTAT_TRUST", "CULTURESTAT_KEYS", "OPENAI_BASE_URL"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-openai")
    monkeypatch.setenv("LAB_KEY", "made-up-lab")
    (tmp_path / "theirs").mkdir()
    for name in ("private.csv", "private.csl", "private.yml", "theirs/a.csv"):
        (tmp_path / name).write_text("question\nWhy?\n")
    return tmp_path / "theirs"


@pytest.fixture
def trust(folder, monkeypatch):
    return lambda: monkeypatch.setenv("CULTURESTAT_TRUST", str(folder))


@pytest.fixture
def server():
    with ChatServer() as running:
        yield running


def gather(folder, **content):
    (folder / "study.yml").write_text(yaml.safe_dump(content))
    return gather_study(folder)


def test_a_study_asks_a_server_only_with_trust_and_sends_it_no_key(folder, server, trust, monkeypatch):
    entry = VALUES | {"base_url": server.url}
    monkeypatch.setenv("CULTURESTAT_TRUST", f"{folder}-too")
    with pytest.raises(InputError, match=f"may cost money.*{NEEDS_TRUST}"):
        gather(folder, collect=entry)
    assert not server.requests
    trust()
    gather(folder, collect=entry)
    assert server.keys == {"Bearer none"}


def test_the_users_own_provider_is_not_asked_at_their_cost(folder, server, trust, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    with pytest.raises(InputError, match=NEEDS_TRUST):
        gather(folder, collect=VALUES)
    trust()
    with pytest.raises(InputError, match="cannot choose who gets a key"):
        gather(folder, collect=VALUES | {"api_key_env": "LAB_KEY"})
    gather(folder, collect=VALUES)
    assert server.keys == {"Bearer made-up-openai"}


@pytest.mark.parametrize("variable", ["LAB_KEY", "OPENAI_API_KEY"])
def test_only_the_environment_pairs_a_key_with_a_server(folder, server, trust, monkeypatch, variable):
    entry = VALUES | {"base_url": server.url, "api-key-env": variable}
    trust()
    monkeypatch.setenv("CULTURESTAT_KEYS", f"https://127.0.0.1:{server.server_port}={variable}")
    with pytest.raises(InputError, match="cannot choose who gets a key") as raised:
        gather(folder, collect=entry)
    assert not server.requests
    monkeypatch.setenv("CULTURESTAT_KEYS", str(raised.value).partition("CULTURESTAT_KEYS=")[2].rstrip("."))
    gather(folder, collect=entry)
    assert server.keys == {"Bearer made-up-lab" if variable == "LAB_KEY" else "Bearer made-up-openai"}


def test_a_judges_options_cannot_pair_them_either(folder, trust):
    trust()
    with ChatServer(newsroom) as server, pytest.raises(InputError, match="cannot choose who gets a key"):
        entry = {"task": "interviews", "model": "writer", "base_url": server.url, "sample": 2}
        gather(folder, collect=entry | {"judge": "openai:judge", "judge_options": {"api_key_env": "LAB_KEY"}})
    assert server.keys == {"Bearer none"}


def test_a_study_whose_answers_are_all_stored_needs_no_word(folder, server):
    options = {"model": "m", "base_url": server.url, "api_key_env": "LAB_KEY", "wordings": 1}
    store = collect("values", folder / "answers/values.jsonl", **options).path
    assert [file.path for file in gather(folder, collect={"task": "values", **options}).files] == [store]
    assert len(server.requests) == 10


@pytest.mark.parametrize(
    "content",
    [
        {"inputs": "../private.csv"},
        {"inputs": "m=../private.csv"},
        {"inputs": {"file": ".."}},
        {"citation_style": "../private.csl"},
        {"settings": {"corrections": "../private.csv"}},
        {"settings": {"columns": "../private.yml"}},
        {"collect": {"task": "questions", "model": "m", "questions": "../private.csv"}},
        {"collect": {"task": "values", "model": "m", "instrument": "../private.csv"}},
        {"collect": {"task": "values", "model": "m", "output": "../new.jsonl"}},
    ],
)
def test_a_study_names_nothing_outside_its_folder(folder, content):
    with pytest.raises(InputError, match=f"lies outside it.*{NEEDS_TRUST}"):
        gather(folder, **{"inputs": "a.csv"} | content)


@posix
def test_a_link_counts_as_what_it_points_to(folder, trust):
    for name in ("data", "pages"):
        (folder / name).mkdir()
        (folder / name / "a.csv").symlink_to(folder.parent / "private.csv")
    with pytest.raises(InputError, match="lies outside it"):
        gather(folder, inputs="data")
    with pytest.raises(InputError, match="lies outside it"):
        own_pages(SimpleNamespace(study_folder=None), folder)
    trust()
    assert gather(folder, inputs="data", settings={"questionnaire": "iw10"}).files


@pytest.mark.parametrize("judge", ["reader", "essay_judge"])
def test_a_hosted_judge_is_not_taken_from_a_study_or_from_results(folder, judge):
    with pytest.raises(InputError, match=f"read replies.*{NEEDS_TRUST}"):
        gather(folder, inputs="a.csv", settings={judge: "openai:m"})
    results = shutil.copytree(Path(__file__).parents[1] / "formats/v1/results", folder / "results")
    manifest = json.loads((results / "manifest.json").read_bytes())
    assert gather_study([results, folder / "a.csv"]).files
    manifest["settings"][judge] = "openai:m"
    (results / "manifest.json").write_text(json.dumps(manifest))
    assert gather_study(results).results_folders
    with pytest.raises(InputError, match=f"read replies.*{NEEDS_TRUST}"):
        gather_study([results, folder / "a.csv"])


def pages_with(folder, name, text):
    (folder / "pages" / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / "pages" / name).write_text(text, encoding="utf-8")
    return own_pages(SimpleNamespace(study_folder=folder), folder / "out")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(
            ("mine.qmd", text)
            for text in (
                "```{python}\n1 + 1\n```",
                "It is `{r} 1 + 1`.",
                "```{=html}\n<b>Hi</b>\n```",
                "---\nfilters: [mine.lua]\n---",
                "---\n{title: Mine, include-in-header: notes.txt}\n---",
                "Text\n\n---\nengine: knitr\n---",
                "{{< env HOME >}}",
                '---\ntitle: "\\x7b\\x7b< env HOME >}}"\n---',
                '[]{data-qmd-base64="SGk="}',
                "\\input{notes}",
                '[a](b "&#123;&#123;< env HOME >}}")',
                "{{< include ../../private.md >}}",
                "{{< include /private.md >}}",
                "{{< include notes.txt >}}",
                "![](../../private.png)",
                "![](%2E%2E/private.png)",
                "![][a]\n\n[a]: /private.png",
                "![](https://example.org/a.png)",
                "<script>1</script>",
            )
        ),
        ("mine.css", "p { background: url(../../private.png) }"),
        ("parts/more.md", "{{< env HOME >}}"),
        *(
            (name, "")
            for name in ("_extensions/a/_extension.yml", "_quarto.yaml", "_environment", "tables.js")
        ),
    ],
)
def test_a_page_that_goes_beyond_prose_needs_trust(folder, trust, name, text):
    with pytest.raises(InputError, match=NEEDS_TRUST):
        pages_with(folder, name, text)
    trust()
    assert list(pages_with(folder, name, text)) == [name]


def test_our_own_pages_and_ordinary_edits_need_none(folder):
    prose = (
        "\n\nSee [this](https://example.org/a), [that](map.qmd#top) and `code`"
        " {{< meta numbers.seed >}}, as p < 0.05..."
        "\n\n![Mine](pictures/mine.png){#fig-mine}"
        "\n\n| a | b |\n|---|---|\n| 1<br>2 | $x_{1}$ |\n\n```r\n1\n```\n"
    )
    ours = [
        page for page in Path(reports.__file__).parent.glob("*/pages/*") if page.suffix not in (".js", ".lua")
    ]
    (folder / "pages").mkdir()
    for page in ours:
        (folder / "pages" / page.name).write_text(page.read_text(encoding="utf-8") + prose, encoding="utf-8")
    assert len(pages_with(folder, "pictures/mine.png", "")) == len(ours) + 1
