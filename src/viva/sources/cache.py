"""Services' good replies under `.viva/`, each kept for its service's lifetime."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from viva.workspace.files import sha256, write_atomic
from viva.workspace.root import Workspace

# Replies are spread over 16 folders by their hash, so that a write has to weigh only one of them.
_FOLDERS = 16


@dataclass(frozen=True)
class ReplyCache:
    workspace: Workspace
    lifetime: float  # in seconds; with 0 nothing is kept
    size_limit: int = 64_000_000

    def read(self, request: str) -> bytes | None:
        if self.lifetime:
            with suppress(FileNotFoundError):
                path = self._path(request)
                if abs(time.time() - path.stat().st_mtime) < self.lifetime:
                    return path.read_bytes()
        return None

    def write(self, request: str, reply: bytes) -> None:
        if self.lifetime:
            path = self._path(request)
            write_atomic(path, reply)
            # Another process may be clearing the same folder.
            with suppress(FileNotFoundError):
                _drop_oldest(path.parent, self.size_limit // _FOLDERS)

    def _path(self, request: str) -> Path:
        name = sha256(request)
        return self.workspace.cache("replies") / name[0] / name


def _drop_oldest(folder: Path, room: int) -> None:
    with os.scandir(folder) as entries:
        files = [entry for entry in entries if not entry.name.startswith(".")]
    for file in sorted(files, key=lambda file: -file.stat().st_mtime_ns):
        room -= file.stat().st_size
        if room < 0:
            Path(file).unlink()
