"""Writing an idea's handout to a file, as Markdown or as a page that needs nothing else."""

import re
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt
from pydantic import BaseModel

from viva.evidence.audit.findings import Issue, Severity
from viva.web.handout import DOUBTFUL, FAILED, INFERRED, UNCHECKED, Handout
from viva.workspace.assets import ASSETS
from viva.workspace.errors import BadInput
from viva.workspace.files import read_text, sha256, write_atomic
from viva.workspace.ideas import find_idea
from viva.workspace.root import Workspace

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<header>
{opening}</header>
<main>
{sections}</main>
</body>
</html>
"""
_CLASSES = {FAILED: "failed", UNCHECKED: "unchecked", DOUBTFUL: "unchecked", INFERRED: "inferred"}


class Exported(BaseModel):
    path: Path
    errors: int
    findings: list[Issue]


def export_idea(workspace: Workspace, name: str, out: Path) -> Exported:
    stored = find_idea(workspace, name)
    out = out.resolve()
    if out.exists() and not _is_as_written(out):
        raise BadInput(
            f"{out} was not written by `viva export idea`, or has been edited since.", "Choose another path."
        )
    handout = Handout(workspace, stored)
    text = handout.markdown() if out.suffix.lower() == ".md" else _html(stored.title, handout.markdown())
    write_atomic(out, text.encode() + _seal(text.encode()))
    errors = sum(issue.severity is Severity.ERROR for issue in handout.issues)
    return Exported(path=out, errors=errors, findings=handout.issues)


def _html(title: str, markdown: str) -> str:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    html = parser.disable(["link", "image", "autolink", "reference"]).render(markdown)
    for label, name in _CLASSES.items():
        html = re.sub(rf"<(strong|em)>(?={label})", rf'<\1 class="{name}">', html)
    opening, cut, rest = html.partition("<h2>")
    style = read_text(ASSETS / "webui" / "handout.css")
    return _PAGE.format(title=escape(title), style=style, opening=opening, sections=cut + rest)


def _seal(content: bytes) -> bytes:
    return (
        f"\n<!-- Written by `viva export idea`, which replaces it unless edited. {sha256(content)[:16]} -->\n".encode()
    )


def _is_as_written(path: Path) -> bool:
    content = path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else b""
    return content.endswith(_seal(content.rpartition(b"\n<!--")[0]))
