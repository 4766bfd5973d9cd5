import shutil
from pathlib import Path

import pytest

from culturestat.core.errors import InputError
from culturestat.core.files import finish_moves, is_edited, staged_output


def write(folder, files, sweep=("tables",)):
    with staged_output(folder, sweep) as stage:
        for name, text in files.items():
            (stage / name).parent.mkdir(exist_ok=True)
            (stage / name).write_text(text)


def contents(folder):
    files = [path for path in folder.rglob("[!.]*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_a_rerun_removes_only_its_own_stale_files(tmp_path):
    write(tmp_path, {"tables/a": "1", "tables/stale": "1", "tables/edited": "1", "map.json": "1"})
    (tmp_path / "tables/edited").write_text("mine")
    (tmp_path / "tables/notes").write_text("mine")
    write(tmp_path, {"tables/a": "2"})
    assert contents(tmp_path) == {
        "tables/a": "2",
        "tables/edited": "mine",
        "tables/notes": "mine",
        "map.json": "1",
    }
    assert [is_edited(tmp_path, f"tables/{name}") for name in ("a", "edited", "notes")] == [False, True, True]


@pytest.mark.parametrize("written_by_us", [True, False])
def test_someone_elses_file_is_never_replaced(tmp_path, written_by_us):
    write(tmp_path, {"a": "1"} | ({"b": "1"} if written_by_us else {}))
    (tmp_path / "b").write_text("mine")
    with pytest.raises(InputError, match="b would be replaced"):
        write(tmp_path, {"a": "2", "b": "2"})
    assert contents(tmp_path) == {"a": "1", "b": "mine"}


def test_a_failed_run_changes_nothing(tmp_path):
    write(tmp_path, {"a": "1"})
    with pytest.raises(RuntimeError), staged_output(tmp_path) as stage:
        (stage / "a").write_text("2")
        raise RuntimeError
    assert contents(tmp_path) == {"a": "1"}


def test_a_fault_between_two_moves_is_rolled_back(tmp_path, monkeypatch):
    write(tmp_path, {"a": "1", "b": "1"})
    replace = Path.replace

    def failing(source, target):
        if source.parent.name == "new" and source.name == "b":
            raise OSError(28, "No space left on device")
        return replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(InputError, match="No space left"):
        patch.setattr(Path, "replace", failing)
        write(tmp_path, {"a": "2", "b": "2"})
    assert contents(tmp_path) == {"a": "1", "b": "1"}
    write(tmp_path, {"a": "3", "b": "3"})
    assert contents(tmp_path) == {"a": "3", "b": "3"}


def test_two_runs_do_not_share_a_folder(tmp_path):
    with staged_output(tmp_path), pytest.raises(InputError, match="another run"):
        write(tmp_path, {"a": "1"})


def test_a_kill_between_any_two_moves_leaves_a_manifest_and_the_rest_is_completed(tmp_path, monkeypatch):
    old = {"manifest.json": "1", "tables/a": "1", "tables/stale": "1"}
    new = {"manifest.json": "2", "tables/a": "2", "tables/b": "2"}
    write(tmp_path / "out", old)
    replace, left = Path.replace, []

    def watched(source, target):
        replace(source, target)
        left.append(shutil.copytree(tmp_path / "out", tmp_path / f"killed{len(left)}"))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", watched)
        write(tmp_path / "out", new)
    found = []
    for folder in left:
        assert (folder / "manifest.json").is_file()
        finish_moves(folder)
        found.append({name: text for name, text in contents(folder).items() if not name.startswith(".")})
        write(folder, old)  # every file is still known to be ours
    assert found == [old] + [new] * 5
