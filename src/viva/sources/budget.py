"""A service's daily budget, as its replies report it."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from viva.workspace.files import write_atomic

_DAY = 86_400


@dataclass(frozen=True)
class Budget:
    path: Path  # holds the time of the reset, so that later runs stop too
    cost: int  # of one request, in credits

    @property
    def is_spent(self) -> bool:
        if not self.cost or not self.path.exists():
            return False
        reset = self.path.read_bytes()
        return reset.isdigit() and 0 < int(reset) - time.time() <= _DAY

    def note(self, headers: Mapping[str, str], long_wait: float) -> None:
        """Stop until the reset if too few credits are left, or if the service has asked for a long wait."""
        left, reset = headers.get("x-ratelimit-remaining", ""), headers.get("x-ratelimit-reset", "")
        if self.cost and (long_wait or (left.isdecimal() and int(left) < self.cost)):
            wait = long_wait or (int(reset) if reset.isdecimal() else _DAY - time.time() % _DAY)
            write_atomic(self.path, str(int(time.time() + min(wait, _DAY))))
