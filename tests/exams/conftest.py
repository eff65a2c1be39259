import tomllib
from pathlib import Path

import pytest
import tomli_w


@pytest.fixture
def exam(run):
    """The stored variants, by id."""

    def make(problem, count=6, *flags, status=0):
        if isinstance(problem, dict):
            Path("p.toml").write_text(tomli_w.dumps(problem), encoding="utf-8")
            problem = "p.toml"
        result = run("exam", problem, "--variants", count, "-o", "exam", "--no-pdf", *flags, status=status)
        make.notes = result.stderr
        return {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(Path("exam/variants").glob("*"))}

    return make
