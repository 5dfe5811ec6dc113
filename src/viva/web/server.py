"""Serving the viewer on a port."""

import errno
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlencode

import uvicorn
from starlette.applications import Starlette

from viva.engine.log import run_folder
from viva.web.app import create_app
from viva.web.guard import Guard
from viva.workspace.errors import BadInput, VivaError
from viva.workspace.root import Workspace


def serve(
    workspace: Workspace,
    host: str = "127.0.0.1",
    port: int = 8765,
    open_browser: bool = True,
    run_id: str | None = None,
    *,
    with_token: bool = False,
    on_ready: Callable[[str], None],
) -> None:
    """Serve until Ctrl-C. Once the port is bound, `on_ready` gets the address of the run list, or of `run_id`."""
    guard = Guard.of(host, with_token)
    values = {"run": run_id and run_folder(workspace, run_id).name, "token": guard.token}
    query = urlencode({name: value for name, value in values.items() if value})
    config = uvicorn.Config(
        create_app(workspace, guard), log_config=None, log_level="warning", lifespan="off", ws="none"
    )
    with _listen(host, port) as listener, suppress(KeyboardInterrupt):
        name = f"[{guard.name}]" if ":" in guard.name else guard.name
        url = f"http://{name}:{listener.getsockname()[1]}/{query and '?'}{query}"
        on_ready(url)
        if open_browser:
            # A terminal browser doesn't return until it is closed, and would wait for a server that never starts.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        _Server(config).run([listener])


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Uvicorn waits for every answer to end, and an open run's stream never would."""
        assert isinstance(self.config.app, Starlette)
        self.config.app.state.stopping.set()
        await super().shutdown(sockets)


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise BadInput(f"{port} is not a port.", "Give one from 1 to 65535, or 0 for any that is free.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = "is already in use" if error.errno == errno.EADDRINUSE else f"can't be opened ({error.strerror})"
        hint = "Choose another with --port; 0 picks one that is free."
        raise VivaError(f"Port {port} on {host} {cause}.", hint) from error
