"""A course's work. No other tool does it, so it is measured in cold solves."""

from pathlib import Path

from editing import edit_seconds
from inputs import STARTERS, TENNIS, problem_file, responses, starter
from measure import Cost, agree, in_cold_solves, nbexplain, row

MOST_REPLY_SECONDS = 0.3
MOST_PAGE_MEGABYTES = 1.5


def make_exam(folder: Path, problem: Path, variants: int, *flags: str, repeats: int = 1) -> Cost:
    written = folder / "exam"
    cost = nbexplain("exam", problem, "--variants", variants, "-o", written, "--force", *flags, repeats=repeats)
    agree(len(list((written / "variants").iterdir())) == variants, "exam")
    return cost


def grade_class(folder: Path, students: int, repeats: int = 1) -> Cost:
    written = folder / f"grades-{students}"
    cost = nbexplain("grade", TENNIS, responses(folder, students), "-o", written, repeats=repeats)
    agree(len(list((written / "feedback").iterdir())) == students, "grade")
    return cost


def assignment(folder: Path) -> None:
    solved = nbexplain("solve", STARTERS / "assignment.toml", "-o", folder / "assignment.html")
    in_cold_solves("`solve` of the `assignment` starter to HTML", solved, folder, None)


def grade(folder: Path) -> None:
    graded = grade_class(folder, 1000, repeats=3)
    in_cold_solves("`grade`: 1,000 students × 15 answers, with feedback pages", graded, folder, 5)


def exam(folder: Path) -> None:
    long = problem_file(folder / "long.toml", starter("tennis") | {"exam": {"rows": 100}})
    in_cold_solves("`exam`: 10 variants of 100 rows, with both PDFs", make_exam(folder, long, 10, repeats=2), folder, 5)
    in_cold_solves("`exam`: 300 variants of 14 rows, with both PDFs", make_exam(folder, TENNIS, 300), folder, 15)


def practice(folder: Path) -> None:
    page = folder / "practice.html"
    made = nbexplain("practice", TENNIS, "--variants", 30, "-o", page, repeats=2)
    in_cold_solves("`practice`: 30 variants", made, folder, None)
    row("The size of its page", page.stat().st_size / 1e6, "a budget", MOST_PAGE_MEGABYTES, 1, "MB")


def app(folder: Path) -> None:
    row("The app's reply to an edit of the tennis problem", edit_seconds(), "a budget", MOST_REPLY_SECONDS, 1)
