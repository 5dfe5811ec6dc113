"""Sets up `.venv` in a clone, with the pinned versions. It needs only Python 3.11+."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(module: str, arguments: "list[str]", extras: str = "") -> None:
    """Become `python -m MODULE` in the environment, after installing whatever it lacks."""
    install(extras)
    command = [str(PYTHON), "-m", module, *arguments]
    if os.name == "nt":  # it has no real exec
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def install(extras: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Viva needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    pins = ROOT / "constraints.txt"
    wanted = hashlib.sha256(pins.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / f"installed-{extras or 'viva'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing Viva into {VENV}. This happens once.", file=sys.stderr)
    target = f"{ROOT}[{extras}]" if extras else str(ROOT)
    commands = [
        [sys.executable, "-m", "venv", str(VENV)],
        [str(PYTHON), "-m", "pip", "install", "--quiet", "--constraint", str(pins), "--editable", target],
    ]
    for command in commands:
        if subprocess.call(command, stdout=sys.stderr):  # stdout is for the command's own JSON
            sys.exit("The installation failed, for the reason above. Mend that, and run this again.")
    stamp.write_text(wanted)


if __name__ == "__main__":
    install(",".join(sys.argv[1:]))
