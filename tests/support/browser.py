"""A real Chromium, and a real viewer for it to look at."""

import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

_SERVE = """
import signal, sys
from viva.web.server import serve
from viva.workspace.root import Workspace
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits an ignored SIGINT
root, run_id = sys.argv[1:]
serve(Workspace.open(root), port=0, open_browser=False, run_id=run_id or None, on_ready=print)
"""


@contextmanager
def viewer(root, run_id=""):
    """Serve a workspace from a process of its own, and yield the address. Ctrl-C must end it cleanly."""
    command = [sys.executable, "-u", "-c", _SERVE, str(root), run_id]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.send_signal(signal.SIGINT)
            _, errors = process.communicate(timeout=30)
    assert (process.returncode, errors) == (0, "")


@contextmanager
def chromium():
    path = shutil.which("chromium")
    if path is None:
        pytest.skip("there is no `chromium` on PATH")
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@contextmanager
def watched_page(browser, **options):
    """Yield a page, and the list that gathers its console errors and uncaught exceptions."""
    with browser.new_context(**options) as context:
        page, errors = context.new_page(), []
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        yield page, errors
