"""Keeps a workspace from other machines, and from other sites open in the user's browser."""

import ipaddress
import re

from starlette.middleware.base import RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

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


def is_loopback(host: str) -> bool:
    """No name but `localhost` counts, since anyone can point a name of their own at this machine."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


async def guard(request: Request, call_next: RequestResponseEndpoint) -> Response:
    if _is_local(request):
        response = await call_next(request)
    else:
        response = PlainTextResponse("Viva answers only its own pages, at a loopback address.", 403)
    response.headers.update(_HEADERS)
    return response


def _is_local(request: Request) -> bool:
    host = request.headers.get("host", "")
    own_origin = f"http://{host}"
    name = re.sub(r":\d+$", "", host).strip("[]")
    return is_loopback(name) and request.headers.get("origin", own_origin) == own_origin
