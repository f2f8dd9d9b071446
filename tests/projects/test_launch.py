import socket

import pytest

from hci_core.errors import InputError
from hci_core.projects import launch


def test_a_port_that_is_taken_is_refused_in_words():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="Choose another"):
        launch.serve(taken.getsockname()[1])
