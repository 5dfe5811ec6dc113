"""The viewer's files as `data:` addresses, for a page that has no server."""

import posixpath
import re
from base64 import b64encode
from pathlib import Path

from viva.workspace.files import read_text

_IMPORT = re.compile(r"""(\b(?:from|import)\s*\(?\s*)["'](\.\.?/[^"']+\.js)["']""")
_PICTURE = re.compile(r"""(?<=["'(])[\w./-]+\.svg(?=["')])""")
_STYLESHEET = re.compile(r'<link rel="stylesheet" href="([^"]+)"')


def specifier(name: str) -> str:
    """A `data:` module has no folder for a relative import to start from, so modules get bare names."""
    return f"viva/{name}"


def modules(folder: Path, entry: str) -> dict[str, str]:
    """The module `entry` and all that it imports, as an import map has them."""
    found: dict[str, str] = {}

    def add(name: str) -> str:
        def bare(match: re.Match[str]) -> str:
            return f'{match[1]}"{add(posixpath.normpath(posixpath.join(posixpath.dirname(name), match[2])))}"'

        if specifier(name) not in found:
            found[specifier(name)] = ""  # imports may go round in a circle
            found[specifier(name)] = _address("text/javascript", _IMPORT.sub(bare, _with_pictures(folder, name)))
        return specifier(name)

    add(entry)
    return found


def stylesheets(folder: Path) -> list[str]:
    """Those of the served page, in its order."""
    names = _STYLESHEET.findall(read_text(folder / "index.html"))
    return [_address("text/css", _with_pictures(folder, name)) for name in names]


def picture(path: Path) -> str:
    return _address("image/svg+xml", read_text(path))


def _with_pictures(folder: Path, name: str) -> str:
    return _PICTURE.sub(lambda match: picture(folder / match[0]), read_text(folder / name))


def _address(media_type: str, text: str) -> str:
    return f"data:{media_type};charset=utf-8;base64,{b64encode(text.encode()).decode()}"
