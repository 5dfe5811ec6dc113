"""A run as one HTML file, which replays from disk and can send no request."""

import hashlib
import json
from base64 import b64encode
from html import escape
from pathlib import Path
from urllib.parse import quote

from viva.engine.log import RunLog
from viva.web import inlining
from viva.web.agent_log import agent_log
from viva.web.replay import replay
from viva.workflows.bundle import Cleaner
from viva.workspace.assets import ASSETS
from viva.workspace.errors import BadInput
from viva.workspace.files import write_atomic
from viva.workspace.root import Workspace

_ENTRY = "exported.js"
_POLICY = (
    "default-src 'none'; script-src data: 'sha256-{import_map}'; style-src data:; img-src data:; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
)
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="{icon}">
{stylesheets}
<script type="application/json" id="carried">{carried}</script>
<script type="importmap">{import_map}</script>
<script type="module" src="data:text/javascript,import'{entry}'"></script>
</head>
<body data-run="{run}">
<noscript>This replay needs JavaScript.</noscript>
</body>
</html>
"""


def export_html(workspace: Workspace, log: RunLog, out: Path, force: bool) -> Path:
    if out.is_dir() or (out.exists() and not force):
        raise BadInput(f"{out} exists.", "Name a new file, or replace an old one with --force.")
    write_atomic(out, _page(log, Cleaner(workspace)))
    return out.resolve()


def _page(log: RunLog, clean: Cleaner) -> str:
    webui = ASSETS / "webui"
    path = "api/runs/" + quote(log.id, safe="!*'()")  # as encodeURIComponent spells it
    answers = {path: replay(log), f"{path}/log": agent_log(log, with_prompts=False)}
    import_map = _script_text({"imports": inlining.modules(webui, _ENTRY)})
    return _PAGE.format(
        policy=_POLICY.format(import_map=b64encode(hashlib.sha256(import_map.encode()).digest()).decode()),
        title=escape(clean(log.started.title)),
        icon=inlining.picture(webui / "icon.svg"),
        stylesheets="\n".join(f'<link rel="stylesheet" href="{sheet}">' for sheet in inlining.stylesheets(webui)),
        carried=_script_text({path: clean(answer.model_dump(mode="json")) for path, answer in answers.items()}),
        import_map=import_map,
        entry=inlining.specifier(_ENTRY),
        run=escape(log.id),
    )


def _script_text(value: object) -> str:
    """With no `<`, nothing can end the element, or open a comment that hides its end."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
