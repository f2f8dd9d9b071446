import socket

import pytest

from hci_core.errors import InputError
from hci_core.projects import launch, servers, store


def test_a_port_that_is_taken_is_refused_in_words():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="Choose another"):
        launch.serve(taken.getsockname()[1])


def test_another_server_on_the_data_folder_is_mentioned_for_as_long_as_it_runs(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv(store.HOME_VARIABLE, str(tmp_path / "new"))
    monkeypatch.setattr(launch, "_become", lambda command: 0)
    with servers.serving(store.home(), "http://127.0.0.1:8502"):
        launch.serve()
    assert "already running on this data folder, at http://127.0.0.1:8502" in capsys.readouterr().err
    launch.serve()
    assert not capsys.readouterr().err
