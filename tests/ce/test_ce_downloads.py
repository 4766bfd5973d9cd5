"""`culturestat data`, against a server on loopback."""

import functools
import hashlib
import http.server
import json
import re
import shutil
import sys
import threading
from types import SimpleNamespace

import pytest

from culturestat.analysis import citation_styles
from culturestat.core import downloads
from culturestat.core.errors import InputError

CONTENT = b"question,human\nWhy?,Because.\n"


@pytest.fixture
def server(tmp_path, monkeypatch):
    served, requests = tmp_path / "served", []
    served.mkdir()

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *message):
            requests.append(self.path)

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=served)) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{running.server_port}", folder=served, requests=requests)
        running.shutdown()


@pytest.fixture
def sample(server, tmp_path, monkeypatch):
    """The only data set is now one of our own, and this is its file on the server."""
    pinned = {"name": "a.csv", "url": f"{server.url}/a.csv", "bytes": len(CONTENT)}
    described = {"format": downloads.FORMAT, "version": 1, "default": True, "home": server.url}
    described |= {"title": "A sample", "credit": "The tests", "licence": "CC0"}
    described["files"] = [pinned | {"sha256": hashlib.sha256(CONTENT).hexdigest()}]
    (tmp_path / "sample.json").write_text(json.dumps(described))
    monkeypatch.setattr(downloads, "FOLDER", tmp_path)
    (server.folder / "a.csv").write_bytes(CONTENT)
    return server.folder / "a.csv"


def test_a_file_is_fetched_once_with_its_terms(cli, server, sample, tmp_path):
    for _ in range(2):
        done = cli("data", "-o", tmp_path / "data")
        assert (done.status, done.out.strip()) == (0, str(tmp_path / "data/sample/a.csv"))
    assert (tmp_path / "data/sample/a.csv").read_bytes() == CONTENT
    assert server.requests == ["/a.csv"]
    assert "The tests. Licence: CC0" in done.err


@pytest.mark.parametrize(
    ("served", "message"),
    [
        (CONTENT.upper(), "other content"),
        (CONTENT * 999, "other content"),
        (CONTENT[:5], "cut short"),
        (None, "404"),
    ],
    ids=["changed", "longer", "shorter", "absent"],
)
def test_a_wrong_file_is_not_kept(cli, sample, tmp_path, served, message):
    sample.write_bytes(served) if served else sample.unlink()
    done = cli("data", "sample", "-o", tmp_path / "data")
    assert done.status == 2
    assert message in done.err
    assert not (tmp_path / "data").exists()


def test_the_users_own_file_is_never_replaced(cli, sample, tmp_path):
    (own := tmp_path / "data/sample/a.csv").parent.mkdir(parents=True)
    own.write_text("mine")
    assert "is not the published file" in cli("data", "-o", tmp_path / "data").err
    assert own.read_text() == "mine"


def test_names_and_mirrors_are_checked(cli, server, sample):
    assert 'Did you mean "sample"' in cli("data", "sampel").err
    refused = cli("data", "--mirror", server.url.replace("//", "//me:secret@"))
    assert refused.status == 2
    assert "secret" not in refused.err
    assert "A sample" in cli("data", "--list").out
    assert server.requests == []


def test_the_papers_files_have_the_pinned_hashes(cli, server, shared, tmp_path):
    shutil.copytree(shared / "ce", server.folder / "ce")
    done = cli("data", "ce", "-o", tmp_path / "data", "--mirror", server.url)
    assert done.status == 0
    assert len(done.out.splitlines()) == 7


def test_a_named_citation_style_is_fetched_once_through_the_style_it_points_to(server, tmp_path, monkeypatch):
    style = '<style xmlns="http://purl.org/net/xbiblio/csl">{}</style>'
    (server.folder / "journal").write_text(style.format('<link href="x/parent" rel="independent-parent"/>'))
    (server.folder / "parent").write_text(style.format("rules"))
    (server.folder / "portal").write_text("<html>Sign in</html>")
    monkeypatch.setattr(citation_styles, "REPOSITORY", server.url)
    monkeypatch.setitem(sys.modules, "citeproc_styles", None)
    monkeypatch.setenv("CULTURESTAT_CACHE", str(tmp_path / "cache"))
    for _ in range(2):
        assert citation_styles.citation_style("Journal", tmp_path) == style.format("rules")
    assert server.requests == ["/journal", "/parent"]
    for name in ("portal", "absent"):
        with pytest.raises(InputError, match=r"give a \.csl file"):
            citation_styles.citation_style(name, tmp_path)


def test_every_data_set_is_described_and_served_over_https():
    for data in downloads.data_sets().values():
        assert all(file.url.startswith("https://") for file in data.files)
        assert len({file.name for file in data.files}) == len(data.files)
    assert all(re.search(r"/[0-9a-f]{40}/", file.url) for file in downloads.data_sets()["ce"].files)
