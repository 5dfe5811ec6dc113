import socket
from datetime import UTC, datetime

import httpx2
import pytest

from support.browser import viewer
from viva.web.server import serve
from viva.workspace.errors import BadInput, VivaError


def get(url, **headers):
    return httpx2.get(url, headers=headers, trust_env=False)


def start(workspace, **options):
    serve(workspace, open_browser=False, on_ready=pytest.fail, **options)


def test_runs_are_listed_newest_first_and_a_damaged_one_spoils_only_itself(runs, url):
    runs.write("old", at=datetime(2024, 1, 1))
    runs.write("new", at=datetime(2025, 1, 1, tzinfo=UTC))
    runs.write_text("torn", "not json\n")
    (runs.root / "runs/unreadable/events.jsonl").mkdir(parents=True)
    listing = get(url + "api/runs").json()
    assert [run["id"] for run in listing["runs"]] == ["new", "old"]
    assert sorted(run["id"] for run in listing["damaged"]) == ["torn", "unreadable"]
    damaged = get(url + "api/runs/torn")
    assert damaged.status_code == 422
    assert "line 1 is damaged" in damaged.json()["error"]["message"]


def test_an_unknown_run_is_named(runs, url):
    response = get(url + "api/runs/nope")
    assert response.status_code == 404
    assert "`nope`" in response.json()["error"]["message"]


@pytest.mark.parametrize("path", ["%2e%2e/pyproject.toml", "api/runs/%2e%2e", "api/runs/%2A", "viva.yaml"])
def test_no_path_reaches_other_files(runs, url, path):
    runs.teapots()
    assert get(url + path).status_code == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000"}, 200),
        ({"Host": "[::1]:9000"}, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "viva.invalid"}, 403),
        ({"Host": "127.0.0.1.viva.invalid"}, 403),
        ({"Origin": "http://viva.invalid"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_its_own_pages_are_answered(url, headers, status):
    assert get(url + "api/runs", **headers).status_code == status


@pytest.mark.parametrize("path", ["", "main.js", "api/runs", "missing"])
def test_every_answer_has_a_strict_policy_and_no_cors(url, path):
    headers = get(url + path).headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert "access-control-allow-origin" not in headers


def test_the_address_opens_the_named_run(runs):
    runs.write("tea & cake")
    with viewer(runs.root, "tea & cake") as address:
        assert address.endswith("/?run=tea+%26+cake")
        assert get(address).status_code == 200


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"port": 70000}, "not a port"),
        ({"run_id": "nope"}, "no run `nope`"),
    ],
)
def test_bad_arguments_are_refused(workspace, options, cause):
    with pytest.raises(BadInput, match=cause):
        start(workspace, **{"port": 0} | options)


def test_a_port_in_use_is_named(workspace):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(VivaError, match=f"Port {port} .* already in use"):
            start(workspace, port=port)
