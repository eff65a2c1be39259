"""The folders that the second release of the app wrote."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest
from support import read_csv

from nbexplain.app.project import digest_of, write_file
from nbexplain.app.tasks import class_grades, decisions
from nbexplain.app.tasks.edits import History
from nbexplain.app.tasks.exam_papers import ExamRecord
from nbexplain.app.tasks.review_queue import ReviewDecision, ReviewQueue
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
    decisions.decide(context, ReviewDecision(essay.decision.item, "100%"))
    class_grades.grade(context)
    assert points() == POINTS | {"ana": "6"}


@pytest.mark.parametrize(
    ("record_type", "text"),
    [
        (ReviewQueue, (PROJECT / "records/queue.json").read_text(encoding="utf-8")),
        (class_grades.GradingRecord, (PROJECT / "records/marked.json").read_text(encoding="utf-8")),
        (History, '{"before": ["a = 1"], "field": "title", "made": ["7"]}'),
        (ExamRecord, '{"order": {"variants": 2, "seed": 3, "docx": true}, "problem": "a", "exam": "b"}'),
    ],
    ids=["queue", "grading", "history", "exam"],
)
def test_a_record_keeps_its_json_names(context, record_type, text):
    write_file(Path("records", record_type.FILE), text)
    assert json.loads(text).items() <= msgspec.to_builtins(context.project.load(record_type)).items()


def test_visitors_and_the_commands_project_keep_their_folder_names(tmp_path):
    assert Visitors(tmp_path).get("key").folder.name == "0229033aa4e36c8c07c858fb920f7592"
    assert digest_of([Upload("p.toml", b"a = 1")]) == "a264633308ca"
