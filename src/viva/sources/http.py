"""The one way out to a scholarly service: paced, bounded, and honest about who is asking."""

import json
import logging
import os
import re
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from typing import TypeVar
from urllib.parse import urlencode, urljoin, urlsplit

import httpx2
from filelock import FileLock
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from viva.sources.budget import Budget
from viva.sources.cache import ReplyCache
from viva.workspace.errors import VivaError
from viva.workspace.root import Workspace
from viva.workspace.settings import is_offline

logger = logging.getLogger(__name__)

Parsed = TypeVar("Parsed")
Params = Mapping[str, str | int]

USER_AGENT = "viva-research/0.1 (a personal research library)"
ATTEMPTS = 4
LONGEST_WAIT = 60
REDIRECTS = 5
# Seconds of silence (arXiv stalls for about 15 when busy), and seconds for a whole reply, however it trickles.
SILENCE, DEADLINE = 30, 300
# arXiv's CDN throttles with 406.
_BUSY = {406, 429, 503}
_PASSING = _BUSY | {408, 500, 502, 504}


class Unavailable(VivaError):
    """Viva could not look. That says nothing about whether the thing exists."""


class Busy(Unavailable):
    """The service throttles or can't be reached, so other requests to it would fail too."""


class Spent(Unavailable):
    """The day's budget is used up. Requests that cost nothing still work."""


class Refused(Unavailable):
    """The service said no, with a status that asking again won't change."""

    def __init__(self, service: str, status: int, reason: str) -> None:
        super().__init__(f"{service} refused the request ({reason}).")
        self.status = status


class Transient(Exception):
    """A fault that may pass, so the request is worth making again."""

    def __init__(self, cause: str, retry_after: float = 0, busy: bool = False) -> None:
        super().__init__(cause)
        self.retry_after = retry_after
        self.busy = busy


@dataclass(frozen=True)
class Service:
    name: str  # services of one name share one pace
    accept: str
    interval: float  # the least seconds between two requests, by the service's terms
    size_limit: int = 20_000_000
    lifetime: float = 0  # the seconds for which a good reply is used again
    busy_notice: bytes | None = None  # how a reply starts that means "slow down", whatever its status
    json_only: bool = False  # a reply of any other type is someone else's, such as a bot challenge
    absence: bytes = b""  # a pattern for the body of the service's own 404; any other 404 is someone else's
    credits: int = 0  # what a request takes from the service's daily budget


@dataclass(frozen=True)
class Client:
    workspace: Workspace
    service: Service
    sleep: float | None = None
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    def get(self, url: str, parse: Callable[[bytes], Parsed], params: Params | None = None) -> Parsed | None:
        """The parsed reply, or None if the service has no such thing. `parse` raises Transient to ask again."""
        return self._ask(_with_query(url, params), None, parse)

    def listing(self, url: str, parse: Callable[[bytes], Parsed], params: Params) -> Parsed:
        """Like `get`, for a search. That answers even when nothing matches, so a 404 is a fault."""
        found = self.get(url, parse, params)
        if found is None:
            raise Busy(f"{self.service.name}'s search was not found at its address (HTTP 404).", "Try again later.")
        return found

    def post(
        self, url: str, body: object, parse: Callable[[bytes], Parsed], params: Params | None = None
    ) -> Parsed | None:
        """Like `get`, with a JSON body. Only for questions, since it may be sent twice or answered from the cache."""
        return self._ask(_with_query(url, params), json.dumps(body), parse)

    @property
    def interval(self) -> float:
        return max(self.sleep or 0, 0 if _mirror() else self.service.interval)

    @property
    def _budget(self) -> Budget:
        # A key has a budget of its own.
        name = f"{self.service.name}.{'keyed' if self.headers else 'keyless'}.spent"
        return Budget(self.workspace.cache("pacing") / name, self.service.credits)

    def _check_budget(self) -> None:
        if self._budget.is_spent:
            raise Spent(f"{self.service.name}'s budget for today is spent.", "Try again after midnight UTC.")

    def _back_off(self, state: RetryCallState) -> float:
        return max(min(self.interval * 2.0**state.attempt_number, LONGEST_WAIT), _fault(state).retry_after)

    def _ask(self, url: str, sent: str | None, parse: Callable[[bytes], Parsed]) -> Parsed | None:
        name = self.service.name
        if is_offline():
            raise Unavailable(f"{name} was not asked, since VIVA_OFFLINE is set.", "Unset it to go online.")
        retrying = Retrying(
            retry=retry_if_exception(lambda fault: isinstance(fault, Transient) and fault.retry_after <= LONGEST_WAIT),
            stop=stop_after_attempt(ATTEMPTS),
            wait=self._back_off,
            before_sleep=lambda state: logger.info("%s: %s. Asking again.", name, _fault(state)),
            reraise=True,
        )
        try:
            return retrying(self._attempt, url, sent, parse)
        except Transient as fault:
            when = f"in {fault.retry_after / 60:.0f} minutes" if fault.retry_after > LONGEST_WAIT else "later"
            kind = Busy if fault.busy else Unavailable
            raise kind(f"{name} gave no usable answer: {fault}.", f"Try again {when}.") from fault

    def _attempt(self, url: str, sent: str | None, parse: Callable[[bytes], Parsed]) -> Parsed | None:
        replies = ReplyCache(self.workspace, self.service.lifetime)
        request = json.dumps([_mirror(), url, sent, self.service.accept])
        if (kept := replies.read(request)) is not None:
            with suppress(Transient):
                return parse(kept)
        self._check_budget()
        try:
            with self._turn():
                body = self._fetch(url, sent)
        except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, ValueError) as error:
            raise Unavailable(f"{url} is not an address that Viva can fetch ({error}).") from error
        except httpx2.HTTPError as error:
            unreachable = isinstance(error, httpx2.TimeoutException | httpx2.ConnectError)
            raise Transient(str(error).rstrip(".") or type(error).__name__, busy=unreachable) from error
        if body is None:
            return None
        parsed = parse(body)
        replies.write(request, body)
        return parsed

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """One request at a time to a service, with a pause between, over all of the workspace's processes."""
        last = self.workspace.cache("pacing") / self.service.name
        with FileLock(f"{last}.lock"):
            if last.exists():
                # Never more than one interval, in case the clock was set back.
                time.sleep(min(self.interval, max(0, last.stat().st_mtime + self.interval - time.time())))
            try:
                yield
            finally:
                last.touch()

    def _fetch(self, url: str, sent: str | None) -> bytes | None:
        headers, origin = {"User-Agent": USER_AGENT, "Accept": self.service.accept}, urlsplit(url)[:2]
        with httpx2.Client(headers=headers, timeout=SILENCE, verify=_trusted(), trust_env=not _mirror()) as client:
            for _ in range(REDIRECTS + 1):
                # The extra headers may hold a key, which is for this host alone.
                extra = dict(self.headers) if urlsplit(url)[:2] == origin else {}
                extra |= {"Content-Type": "application/json"} if sent else {}
                with client.stream("POST" if sent else "GET", _routed(url), headers=extra, content=sent) as response:
                    if not response.has_redirect_location:
                        return self._answer(response)
                    url = urljoin(url, response.headers["location"])
                    sent = None if response.status_code == 303 else sent
        raise Unavailable(f"{self.service.name} redirected more than {REDIRECTS} times.")

    def _answer(self, response: httpx2.Response) -> bytes | None:
        code, wait = response.status_code, _retry_after(response.headers.get("retry-after", ""))
        status = f"HTTP {code} {response.reason_phrase}".strip()
        body = self._body(response) if code in (200, 404, 410) else next(response.iter_bytes(), b"")
        self._budget.note(response.headers, long_wait=wait if code == 429 and wait > LONGEST_WAIT else 0)
        if code == 429:
            self._check_budget()
        if self.service.busy_notice and body[:100].strip().startswith(self.service.busy_notice):
            raise Transient(f"{self.service.busy_notice.decode()} ({status})", wait, busy=True)
        if code in (404, 410):
            if not re.search(self.service.absence, body):
                raise self._blocked(status)
            return None
        if code in _PASSING:
            raise Transient(status, wait, busy=code in _BUSY)
        if code != 200:
            raise Refused(self.service.name, code, status)
        if self.service.json_only and not _is_json(response.headers.get("content-type", "json"), body):
            raise self._blocked(status)
        return body

    def _blocked(self, status: str) -> Busy:
        """Not asked again: a challenge is not Viva's to get round."""
        message = f"{self.service.name} sent something other than its answer, perhaps a bot challenge ({status})."
        return Busy(message, "Try again later, or from another network.")

    def _body(self, response: httpx2.Response) -> bytes:
        body, limit, deadline = bytearray(), self.service.size_limit, time.monotonic() + DEADLINE
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > limit:
                raise Unavailable(f"{self.service.name} sent more than the limit of {limit / 1e6:g} MB.")
            if time.monotonic() > deadline:
                raise Unavailable(f"{self.service.name} took more than {DEADLINE} seconds to answer.")
        return bytes(body)


def key_header(variable: str, header: str, scheme: str = "") -> dict[str, str]:
    """The header that carries an optional key from the environment."""
    key = os.environ.get(variable, "").strip()
    # The HTTP client would quote such a value in its error.
    if not re.fullmatch(r"[!-~]*", key):
        raise Unavailable(f"{variable} holds characters that no key has.", "Mend it or unset it.")
    return {header: f"{scheme} {key}".strip()} if key else {}


@cache
def _trusted() -> ssl.SSLContext:
    """Loading the certificates takes longer than many a request."""
    return httpx2.create_ssl_context()


def _is_json(content_type: str, body: bytes) -> bool:
    return "json" in content_type.lower() and not body.lstrip().startswith(b"<")


def _with_query(url: str, params: Params | None) -> str:
    return f"{url}?{urlencode(params)}" if params else url


def _mirror() -> str:
    return os.environ.get("VIVA_MIRROR", "").rstrip("/")


def _routed(url: str) -> str:
    mirror, parts = _mirror(), urlsplit(url)
    if parts.scheme not in ("http", "https"):
        raise ValueError("it is neither http nor https")
    if not mirror or url.startswith(f"{mirror}/"):
        return url
    return f"{mirror}/{parts.netloc}{parts.path}" + (f"?{parts.query}" if parts.query else "")


def _fault(state: RetryCallState) -> Transient:
    fault = state.outcome.exception() if state.outcome else None
    assert isinstance(fault, Transient)
    return fault


def _retry_after(header: str) -> float:
    """The header holds seconds or a date."""
    try:
        if header.isdecimal():
            return float(header)
        return max(0, (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return 0
