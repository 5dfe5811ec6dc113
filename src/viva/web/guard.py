"""Keeps a workspace from other machines, and from other sites open in the user's browser."""

import ipaddress
import re
import secrets
import socket
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlencode

from starlette.middleware.base import RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from viva.workspace.errors import BadInput

_POLICY = [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # the browser itself then refuses to turn a string into markup
]
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",  # logs grow, and an upgrade changes the modules under the same names
}


@dataclass(frozen=True)
class Guard:
    name: str = "127.0.0.1"  # by which a browser reaches the server
    token: str | None = None

    @classmethod
    def of(cls, host: str, with_token: bool = False) -> Self:
        if not host:
            raise BadInput("The host is empty.", "Give an address, such as 127.0.0.1.")
        address = _address(host)
        name = socket.gethostname() if address and address.is_unspecified else host
        return cls(name.lower(), secrets.token_urlsafe(32) if with_token or not _is_loopback(host) else None)

    async def __call__(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        response = self._refusal(request) or self._login(request) or await call_next(request)
        response.headers.update(_HEADERS)
        return response

    def _refusal(self, request: Request) -> Response | None:
        host, only_reads = request.headers.get("host", ""), request.method in ("GET", "HEAD")
        own_origin = f"http://{host}"
        if not self._answers_to(re.sub(r":\d+$", "", host).strip("[]").lower()):
            return PlainTextResponse("Viva answers only at the address that `viva serve` printed.", 403)
        if request.headers.get("origin", own_origin if only_reads else None) != own_origin:
            return PlainTextResponse("Viva answers only its own pages.", 403)
        # A form on another site can send any body, but not under this type.
        if not only_reads and request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
            return PlainTextResponse("Viva takes only application/json.", 415)
        return None

    def _answers_to(self, name: str) -> bool:
        return _is_loopback(name) or (self.token is not None and (name == self.name or _address(name) is not None))

    def _login(self, request: Request) -> Response | None:
        """Move the token from the address, which gets copied and shown, to a cookie."""
        if self.token is None:
            return None
        # Cookies know no ports, and two viewers on one machine would overwrite each other's.
        cookie = "viva-token-" + "".join(re.findall(r":(\d+)$", request.headers["host"]))
        if request.scope["path"] == "/" and _matches(request.query_params.get("token", ""), self.token):
            rest = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "token"])
            response = RedirectResponse(f"/?{rest}" if rest else "/", 303)
            response.set_cookie(cookie, self.token, httponly=True, samesite="strict")
            return response
        if _matches(request.cookies.get(cookie, ""), self.token):
            return None
        return PlainTextResponse("This viewer needs its token. Paste the whole address that `viva serve` printed.", 403)


def _matches(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(), token.encode())


def _is_loopback(host: str) -> bool:
    """No name but `localhost` counts, since anyone can point a name of their own at this machine."""
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
