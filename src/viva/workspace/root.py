"""A workspace: one folder of plain files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from viva.workspace.errors import BadInput
from viva.workspace.files import write_atomic
from viva.workspace.settings import Settings, read_settings


@dataclass(frozen=True)
class Workspace:
    root: Path
    settings: Settings

    @classmethod
    def open(cls, folder: Path | str) -> Self:
        root = Path(folder).expanduser().resolve()
        if not _is_workspace(root):
            raise BadInput(f"{root} is not a Viva workspace.", "Make one with `viva init DIR`, or name one with -C.")
        return cls(root, read_settings(root / "viva.yaml"))

    @classmethod
    def around(cls, folder: Path) -> Self:
        """Open the workspace that `folder` lies in."""
        return cls.open(next((parent for parent in (folder, *folder.parents) if _is_workspace(parent)), folder))

    @property
    def papers(self) -> Path:
        return self.root / "papers"

    @property
    def queries(self) -> Path:
        return self.root / "queries"

    @property
    def ideas(self) -> Path:
        return self.root / "ideas"

    @property
    def seeds(self) -> Path:
        return self.root / "seeds"

    @property
    def runs(self) -> Path:
        return self.root / "runs"

    def cache(self, name: str) -> Path:
        """A folder under `.viva/`, for what can be rebuilt or downloaded again."""
        return unshared(self.root / ".viva", name)

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()


def unshared(folder: Path, *inside: str) -> Path:
    """Make a folder that git ignores, whatever the workspace's own `.gitignore` says."""
    if not (folder / ".gitignore").exists():
        write_atomic(folder / ".gitignore", "*\n")
    path = folder.joinpath(*inside)
    path.mkdir(parents=True, exist_ok=True)
    return path


def _is_workspace(folder: Path) -> bool:
    parts = [name for name in ("papers", "queries", "ideas", "seeds") if (folder / name).is_dir()]
    return (folder / "viva.yaml").is_file() or len(parts) >= 2
