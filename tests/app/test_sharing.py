"""What guards an app that is shared. No socket is opened, and no worker started."""

import pytest

from nbexplain.app.jobs import Jobs
from nbexplain.app.project import write_file
from nbexplain.app.server import create_app
from nbexplain.app.server_state import ServerState
from nbexplain.app.visitors import Visitors
from nbexplain.app.worker_pool import WorkerPool
from nbexplain.base import limits

ORIGIN = {"Origin": "http://localhost"}


@pytest.fixture
def visitors(tmp_path):
    return Visitors(tmp_path)


@pytest.fixture
def client(visitors):
    names = frozenset(["0.0.0.0", "localhost", "office"])
    client = create_app(ServerState(visitors, Jobs(WorkerPool()), names, initial_files=[], language="en")).test_client()
    client.get(f"/?token={visitors.token}&visitor={visitors.owner}")
    return client


@pytest.mark.parametrize(("host", "status"), [("office:8765", 302), ("192.0.2.1:8765", 302), ("office.example", 403)])
def test_it_answers_to_its_own_name_and_to_numeric_addresses(client, visitors, host, status):
    assert client.get(f"/?token={visitors.token}", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("limit", "refusal"), [("VISITOR_BYTES", "of work are kept"), ("VISITOR_JOBS", "several jobs")]
)
def test_a_visitor_has_limits(client, visitors, monkeypatch, limit, refusal):
    write_file(visitors.get(visitors.owner).new_project().problem, "title = 'Earlier'")
    monkeypatch.setattr(limits, limit, 0)
    assert refusal in client.post("/new", data={"blank": "table"}, headers=ORIGIN).json["message"]
