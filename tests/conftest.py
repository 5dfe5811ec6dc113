import os
from pathlib import Path

import pytest

from viva.workspace.root import Workspace


@pytest.fixture(autouse=True)
def no_outside_world(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "VIVA_")) and name != "VIVA_DATA":
            monkeypatch.delenv(name)
    monkeypatch.setenv("VIVA_OFFLINE", "1")


@pytest.fixture
def workspace(tmp_path):
    root = tmp_path / "workspace"
    for name in ("papers", "queries", "ideas", "seeds"):
        (root / name).mkdir(parents=True)
    return Workspace.open(root)


@pytest.fixture(scope="session")
def shared_data():
    if "VIVA_DATA" not in os.environ:
        pytest.skip("VIVA_DATA does not name the evaluation data")
    return Path(os.environ["VIVA_DATA"]).resolve()


@pytest.fixture
def arxiv(monkeypatch):
    from support.arxiv_server import ArxivServer

    with ArxivServer() as server:
        monkeypatch.delenv("VIVA_OFFLINE")
        monkeypatch.setenv("VIVA_MIRROR", server.url)
        yield server
