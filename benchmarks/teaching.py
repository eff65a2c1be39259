"""A course's work. No other tool does it, so it is measured in cold solves."""

import shutil
from functools import partial
from pathlib import Path

from editing import edit_seconds
from inputs import STARTERS, TENNIS, problem_file, responses, starter
from measure import Cost, agree, cold_solve, in_cold_solves, nbexplain, row, size_row


def make_exam(folder: Path, problem: Path, variants: int, *flags: str) -> Cost:
    written = folder / "exam"
    cost = nbexplain("exam", problem, "--variants", variants, "-o", written, "--force", *flags)
    agree(len(list((written / "variants").iterdir())) == variants, "exam")
    return cost


def grade_class(folder: Path, students: int) -> Cost:
    shutil.rmtree(written := folder / "grades", ignore_errors=True)
    cost = nbexplain("grade", TENNIS, responses(folder, students), "-o", written)
    agree(len(list((written / "feedback").iterdir())) == students, "grade")
    return cost


def assignment(folder: Path) -> None:
    job = partial(nbexplain, "solve", STARTERS / "assignment.toml", "-o", folder / "assignment.html")
    in_cold_solves("`solve` of the `assignment` starter to HTML", job, folder)


def grade(folder: Path) -> None:
    job = partial(grade_class, folder, 1000)
    in_cold_solves("`grade`: 1,000 students × 15 answers, with feedback pages", job, folder)


def exam(folder: Path) -> None:
    long = problem_file(folder / "long.toml", starter("tennis") | {"exam": {"rows": 100}})
    few, many = partial(make_exam, folder, long, 10), partial(make_exam, folder, TENNIS, 300)
    in_cold_solves("`exam`: 10 variants of 100 rows, with both PDFs", few, folder)
    in_cold_solves("`exam`: 300 variants of 14 rows, with both PDFs", many, folder, repeats=1)


def practice(folder: Path) -> None:
    page = folder / "practice.html"
    job = partial(nbexplain, "practice", TENNIS, "--variants", 30, "-o", page)
    in_cold_solves("`practice`: 30 variants", job, folder)
    size_row("The size of its page", page.stat().st_size / 1e6)


def app(folder: Path) -> None:
    row("The app's reply to an edit of the tennis problem", edit_seconds(), "cold `solve`", cold_solve(folder, 3))
