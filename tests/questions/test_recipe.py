"""docs/adding-a-question.md, followed to the letter on a copy of the package with the type in toy/."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import replaced

HERE = Path(__file__).parent
ROOT, TOY = HERE.parents[1], HERE / "toy"


def test_the_page_shows_the_toy_type_as_it_is():
    page = (ROOT / "docs/adding-a-question.md").read_text("utf-8")
    for path in [*TOY.glob("lift/*.*"), TOY / "en.toml"]:
        assert path.read_text("utf-8") in page, path.name


@pytest.mark.slow
def test_a_folder_a_line_of_the_table_and_its_phrases_pass_the_contract(tmp_path):
    package = shutil.copytree(ROOT / "nbexplain", tmp_path / "nbexplain")
    templates = shutil.copytree(ROOT / "templates", package / "templates")
    shutil.copytree(TOY / "lift", package / "questions/lift")
    table = package / "questions/__init__.py"
    with_import = replaced(
        table.read_text("utf-8"), "from nbexplain.questions import ", "from nbexplain.questions import lift, "
    )
    table.write_text(replaced(with_import, "_TYPE,\n)", "_TYPE,\n    lift.QUESTION_TYPE,\n)"), "utf-8")
    for language in ("en", "es"):
        shutil.copy(TOY / f"{language}.toml", templates / "languages" / language / "lift.toml")

    tests = [HERE / "test_contract.py", ROOT / "tests/test_languages.py"]
    command = [sys.executable, "-m", "pytest", "--all", "-v", "-p", "no:cacheprovider", *tests]
    command += ["-k", "lift or test_the_table or test_languages"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    assert "test_each_mistake_is_declared_diagnosed_and_explained[lift] PASSED" in result.stdout
