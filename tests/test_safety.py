"""No file of the user's is lost: to an output, to a folder of grades, to a signal or to a crash."""

import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from support import TENIS, TENIS_CSV, replaced

import nbexplain
from nbexplain.marking.marker import Marker

PROBLEM = 'target = "Jugar"\ndata = "notes.md"\n[query]\nClima = "Soleado"\n'


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def everything():
    return {str(path): path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture
def course(run):
    write(
        {
            "m.toml": PROBLEM,
            "m.toml.txt": PROBLEM,
            "notes.md": TENIS_CSV,
            "test.txt": TENIS_CSV,
            "sheet.toml": '[[items]]\nfile = "m.toml.txt"\n',
            "answers.txt": 'prediction = "No"\n',
            "class.csv": "student,prediction\nana,No\n",
            "mine/markdown/document.j2": "mine",
        }
    )
    Path("link.md").symlink_to("notes.md")
    Path("twin.md").hardlink_to("notes.md")


@pytest.mark.parametrize(
    "command",
    [
        "solve m.toml -o notes.md",
        "solve m.toml -o mine/../notes.md",
        "solve m.toml -o link.md",
        "solve m.toml -o twin.md",
        "solve m.toml.txt -o m.toml.txt",
        "solve notes.md --target Jugar -o notes.md",
        "solve m.toml --query-from test.txt --row 1 -o test.txt",
        "solve m.toml --templates mine -o mine/markdown/document.j2 --format markdown",
        "solve sheet.toml -o notes.md",
        "solve sheet.toml -o m.toml.txt",
        "solve m.toml m.toml.txt -o m.toml.txt",
        "compare m.toml -o notes.md",
        "check m.toml answers.txt -o notes.md",
        "check m.toml answers.txt -o answers.txt",
        "predict m.toml test.txt -o notes.md --format csv",
        "predict m.toml test.txt -o test.txt",
    ],
)
def test_no_command_replaces_an_input(run, course, command):
    before = everything()
    assert "one of the input files" in run(*command.split(), status=2).stderr
    assert everything() == before


@pytest.mark.parametrize(
    "result",
    [
        lambda: nbexplain.solve("m.toml"),
        lambda: nbexplain.solve("sheet.toml").parts["1"],
        lambda: nbexplain.solve("notes.md", target="Jugar"),
        lambda: nbexplain.solve("m.toml").check({"prediction": "No"}),
        lambda: nbexplain.compare("m.toml"),
    ],
    ids=["solution", "part", "table", "marks", "comparison"],
)
def test_save_replaces_no_input_from_any_folder(course, monkeypatch, result):
    made = result()
    monkeypatch.chdir("mine")
    with pytest.raises(nbexplain.InputError, match="one of the input files"):
        made.save("../notes.md")
    assert Path("../notes.md").read_text(encoding="utf-8") == TENIS_CSV


@pytest.mark.parametrize(
    ("own", "cause"),
    [
        ({"out/grades.csv": "student,mark\nana,7\n"}, "not a file that nbexplain wrote"),
        ({"out/summary.html": "mine"}, "not a file that nbexplain wrote"),
        ({"out/feedback/essay.html": "mine"}, "not a file that nbexplain wrote"),
        ({"out/feedback/.git/HEAD": "mine"}, "not a file that nbexplain wrote"),
        ({"out/feedback": "mine"}, "not a file that nbexplain wrote"),
        ({"out/review.csv": "film,stars\nUp,5\n"}, "review.csv"),
        ({"out": "mine"}, "a folder is needed"),
        ({"out/summary.html": TENIS_CSV, "m.toml": replaced(PROBLEM, "notes.md", "out/summary.html")}, "input files"),
    ],
)
def test_grade_refuses_a_folder_with_the_lecturers_own_files(run, course, own, cause):
    write(own)
    before = everything()
    assert cause in run("grade", "m.toml", "class.csv", "-o", "out", status=2).stderr
    assert everything() == before


@pytest.mark.parametrize("own", ["feedback/essay.html", "feedback/ana.html", "grades.csv"])
def test_grade_keeps_what_was_added_to_its_folder_or_changed(run, course, own):
    run("grade", "m.toml", "class.csv", "-o", "out")
    write({f"out/{own}": "mine"})
    before = everything()
    assert Path(own).name in run("grade", "m.toml", "class.csv", "-o", "out", status=2).stderr
    assert everything() == before


def test_grade_keeps_what_was_added_to_a_folder_of_format_1(run):
    stored = Path(__file__).parent / "stored"
    shutil.copytree(stored / "grades-1", "out")
    write({"out/feedback/essay.html": "mine"})
    assert "essay.html" in run("grade", TENIS, stored / "responses-1.csv", "-o", "out", status=2).stderr


def test_grade_replaces_its_own_files_and_leaves_others(run, course):
    run("grade", "m.toml", "class.csv", "-o", ".")
    write({"class.csv": "student,prediction\nben,No\n"})
    run("grade", "m.toml", "class.csv", "-o", ".")
    assert [path.name for path in Path("feedback").iterdir()] == ["ben.html"]
    assert Path("notes.md").read_text(encoding="utf-8") == TENIS_CSV


def test_a_blank_sheet_replaces_only_a_blank_sheet(run, course):
    for _ in range(2):
        run("check", "m.toml", "--template", "-o", "a.toml")
    write({"a.toml": replaced(Path("a.toml").read_text(encoding="utf-8"), '""', '"5/14"', 1)})
    write({"plan.toml": "# Only a comment, which is not ours to lose\n"})
    before = everything()
    for name in ("a.toml", "m.toml", "notes.md", "plan.toml"):
        assert "not a blank answer sheet" in run("check", "m.toml", "--template", "-o", name, status=2).stderr
    assert everything() == before


@pytest.mark.parametrize(
    ("command", "written"),
    [
        ("solve m.toml -o a.html", "a.html"),
        ("predict m.toml test.txt -o a.csv", "a.csv"),
        ("grade m.toml class.csv -o out", "out/grades.csv"),
        ("grade m.toml class.csv -o out", "out/feedback"),
    ],
)
def test_a_private_file_stays_private(run, course, command, written):
    run(*command.split())
    mode = 0o700 if Path(written).is_dir() else 0o600
    Path(written).chmod(mode)
    run(*command.split())
    assert stat.S_IMODE(Path(written).stat().st_mode) == mode


@pytest.mark.slow
@pytest.mark.parametrize("command", ["solve m.toml -o answers.txt", "grade m.toml class.csv -o out"])
def test_sigterm_leaves_nothing_half_written(course, command):
    script = """
import pathlib, signal
from nbexplain.cli import main
write = pathlib.Path.write_bytes
pathlib.Path.write_bytes = lambda path, data: (write(path, data[:9]), signal.raise_signal(signal.SIGTERM))
main()
"""
    before = everything()
    ended = subprocess.run([sys.executable, "-c", script, *command.split()], capture_output=True)
    assert (ended.returncode, ended.stderr) == (128 + signal.SIGTERM, b"")
    assert everything() == before


def test_a_crash_is_not_taken_for_a_wrong_answer(run, course, monkeypatch):
    run("check", "m.toml", "--answer", "prediction=Sí", status=1)
    monkeypatch.setattr(Marker, "mark", lambda *_: 1 / 0)
    assert "no fault of your input" in run("check", "m.toml", "answers.txt", status=70).stderr
