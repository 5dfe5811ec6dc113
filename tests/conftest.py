import json
import os
import shutil
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import pytest

from support.arxiv_server import ArxivServer
from viva import cli
from viva.library import embeddings
from viva.workspace.root import Workspace

# huggingface_hub reads this once, when it is imported, and that happens only inside a test.
os.environ["HF_HUB_OFFLINE"] = "1"


@pytest.fixture(autouse=True)
def no_outside_world(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "VIVA_")) and name not in ("VIVA_DATA", "VIVA_TEST_INSTALL"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("VIVA_OFFLINE", "1")


@pytest.fixture(autouse=True)
def model_only_on_request(request, monkeypatch, tmp_path):
    """A test sees an empty model cache, and so runs on keywords, unless it asks for `embedding_model`."""
    if "embedding_model" not in request.fixturenames:
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "no-models"))
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "no-models"))
    embeddings._model.cache_clear()


@pytest.fixture
def embedding_model():
    if not embeddings.cached_files():
        pytest.skip(f"{embeddings.MODEL} is not downloaded")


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
    with ArxivServer() as server:
        monkeypatch.delenv("VIVA_OFFLINE")
        monkeypatch.setenv("VIVA_MIRROR", server.url)
        yield server


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def __getitem__(self, key):
        return self.json[key]


@pytest.fixture
def viva(workspace, capsys):
    """Runs the command line in the test's workspace, with `--json` unless told otherwise."""

    def run(*arguments, as_json=True):
        capsys.readouterr()
        code = cli.run(["-C", str(workspace.root), *map(str, arguments), *(["--json"] if as_json else [])])
        return Result(code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def _lab():
    """It imports every workflow, which tests of the lower layers don't need."""
    return import_module("support.lab")


@pytest.fixture
def library(workspace, tmp_path, _lab):
    """The workspace, with three fictional papers."""
    _lab.add_papers(workspace, tmp_path)
    return workspace


@pytest.fixture(scope="session")
def _digested_once(tmp_path_factory, _lab):
    return _lab.digested_workspace(tmp_path_factory.mktemp("digested"))


@pytest.fixture
def digested(workspace, _digested_once, arxiv, _lab):
    """The workspace, with the three papers digested and one related work on a loopback arXiv."""
    shutil.copytree(_digested_once.papers, workspace.papers, dirs_exist_ok=True)
    arxiv.add(_lab.PRIOR_ID, _lab.PRIOR_TITLE, _lab.PRIOR_ABSTRACT)
    return workspace
