"""The folders that the second release of the app wrote."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest
from browserless import InlineApp, Tab
from support import read_csv

from nbexplain.app.project import digest_of, write_file
from nbexplain.app.tasks import class_grades, decisions
from nbexplain.app.tasks.edits import History
from nbexplain.app.tasks.exam_papers import ExamRecord
from nbexplain.app.tasks.responses import GradingSettings
from nbexplain.app.tasks.review_queue import ReviewQueue
from nbexplain.app.uploads import Upload
from nbexplain.app.visitors import Visitors

PROJECT = Path(__file__).parent.parent / "stored/app-work-2"
POINTS = {"ana": "5", "ben": "1.5", "00123": "2", "leo": "2", "sol": "3", "eva": "1.25"}


def points():
    return {row["student"]: row["points"] for row in read_csv("grades/grades.csv")}


def test_the_app_carries_on_in_a_folder_of_the_second_release(context):
    shutil.copytree(PROJECT, ".", dirs_exist_ok=True)
    class_grades.grade(context)
    queue = context.project.load(ReviewQueue)
    assert (points(), queue.waiting) == (POINTS, 0)
    (essay,) = (entry for entry in queue.entries if entry.typed == "Zeros are bad")
    decisions.decide(context, [decisions.ReviewChange("1", essay.item, {"decision": "100%"})])
    class_grades.grade(context)
    assert points() == POINTS | {"ana": "6"}


def test_its_pages_are_made_again_from_what_that_release_kept(tmp_path):
    app = InlineApp(tmp_path)
    project = app.visitors.get(app.visitors.owner).new_project()
    shutil.copytree(PROJECT, project.folder, dirs_exist_ok=True)
    tab = Tab(app, address=f"/work/{project.name}")
    assert tab.entry("ana")["decision"] and "class.csv" in tab.page("class") and "2 variants" in tab.page("exam")
    assert tab.points() == POINTS


@pytest.mark.parametrize(
    ("record_type", "text"),
    [
        (History, '{"before": ["a = 1"], "field": "title", "made": ["7"]}'),
        (GradingSettings, '{"against_problem": true, "id_column": "Who", "columns": {"A": "b"}, "out_of": "10"}'),
        (ExamRecord, '{"order": {"variants": 2, "seed": 3, "docx": true}, "problem": "a", "exam": "b"}'),
    ],
    ids=["history", "settings", "exam"],
)
def test_a_record_keeps_its_json_names(context, record_type, text):
    write_file(Path("records", record_type.FILE), text)
    assert json.loads(text).items() <= msgspec.to_builtins(context.project.load(record_type)).items()


def test_visitors_and_the_commands_project_keep_their_folder_names(tmp_path):
    assert Visitors(tmp_path).get("key").folder.name == "0229033aa4e36c8c07c858fb920f7592"
    assert digest_of([Upload("p.toml", b"a = 1")]) == "a264633308ca"
