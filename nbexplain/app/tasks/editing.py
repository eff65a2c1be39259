"""Saving edits to the problem file, and undoing them."""

from typing import ClassVar

import msgspec

from nbexplain.app.editing import item_edits, key_edits, question_edits, stated_edits, table_edits
from nbexplain.app.editing.document import rewritten
from nbexplain.app.editing.edit import Edit, EditTarget
from nbexplain.app.editing.keys import KeyRef
from nbexplain.app.project import Project, put
from nbexplain.app.task_context import TaskContext
from nbexplain.app.tasks.checking import note_answer
from nbexplain.app.tasks.sources import read_keys
from nbexplain.base import limits
from nbexplain.base.errors import InputError, fault, require

_MODULES = (key_edits, table_edits, stated_edits, question_edits, item_edits)
_OF_CONTENT = {edit.__name__: edit for module in _MODULES for edit in module.EDITS}
# A run of these on one field is undone as one.
_TYPED = ("set_key", "fill", "set_prior", "observe", "set_cell", "source")
_STEPS_BACK = 50
_HISTORY_CHARACTERS = 2_000_000
_IDS_KEPT = 500


class History(msgspec.Struct):
    FILE: ClassVar[str] = "history.json"

    before: list[str] = []  # the problem file, as it was before each change
    field: str = ""  # that was last typed in
    made: list[str] = []  # the ids of the latest edits


def save(context: TaskContext, edits: list[Edit]) -> None:
    """One that is refused does not stop the rest."""
    work, refusals = context.work, []
    history = work.recall(History)
    for edit in (edit for edit in edits if edit.id not in history.made):
        try:
            _make(edit, context, history)
        except InputError as error:
            refusals.append(error)
        if edit.id:
            history.made = [*history.made[-_IDS_KEPT:], edit.id]
    work.keep(history)
    if refusals:
        raise refusals[0]


def replace_content(work: Project, top: KeyRef) -> None:
    history = work.recall(History)
    _write(work, rewritten(work.text, top.content), history)
    work.keep(history)


def _make(edit: Edit, context: TaskContext, history: History) -> None:
    work = context.work
    field = repr((edit.do, edit.at, edit.name, edit.row, edit.column)) if edit.do in _TYPED else ""
    if edit.do == "answer":
        note_answer(work, edit.name, edit.text)
    elif edit.do == "undo":
        require(history.before, "", "app_nothing_to_undo")
        put(work.problem, history.before.pop())
        history.field = ""
    elif edit.do == "source":
        _write(work, edit.text, history, field)
    elif edit.do in _OF_CONTENT:
        content = read_keys(work).content
        _OF_CONTENT[edit.do](EditTarget(KeyRef(content, edit.at), work.problem.parent, context.wording), edit)
        _write(work, rewritten(work.text, content), history, field)
    else:
        raise fault("", "app_stale")


def _write(work: Project, text: str, history: History, field: str = "") -> None:
    if text == (old := work.text):
        return
    limits.within(limits.TOML_BYTES, len(text.encode()), "bytes", "")
    put(work.problem, text)
    if not field or field != history.field:
        history.before = [*history.before[1 - _STEPS_BACK :], old]
        while len(history.before) > 1 and sum(map(len, history.before)) > _HISTORY_CHARACTERS:
            del history.before[0]
    history.field = field
