"""Saving edits to the problem file, and undoing them."""

from typing import ClassVar

import msgspec

from nbexplain.app.editing import item_edits, key_edits, question_edits, stated_edits, table_edits
from nbexplain.app.editing.edit import Edit, EditTarget
from nbexplain.app.editing.keys import KeyRef
from nbexplain.app.editing.toml_writer import rewrite_toml
from nbexplain.app.project import Project, Record, write_file
from nbexplain.app.task_context import TaskContext
from nbexplain.app.tasks.one_student import save_answer
from nbexplain.base import limits
from nbexplain.base.errors import InputError, fault, require

_MODULES = (key_edits, table_edits, stated_edits, question_edits, item_edits)
_CONTENT_EDITS = {edit.__name__: edit for module in _MODULES for edit in module.EDITS}
# A run of these on one field is undone as one.
_TYPING_EDITS = ("set_key", "fill", "set_prior", "observe", "set_cell", "source")
_UNDO_STEPS = 50
_HISTORY_CHARACTERS = 2_000_000
_IDS_KEPT = 500


class History(Record):
    """What Undo needs, and the ids by which an edit that arrives twice is applied once."""

    FILE: ClassVar[str] = "history.json"

    earlier_texts: list[str] = msgspec.field(default_factory=list, name="before")  # of the problem file, oldest first
    typed_field: str = msgspec.field(default="", name="field")  # empty unless the last edit was typing
    applied_ids: list[str] = msgspec.field(default_factory=list, name="made")


def save(context: TaskContext, edits: list[Edit]) -> None:
    """Apply the edits in order. If any are refused, the rest still apply, and the first error is raised."""
    project, refusals = context.project, []
    history = project.load(History)
    for edit in edits:
        if edit.id in history.applied_ids:
            continue
        try:
            _apply(edit, context, history)
        except InputError as error:
            refusals.append(error)
        if edit.id:
            history.applied_ids = [*history.applied_ids[-_IDS_KEPT:], edit.id]
    project.save(history)
    if refusals:
        raise refusals[0]


def replace_content(project: Project, root: KeyRef) -> None:
    """Write new content to the problem file, as a change that can be undone."""
    history = project.load(History)
    _write_problem(project, rewrite_toml(project.problem_text, root.content), history)
    project.save(history)


def _apply(edit: Edit, context: TaskContext, history: History) -> None:
    project = context.project
    field = repr((edit.do, edit.at, edit.name, edit.row, edit.column)) if edit.do in _TYPING_EDITS else ""
    if edit.do == "answer":
        save_answer(project, edit.name, edit.text)
    elif edit.do == "undo":
        require(history.earlier_texts, "", "app_nothing_to_undo")
        write_file(project.problem, history.earlier_texts.pop())
        history.typed_field = ""
    elif edit.do == "source":
        _write_problem(project, edit.text, history, field)
    elif edit.do in _CONTENT_EDITS:
        content = project.read_keys().content
        _CONTENT_EDITS[edit.do](EditTarget(KeyRef(content, edit.at), project.problem.parent, context.phrases), edit)
        _write_problem(project, rewrite_toml(project.problem_text, content), history, field)
    else:
        raise fault("", "app_stale")


def _write_problem(project: Project, text: str, history: History, field: str = "") -> None:
    old = project.problem_text
    if text == old:
        return
    limits.within(limits.TOML_BYTES, len(text.encode()), "bytes", "")
    write_file(project.problem, text)
    if not field or field != history.typed_field:
        history.earlier_texts = [*history.earlier_texts[1 - _UNDO_STEPS :], old]
        while len(history.earlier_texts) > 1 and sum(map(len, history.earlier_texts)) > _HISTORY_CHARACTERS:
            del history.earlier_texts[0]
    history.typed_field = field
