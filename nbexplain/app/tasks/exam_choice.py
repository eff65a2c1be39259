"""Which exam a class is marked against. A class stays with the exam that it sat, whatever is made or uploaded later."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace
from sympy import Rational, S

from nbexplain.app.project import Project
from nbexplain.app.task_context import TaskContext
from nbexplain.app.tasks.responses import GradingSettings, ResponseFile, markers_of, response_files, sat_exam
from nbexplain.app.tasks.stored_exams import StoredExam, stored_exams
from nbexplain.base.errors import InputError
from nbexplain.marking.mark import totals

PROBLEM_ITSELF = "problem"  # in place of an exam's id
_ROWS_TRIED = 30
_UNREADABLE = S.NegativeOne


def with_exam(settings: GradingSettings, exam_id: str) -> GradingSettings:
    is_problem = exam_id == PROBLEM_ITSELF
    return replace(settings, against_problem=is_problem, exam="" if is_problem else exam_id)


def sat_exam_id(project: Project) -> str:
    exam = sat_exam(project)
    return exam.id if exam else PROBLEM_ITSELF


def hold_class(project: Project) -> None:
    """Record what the class is marked against, before another exam becomes the present one."""
    if response_files(project.folder):
        project.save(with_exam(project.load(GradingSettings), sat_exam_id(project)))


def choose_exam(context: TaskContext, *, prefers_present: bool = False) -> list[str]:
    """Mark the class against the exam on which it does best, and return a note if that is a change.

    Answers score next to nothing against another exam. Between equals the choice stays, or goes to the present exam.
    """
    project, paths = context.project, response_files(context.project.folder)
    exams, chosen = stored_exams(project), sat_exam_id(project)
    ids = list(dict.fromkeys([*list(exams)[:prefers_present], chosen, *exams]))
    if len(ids) == 1 or not paths:
        return []
    best = max(ids, key=lambda id: _share_of_points(project, exams.get(id), paths[0]))
    if best == chosen:
        return []
    project.save(with_exam(project.load(GradingSettings), best))
    return [context.phrases.text("class.exam_chosen", name=best)]


def _share_of_points(project: Project, exam: StoredExam | None, path: Path) -> Rational:
    """What the first rows of a file earn."""
    with suppress(InputError):
        markers = markers_of(project, exam)
        rows = ResponseFile.read(path, project.load(GradingSettings)).responses(markers).rows[:_ROWS_TRIED]
        shares = []
        for row in rows:
            if (variant := markers.id_of(row.variant)) is not None:
                points, out_of = totals(markers[variant].mark(row.answers).values())
                shares.append(points / out_of if out_of else S.Zero)
        return sum(shares, S.Zero) / len(rows)
    return _UNREADABLE
