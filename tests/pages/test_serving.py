import asyncio
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from pages.common import shell


def test_an_unknown_origin_is_refused_without_asking_the_internet_for_this_servers_address(monkeypatch):
    asked = []
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda url, timeout: asked.append(url))
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: "127.0.0.1")
    monkeypatch.setattr(net_util, "get_external_ip", net_util.get_external_ip)  # Put back afterwards.

    async def is_allowed():
        async with shell.lifespan(None):
            return is_url_from_allowed_origins("https://lens.example.org")

    assert not is_url_from_allowed_origins("https://lens.example.org") and asked
    asked.clear()
    with ThreadPoolExecutor() as thread:  # Playwright's loop may be running in this one.
        assert not thread.submit(asyncio.run, is_allowed()).result()
    assert not asked


def test_the_server_holds_torch_to_one_thread():
    script = """
import asyncio, app
async def start():
    async with app.shell.lifespan(None):
        import torch
        print(torch.get_num_threads())
asyncio.run(start())
"""
    unset = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=unset, cwd=Path(__file__).parents[2])
    assert int(printed) == 1
