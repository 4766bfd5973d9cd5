import json
import subprocess
import sys
import threading

import pytest
from chat_server import last_prompt
from kill_trial import KILLER
from tiny_models import tiny_model

from culturestat.core.errors import InputError
from culturestat.models.store import is_store, store_table

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and resource limits")


def stored_keys(store):
    records = [json.loads(line) for line in store.read_bytes().splitlines()]
    return [json.dumps(record["key"]) for record in records if record.get("type") == "answer"]


def cells(store):
    return store_table(store)[1].frame.to_numpy().tolist()


@posix
@pytest.mark.parametrize("back_end", ["hosted", "local"])
@pytest.mark.slow
def test_twenty_kills_leave_each_answer_exactly_once(cli, server, store, tmp_path, back_end):
    server.respond, server.latency = lambda body: str(body["seed"]), 0.01
    command = ["collect", "values", "--countries", "Peru,Kenya", "--temperature", "0.7", "--max-tokens", "2"]
    if back_end == "hosted":
        command += ["--model", "m", "--base-url", server.url, "--concurrency", "3", "--no-first-look"]
    else:
        pytest.importorskip("torch")
        command += ["--model", tiny_model(tmp_path / "tiny"), "--batch-size", "4", "--device", "cpu"]
    subprocess.run([sys.executable, KILLER, "20", store, *command], check=True)
    assert 20 < len(cells(store)) < 300

    server.latency = 0
    assert cli(*command, "-o", store).status == 0
    assert len(stored_keys(store)) == len(set(stored_keys(store))) == 300
    assert cli(*command, "-o", tmp_path / "unbroken.jsonl").status == 0
    assert cells(store) == cells(tmp_path / "unbroken.jsonl")


def test_a_file_torn_at_any_byte_resumes(server, ask, store):
    server.respond = lambda body: f"¿{last_prompt(body)}"
    ask(2, concurrency=1)
    whole, expected = store.read_bytes(), cells(store)
    line_ends = [index for index, byte in enumerate(whole) if byte == 10]
    inside_a_character = whole.rindex("¿".encode()) + 1
    for cut in [
        0,
        1,
        20,
        40,
        inside_a_character,
        *(end + step for end in line_ends for step in (-1, 0, 1, 2)),
    ]:
        store.write_bytes(whole[:cut])
        kept = sum(end <= cut for end in line_ends[2:])
        assert not kept or len(cells(store)) == kept
        assert ask(2).new == 2 - kept
        assert cells(store) == expected and len(stored_keys(store)) == 2


@posix
def test_a_full_disk_stops_the_run_and_loses_no_stored_answer(server, ask, store, questions):
    program = (
        "import resource, sys; from culturestat.cli.main import main; sys.dont_write_bytecode = True;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)); sys.exit(main())"
    )
    command = ["collect", "questions", "--questions", questions(60), "--model", "m", "--base-url", server.url]
    ended = subprocess.run(
        [sys.executable, "-c", program, *command, "-o", store], capture_output=True, text=True
    )
    assert ended.returncode == 2 and "The answers so far are safe" in ended.stderr
    kept = len(cells(store))
    assert 5 < kept < len(server.requests) < 60
    assert ask(60).new == 60 - kept
    assert len(stored_keys(store)) == len(set(stored_keys(store))) == 60


def test_a_second_run_on_the_file_is_turned_away(server, ask, store, cli, tmp_path):
    under_way, go_on = threading.Event(), threading.Event()
    server.respond = lambda body: under_way.set() or (go_on.wait(30) and "Fine")
    first = threading.Thread(target=ask, args=(10,))
    first.start()
    under_way.wait(30)
    (tmp_path / "link.jsonl").symlink_to(store)
    second = cli("collect", "values", "--model", "m", "--base-url", server.url, "-o", tmp_path / "link.jsonl")
    go_on.set()
    first.join()
    assert second.status == 2 and "another run is writing" in second.err
    assert len(stored_keys(store)) == 10


@pytest.mark.parametrize(
    "change",
    [{"temperature": 0.5}, {"max_tokens": 7}, {"persona": "a poet"}, {"extra_body": '{"top_p": 0.5}'}],
)
def test_changed_settings_are_refused_even_for_new_questions(ask, store, change):
    ask(["Old?"])
    before = store.read_bytes()
    with pytest.raises(InputError, match=f"with {next(iter(change))} .* never mixed"):
        ask(["New?"], **change)
    assert store.read_bytes() == before


def test_pace_may_change_and_models_may_share_a_store(ask, store):
    ask(2)
    assert ask(3, concurrency=2, retries=1, timeout=9).new == 1
    assert ask(3, model="openai:other", temperature=1).new == 3
    assert store_table(store)[1].frame["model"].tolist() == ["m"] * 3 + ["other"] * 3


@pytest.mark.parametrize("content", [b"notes", b"a,b\n1,2\n", b'{"a": 1}', b'{"a": 1', b"[1]\n", b"\xff\xfe"])
def test_someone_elses_file_is_left_alone(ask, store, content):
    store.write_bytes(content)
    assert not is_store(store)
    with pytest.raises(InputError, match="is not a store"):
        ask(1)
    assert store.read_bytes() == content


def test_damage_and_later_versions_are_named(ask, store):
    ask(3)
    lines = store.read_bytes().splitlines(keepends=True)
    store.write_bytes(b"".join([*lines[:3], lines[3][:50] + b"\n", *lines[4:]]))
    with pytest.raises(InputError, match="line 4 cannot be used"):
        store_table(store)
    store.write_bytes(b"".join(lines).replace(b'"version": 2', b'"version": 3'))
    with pytest.raises(InputError, match="format version 3"):
        store_table(store)


def test_a_store_that_an_editor_saved_or_cat_joined_still_reads(ask, store):
    ask(2)
    first, expected = store.read_bytes(), cells(store)
    store.write_bytes(b"\xef\xbb\xbf" + first.replace(b"\n", b"\r\n\r\n") + first)
    assert is_store(store) and cells(store) == expected
    assert ask(3).new == 1
    store.write_bytes(first + first.replace(b'"reply": "2"', b'"reply": "3"'))
    with pytest.raises(InputError, match="another answer to the request of line"):
        store_table(store)
    store.write_bytes(first + first.replace(b'"temperature": 0.0', b'"temperature": 1.0'))
    with pytest.raises(InputError, match="its temperature differs"):
        store_table(store)


def test_reading_a_store_imports_no_torch(ask, store):
    ask(1)
    program = (
        "import sys; from culturestat.models.store import store_table;"
        "assert store_table(sys.argv[1])[0] == 'responses' and 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program, store], check=True)
