import subprocess
import sys
import time
from dataclasses import replace
from itertools import pairwise

import pytest

from viva.sources.cache import ReplyCache
from viva.sources.http import ATTEMPTS, Client, Refused, Service, Transient, Unavailable

URL, PATH = "https://lab.example/a", "/lab.example/a"


@pytest.fixture
def client(workspace):
    return Client(workspace, Service("Lab", "text/plain", interval=3, size_limit=100))


def test_offline_sends_nothing_even_to_a_mirror(client, arxiv, monkeypatch):
    monkeypatch.setenv("VIVA_OFFLINE", "1")
    with pytest.raises(Unavailable):
        client.get(URL, bytes)
    assert arxiv.requests == []


def test_a_passing_fault_is_retried_under_an_honest_name(client, arxiv):
    arxiv.serve(PATH, "tea")
    arxiv.fail(406)
    arxiv.fail(200, "te", headers={"Content-Length": 50})
    assert client.get(URL, bytes) == b"tea"
    assert arxiv.requests[-1].headers["User-Agent"].startswith("viva-research/")
    assert arxiv.requests[-1].headers["Accept"] == "text/plain"


@pytest.mark.parametrize(
    ("status", "wait", "requests"),
    [(503, "", ATTEMPTS), (403, "", 1), (429, "7200", 1), (429, "Fri, 01 Jan 2100 00:00:00 GMT", 1)],
)
def test_it_gives_up_when_asking_again_is_useless(client, arxiv, status, wait, requests):
    arxiv.fail(status, times=9, headers={"Retry-After": wait})
    with pytest.raises(Unavailable, match=str(status)):
        client.get(URL, bytes)
    assert len(arxiv.requests) == requests


def test_absent_is_not_a_fault(client, arxiv):
    assert client.get(URL, bytes) is None


def test_a_redirect_stays_on_the_mirror(client, arxiv):
    arxiv.serve(PATH, "", 302, {"Location": "https://other.example/b"})
    arxiv.serve("/other.example/b", "", 301, {"Location": "/c"})
    arxiv.serve("/other.example/c", "tea")
    assert client.get(URL, bytes) == b"tea"


def test_an_oversized_reply_is_refused(client, arxiv):
    arxiv.serve(PATH, "x" * 101)
    with pytest.raises(Unavailable, match="limit"):
        client.get(URL, bytes)


def test_only_a_mirror_allows_a_shorter_pause(client, monkeypatch):
    hasty = Client(client.workspace, client.service, sleep=0.5)
    assert hasty.interval == 3
    monkeypatch.setenv("VIVA_MIRROR", "http://mirror.example")
    assert hasty.interval == 0.5


def test_a_refusal_gives_its_status(client, arxiv):
    arxiv.fail(401)
    with pytest.raises(Refused) as caught:
        client.get(URL, bytes)
    assert caught.value.status == 401


def test_a_body_is_posted_and_a_key_does_not_follow_a_redirect_to_another_host(client, arxiv):
    arxiv.serve(PATH, "", 307, {"Location": "https://other.example/b"})
    arxiv.serve("/other.example/b", "tea")
    assert replace(client, headers={"x-api-key": "k"}).post(URL, {"ids": [1]}, bytes) == b"tea"
    sent = [(request.body, request.headers.get("x-api-key")) for request in arxiv.requests]
    assert sent == [(b'{"ids": [1]}', "k"), (b'{"ids": [1]}', None)]


def test_only_a_good_reply_is_used_again_and_only_for_its_lifetime(client, arxiv):
    def parse(body):
        if body != b"tea":
            raise Transient("no tea")
        return body

    caching = replace(client, service=replace(client.service, lifetime=600))
    assert caching.get(URL, parse) is None
    arxiv.serve(PATH, "tea")
    arxiv.fail(200, "te")
    assert [caching.get(URL, parse), caching.get(URL, bytes), len(arxiv.requests)] == [b"tea", b"tea", 3]
    arxiv.serve(PATH, "cake")
    assert replace(client, service=replace(client.service, lifetime=1e-9)).get(URL, bytes) == b"cake"


def test_the_cache_stays_within_its_size(workspace):
    cache = ReplyCache(workspace, 600, size_limit=1600)
    for number in range(60):
        cache.write(str(number), b"x" * 60)
    assert 0 < sum(path.stat().st_size for path in workspace.cache("replies").glob("*/*")) <= 1600


def test_processes_share_one_pace_over_all_of_arxivs_hosts(workspace, arxiv):
    times = []
    arxiv.interfere = lambda request, answer: times.append(time.time()) or answer()
    start = "import sys; from viva.sources import daily, oai; w = oai.Workspace.open(sys.argv[1]); print(flush=True)"
    calls = ["list(oai.harvest(w, 'cs', None, None, 0.3))", "daily.announced(w, ['cs'], 0.3)"]
    commands = [[sys.executable, "-c", f"{start}; input(); {call}; {call}", workspace.root] for call in calls]
    children = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for command in commands]
    for child in children:
        child.stdout.readline()
    for child in children:
        child.stdin.write(b"\n")
        child.stdin.flush()
    for child in children:
        child.communicate()
    # A lower bound, which a slow machine can only widen.
    assert len(times) == 4 and all(later - earlier > 0.25 for earlier, later in pairwise(times))
