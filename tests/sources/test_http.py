import pytest

from viva.sources.http import ATTEMPTS, Client, Service, Unavailable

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
