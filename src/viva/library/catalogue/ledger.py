"""What `viva.yaml` lists for the catalogue, and how much of it the index holds."""

from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from viva.workspace.root import Workspace
from viva.workspace.settings import Settings, read_settings

MISSING = "missing"


class Listing(NamedTuple):
    files: dict[str, str]  # each with its stamp
    categories: list[str]


@dataclass
class HeldFile:
    stamp: str = ""  # empty until all of it has been read
    fault: str = ""


@dataclass
class Progress:
    """How far a category has been synced."""

    start: str | None = None  # the earliest date asked for; none for everything
    since: str | None = None  # where the open harvest began, or the next one will
    token: str | None = None  # the open harvest's next page
    began: str = ""  # the day before the open harvest began
    latest: str = ""  # the last change that it has seen


@dataclass
class Ledger:
    files: dict[str, HeldFile] = field(default_factory=dict)
    categories: dict[str, Progress] = field(default_factory=dict)
    # Origins with a record that stands in for another origin's. When one goes, the others are read again.
    hiding: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, data: dict[str, Any]) -> Self:
        files = {name: HeldFile(**held) for name, held in data.get("files", {}).items()}
        categories = {name: Progress(**progress) for name, progress in data.get("categories", {}).items()}
        return cls(files, categories, data.get("hiding", []))

    def dump(self) -> dict[str, Any]:
        return asdict(self)

    def is_level(self, listing: Listing) -> bool:
        return not self.unread(listing) and self.files.keys() <= listing.files.keys()

    def unread(self, listing: Listing) -> list[str]:
        """The listed files that are new or changed. One that has gone can't be read, so what is held of it stays."""
        stamps = {name: self.files.get(name, HeldFile()).stamp for name in listing.files}
        return [name for name, stamp in listing.files.items() if stamp not in (stamps[name], MISSING)]

    def gone(self, listing: Listing) -> list[str]:
        return [name for name, stamp in listing.files.items() if stamp == MISSING and name in self.files]

    def faults(self, listing: Listing) -> list[str]:
        faults = [held.fault for held in self.files.values() if held.fault]
        for name in listing.files:
            if not self.files.get(name, HeldFile()).stamp:
                faults.append(f"{name} is missing. Restore it, or take it out of `catalogue` in viva.yaml.")
        if unsynced := [name for name in listing.categories if name not in self.categories]:
            faults.append(f"It holds nothing of {', '.join(unsynced)}. Run `viva catalogue sync`.")
        return faults


def listed(workspace: Workspace) -> Listing:
    """From `viva.yaml` as it is now: older settings, such as a resumed run's, would undo a later import."""
    path = workspace.root / "viva.yaml"
    settings = _settings(path, stamp(path))
    return Listing({name: stamp(located(workspace, name)) for name in settings.catalogue}, settings.catalogue_sets)


def located(workspace: Workspace, name: str) -> Path:
    return workspace.root / Path(name).expanduser()


def stamp(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return MISSING
    return f"{status.st_mtime_ns} {status.st_size}"


@lru_cache(maxsize=4)
def _settings(path: Path, _stamp: str) -> Settings:
    return read_settings(path)
