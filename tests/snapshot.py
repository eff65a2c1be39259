"""Writes what every starter gives into a folder, to show that a change to the code changes no output.

    python tests/snapshot.py before            # then change the code
    python tests/snapshot.py after && diff -r before after

Name parts after the folder to write only those: solutions, options, marks, exams, practice.
"""

import sys
import warnings
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import nbexplain

STARTERS = sorted(Path(str(files("nbexplain") / "examples")).glob("*.toml"))
TEXT_FORMATS = ("text", "json", "html", "latex", "beamer", "markdown")
PRESENTATIONS = {"full": {"detail": "full"}, "brief": {"detail": "brief"}, "questions": {"questions": True}}


def solutions(starter, folder):
    solution = nbexplain.solve(starter)
    for language in ("en", "es"):
        for name, options in PRESENTATIONS.items():
            for format in TEXT_FORMATS if name == "full" else ("html", "beamer"):
                solution.save(folder / f"{language}-{name}.{format}", format, language=language, **options)


def options(starter, folder):
    solution = nbexplain.solve(starter)
    for name, chosen in {"blank": {"blank": True}, "only": {"only": "*"}, "show": {"show": ["data", "charts"]}}.items():
        for detail in ("brief", "full"):
            with suppress(nbexplain.InputError):
                solution.save(folder / f"{name}-{detail}.html", detail=detail, **chosen)
    comparison = nbexplain.compare(starter)
    for format in ("html", "json"):
        comparison.save(folder / f"comparison.{format}")


def answer_sheets(solution):
    """Right answers, and answers that are rounded, a tenth too large, another step's, or not readable."""
    values = {name: float(value) for name, value in solution.steps.items() if value.is_number}
    labels = {name: " ".join(winners) for name, winners in solution.choices.items()}
    shifted = [*values.values()][1:]
    yield "right", {name: str(value) for name, value in solution.steps.items()} | labels
    yield "rounded", {name: f"{value:.2g}" for name, value in values.items()}
    yield "large", {name: f"{1.1 * value:.4g}" for name, value in values.items()}
    yield "shifted", {name: f"{value:.4g}" for name, value in zip(values, shifted, strict=False)}
    yield "unreadable", dict.fromkeys([*values, *labels], "see over")


def marks(starter, folder):
    solution = nbexplain.solve(starter)
    for name, answers in answer_sheets(solution):
        if answers:
            marked = solution.check(answers)
            marked.save(folder / f"{name}.json")
            marked.save(folder / f"{name}.html", language="es" if name == "shifted" else "en")


def exams(starter, folder):
    nbexplain.exam(starter, variants=2, seed=7).save(folder / "exam", pdf=False)
    if starter.stem == "exam":
        nbexplain.grade(starter, Path(__file__).parents[1] / "examples/class.csv").save(folder / "grades")


def practice(starter, folder):
    nbexplain.practice(starter, variants=1).save(folder / "practice.html")


def main(root, *chosen):
    warnings.simplefilter("ignore")
    parts = {part.__name__: part for part in (solutions, options, marks, exams, practice)}
    for name in chosen or parts:
        for starter in STARTERS:
            folder = Path(root, name, starter.stem)
            folder.mkdir(parents=True)
            try:
                parts[name](starter, folder)
            except nbexplain.InputError as error:
                (folder / "refused.txt").write_text(str(error).replace(str(starter.parent), ""), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
