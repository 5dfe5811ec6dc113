import json
import signal
import subprocess
import sys

import httpx2
import pytest
from starlette.testclient import TestClient

from viva.web.app import create_app
from viva.web.guard import Guard
from viva.workspace.errors import BadInput

PATHS = ["/", "/main.js", "/icon.svg", "/api/runs", "/api/runs/any/events", "/api/runs/any/log", "/missing"]


@pytest.fixture
def guard():
    return Guard.of("lab.invalid")


@pytest.fixture
def client(workspace, guard):
    """In process: nothing is bound, and no name is looked up."""
    return TestClient(create_app(workspace, guard), "http://lab.invalid:8765", follow_redirects=False)


def test_only_loopback_goes_without_a_token():
    assert [Guard.of(host).token for host in ("127.0.0.1", "::1", "localhost")] == [None] * 3
    tokens = {Guard.of(host).token for host in ("0.0.0.0", "::", "192.0.2.1", "lab.invalid")}
    assert len(tokens) == 4
    assert all(len(token) > 40 for token in tokens)
    with pytest.raises(BadInput, match="empty"):
        Guard.of("")


@pytest.mark.parametrize("query", ["", "?token=", "?token=wrong", "?token=é"])
def test_nothing_is_served_without_the_token(client, query):
    for path in PATHS:
        response = client.get(path + query, headers={"Cookie": "viva-token-8765=wrong"})
        assert (response.status_code, response.headers.get("set-cookie")) == (403, None)


def test_the_token_moves_from_the_address_to_a_cookie(client, guard):
    response = client.get(f"/?run=tea&token={guard.token}")
    assert response.headers["location"] == "/?run=tea"
    assert {"HttpOnly", "SameSite=strict"} <= set(response.headers["set-cookie"].split("; "))
    assert client.get("/main.js").status_code == 200
    assert client.get("/api/runs", headers={"Origin": "http://other.invalid"}).status_code == 403
    other_host = {"Host": "other.invalid:8765", "Cookie": f"viva-token-8765={guard.token}"}
    assert client.get("/api/runs", headers=other_host).status_code == 403


@pytest.mark.parametrize(
    ("origin", "kind", "status"),
    [
        (None, "application/json", 403),
        ("http://other.invalid", "application/json", 403),
        ("http://localhost", "text/plain", 415),
        ("http://localhost", "application/json; charset=utf-8", 404),
    ],
)
def test_a_post_needs_the_own_origin_and_json(workspace, origin, kind, status):
    headers = {"Content-Type": kind} | ({"Origin": origin} if origin else {})
    client = TestClient(create_app(workspace), "http://localhost")
    assert client.post("/api/runs/none/approve", content="{}", headers=headers).status_code == status


def test_serve_prints_an_address_that_lets_its_user_in(workspace):
    start = (
        "import signal, sys; from viva import cli; signal.signal(2, signal.default_int_handler); cli.run(sys.argv[1:])"
    )
    options = ["-C", workspace.root, "serve", "--token", "--port", "0", "--no-open", "--json"]
    with subprocess.Popen([sys.executable, "-uc", start, *options], stdout=subprocess.PIPE, text=True) as server:
        try:
            printed = ""
            while "}" not in printed and (line := server.stdout.readline()):
                printed += line
            address = json.loads(printed)["url"]
            with httpx2.Client(trust_env=False, follow_redirects=True) as user:
                assert user.get(address.partition("?")[0]).status_code == 403
                assert user.get(address).status_code == 200
        finally:
            server.send_signal(signal.SIGINT)
