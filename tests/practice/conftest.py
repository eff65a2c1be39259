import subprocess
from pathlib import Path

import pytest
from node_tabs import Node


@pytest.fixture(scope="module")
def node():
    command = ["node", Path(__file__).with_name("tabs_in_node.js")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Node(process)
