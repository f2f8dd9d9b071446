"""Writing a file whole."""

import os
import stat
from pathlib import Path

import pytest

from hci_core import files


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_permissions_and_its_draft_is_no_more_open(tmp_path, monkeypatch, mode):
    (path := tmp_path / "model.json").write_text("old")
    path.chmod(mode)
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_mode))
    files.write_atomically(path, b"new")
    assert path.read_text() == "new" and stat.S_IMODE(path.stat().st_mode) == mode
    assert stat.S_ISREG(synced[0]) and not stat.S_IMODE(synced[0]) & ~mode


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "shared").mkdir()
    (link := tmp_path / "latest.json").symlink_to("shared/model.json")
    for content in (b"first", b"second"):
        files.write_atomically(link, content)
        assert link.is_symlink() and (tmp_path / "shared/model.json").read_bytes() == content


def test_the_folder_is_synced_once_the_file_is_in_place(tmp_path, monkeypatch):
    path, synced = tmp_path / "model.json", []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append((stat.S_ISDIR(os.fstat(fd).st_mode), path.exists())))
    files.write_atomically(path, b"new")
    assert synced == [(False, False), (True, True)]


@pytest.mark.parametrize(("refusals", "expected"), [(2, "new"), (3, "old")])
def test_a_reader_that_holds_the_file_as_on_windows_is_waited_for_but_not_for_ever(
    tmp_path, monkeypatch, refusals, expected
):
    (path := tmp_path / "model.json").write_text("old")
    held, replace = iter(range(refusals)), Path.replace

    def replace_unless_held(draft, target):
        if next(held, None) is not None:
            raise PermissionError(13, "Access is denied")
        replace(draft, target)

    monkeypatch.setattr(files, "_WAITS", (0, 0))
    monkeypatch.setattr(Path, "replace", replace_unless_held)
    if expected == "old":
        with pytest.raises(PermissionError, match=r"model\.json"):
            files.write_atomically(path, b"new")
    else:
        files.write_atomically(path, b"new")
    assert [found.read_text() for found in tmp_path.iterdir()] == [expected]
