"""The one way out to a scholarly service: paced, bounded, and honest about who is asking."""

import logging
import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TypeVar
from urllib.parse import urlencode, urljoin, urlsplit

import httpx2
from filelock import FileLock
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from viva.workspace.errors import VivaError
from viva.workspace.root import Workspace
from viva.workspace.settings import is_offline

logger = logging.getLogger(__name__)

Parsed = TypeVar("Parsed")

USER_AGENT = "viva-research/0.1 (a personal research library)"
ATTEMPTS = 4
LONGEST_WAIT = 60
REDIRECTS = 5
# Seconds of silence (arXiv stalls for about 15 when busy), and seconds for a whole reply, however it trickles.
SILENCE, DEADLINE = 30, 300
# arXiv's CDN throttles with 406.
_PASSING = {406, 408, 429, 500, 502, 503, 504}


class Unavailable(VivaError):
    """Viva could not look. That says nothing about whether the thing exists."""


class Transient(Exception):
    """A fault that may pass, so the request is worth making again."""

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


@dataclass(frozen=True)
class Service:
    name: str
    accept: str
    interval: float  # the least seconds between two requests, by the service's terms
    size_limit: int = 20_000_000


@dataclass(frozen=True)
class Client:
    workspace: Workspace
    service: Service
    sleep: float | None = None

    def get(
        self, url: str, parse: Callable[[bytes], Parsed], params: Mapping[str, str | int] | None = None
    ) -> Parsed | None:
        """The parsed reply, or None if the service has no such thing. `parse` raises Transient to ask again."""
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
            return retrying(self._attempt, f"{url}?{urlencode(params)}" if params else url, parse)
        except Transient as fault:
            when = f"in {fault.retry_after / 60:.0f} minutes" if fault.retry_after > LONGEST_WAIT else "later"
            raise Unavailable(f"{name} gave no usable answer: {fault}.", f"Try again {when}.") from fault

    @property
    def interval(self) -> float:
        return max(self.sleep or 0, 0 if _mirror() else self.service.interval)

    def _back_off(self, state: RetryCallState) -> float:
        return max(min(self.interval * 2.0**state.attempt_number, LONGEST_WAIT), _fault(state).retry_after)

    def _attempt(self, url: str, parse: Callable[[bytes], Parsed]) -> Parsed | None:
        try:
            with self._turn():
                body = self._fetch(url)
        except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, ValueError) as error:
            raise Unavailable(f"{url} is not an address that Viva can fetch ({error}).") from error
        except httpx2.HTTPError as error:
            raise Transient(str(error).rstrip(".") or type(error).__name__) from error
        return None if body is None else parse(body)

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

    def _fetch(self, url: str) -> bytes | None:
        headers = {"User-Agent": USER_AGENT, "Accept": self.service.accept}
        with httpx2.Client(headers=headers, timeout=SILENCE, trust_env=not _mirror()) as client:
            for _ in range(REDIRECTS + 1):
                with client.stream("GET", _routed(url)) as response:
                    if not response.has_redirect_location:
                        return self._body(response)
                    url = urljoin(url, response.headers["location"])
        raise Unavailable(f"{self.service.name} redirected more than {REDIRECTS} times.")

    def _body(self, response: httpx2.Response) -> bytes | None:
        status = f"HTTP {response.status_code} {response.reason_phrase}".strip()
        if response.status_code in (404, 410):
            return None
        if response.status_code in _PASSING:
            raise Transient(status, _retry_after(response.headers.get("retry-after", "")))
        if response.status_code != 200:
            raise Unavailable(f"{self.service.name} refused the request ({status}).")
        body, limit, deadline = bytearray(), self.service.size_limit, time.monotonic() + DEADLINE
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > limit:
                raise Unavailable(f"{self.service.name} sent more than the limit of {limit / 1e6:g} MB.")
            if time.monotonic() > deadline:
                raise Unavailable(f"{self.service.name} took more than {DEADLINE} seconds to answer.")
        return bytes(body)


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
