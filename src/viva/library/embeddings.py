"""Vectors for texts, from a small local model. They are slow to make, so each is made on demand and kept."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import cache

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from viva.workspace.files import sha256
from viva.workspace.root import Workspace
from viva.workspace.settings import is_offline

logger = logging.getLogger(__name__)

Matrix = NDArray[np.float32]

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_FILES = ("tokenizer.json", "onnx/model.onnx")
_WIDTH = 384
# What the model's card gives as its limit. Its tokenizer file says 128, which is half an abstract.
_TOKENS = 256
_BATCH = 8
_REPORT_EVERY = 200
_PROBE_SECONDS = 3


def vectors(workspace: Workspace, texts: list[str]) -> Matrix | None:
    """A unit vector for each text, or None if embeddings are turned off or the model can't be had."""
    if not workspace.settings.embeddings:
        return None
    # The tokenizer refuses lone surrogates.
    plain = [" ".join(text.split()).encode(errors="replace").decode() for text in texts]
    store = _Store(workspace)
    known = store.read(plain)
    if missing := sorted(set(plain) - known.keys(), key=lambda text: (len(text), text)):
        if (model := _model()) is None:
            return None
        for made in model.embed(missing):
            store.write(made)
            known |= made
    return np.array([known[text] for text in plain], np.float32).reshape(-1, _WIDTH)


def available(workspace: Workspace) -> bool:
    return workspace.settings.embeddings and _model() is not None


def cached_files() -> list[str] | None:
    """The model's files, if Hugging Face's cache has them. It sends no request."""
    from huggingface_hub import try_to_load_from_cache

    found = [try_to_load_from_cache(MODEL, name, revision=REVISION) for name in _FILES]
    paths = [path for path in found if isinstance(path, str)]
    return paths if len(paths) == len(_FILES) else None


def download() -> list[str]:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    # A download retries for a long time when the hub is out of reach. This one request fails at once.
    get_hf_file_metadata(hf_hub_url(MODEL, _FILES[0], revision=REVISION), timeout=_PROBE_SECONDS)
    logger.info("Downloading the embedding model %s (90 MB). This happens once.", MODEL)
    return [hf_hub_download(MODEL, name, revision=REVISION) for name in _FILES]


class _Model:
    def __init__(self, tokenizer: str, weights: str) -> None:
        import onnxruntime
        from tokenizers import Padding, Tokenizer, Truncation

        self._tokenizer = Tokenizer.from_file(tokenizer).compile()
        self._padding, self._truncation = Padding(), Truncation(_TOKENS)
        options = onnxruntime.SessionOptions()
        # Threads that spin while they wait take the cores from those that work, on a busy machine.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])

    def embed(self, texts: list[str]) -> Iterator[dict[str, Matrix]]:
        """Batch by batch. A batch is padded to its longest text, so give them in order of length."""
        for start in range(0, len(texts), _BATCH):
            if start % _REPORT_EVERY == 0 and len(texts) > _REPORT_EVERY / 2:
                logger.info("Embedding texts: %d of %d. Each is done only once.", start, len(texts))
            batch = texts[start : start + _BATCH]
            yield dict(zip(batch, self._mean_of_tokens(batch), strict=True))

    def _mean_of_tokens(self, texts: list[str]) -> Matrix:
        encodings = self._tokenizer.encode_batch(texts, padding=self._padding, truncation=self._truncation)
        ids = np.array([encoding.ids for encoding in encodings], np.int64)
        mask = np.array([encoding.attention_mask for encoding in encodings], np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        sums = (self._session.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1)
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), np.float32)


@cache
def _model() -> _Model | None:
    try:
        if files := cached_files() or (None if is_offline() else download()):
            return _Model(*files)
        cause = "it is not downloaded yet, and VIVA_OFFLINE is set"
    except Exception as error:  # the hub, onnxruntime and tokenizers share no narrower class
        cause = str(error).partition("\n")[0] or type(error).__name__
    logger.warning(
        "Using keywords alone, since the embedding model %s can't be had (%s). "
        "`embeddings: false` in viva.yaml stops Viva from trying.",
        MODEL,
        cause,
    )
    return None


class _Store:
    """Vectors by their text's hash. Damage costs only the time to make them again."""

    def __init__(self, workspace: Workspace) -> None:
        self._path = workspace.cache("vectors") / f"{REVISION[:12]}-{_TOKENS}.sqlite"

    def read(self, texts: list[str]) -> dict[str, Matrix]:
        by_hash = {sha256(text): text for text in texts}
        rows = self._run("SELECT hash, vector FROM vectors WHERE hash = ?", [(key,) for key in by_hash])
        whole = [(key, blob) for key, blob in rows if isinstance(blob, bytes) and len(blob) == 4 * _WIDTH]
        found = {by_hash[key]: np.frombuffer(blob, np.float32) for key, blob in whole}
        with np.errstate(all="ignore"):
            return {text: vector for text, vector in found.items() if abs(vector @ vector - 1) < 1e-3}

    def write(self, made: dict[str, Matrix]) -> None:
        self._run("REPLACE INTO vectors VALUES (?, ?)", [(sha256(text), row.tobytes()) for text, row in made.items()])

    def _run(self, statement: str, rows: list[tuple[str | bytes, ...]]) -> list[tuple[str, object]]:
        with FileLock(f"{self._path}.lock"):
            try:
                with closing(sqlite3.connect(self._path)) as db, db:
                    db.execute("PRAGMA synchronous = OFF")
                    db.execute("CREATE TABLE IF NOT EXISTS vectors (hash PRIMARY KEY, vector)")
                    db.execute("BEGIN")
                    return [found for row in rows for found in db.execute(statement, row)]
            except sqlite3.Error as error:
                logger.warning("The cache of vectors failed (%s), and was cleared.", error)
                self._path.unlink(missing_ok=True)
                return []
