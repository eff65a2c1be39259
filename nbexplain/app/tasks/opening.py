"""Files and pasted cells, made into a new work or put into a problem."""

import re
from pathlib import PurePosixPath

from nbexplain.app.editing import item_edits
from nbexplain.app.editing.blanks import blank
from nbexplain.app.editing.document import rewritten
from nbexplain.app.editing.keys import KeyPath, KeyRef
from nbexplain.app.project import PROBLEM_FILE, Project, put
from nbexplain.app.task_context import TaskContext, TaskResult
from nbexplain.app.tasks import folders
from nbexplain.app.tasks.editing import replace_content
from nbexplain.app.tasks.sources import read_keys
from nbexplain.app.tasks.tables import put_table, put_test_table
from nbexplain.app.uploads import Upload, unpacked
from nbexplain.base import files, limits
from nbexplain.base.errors import clipped, fault, require
from nbexplain.base.toml_file import parse_toml
from nbexplain.tables.labels import fold

PASTED = "pasted"  # the name of an upload that was no file
_ITEMS = re.compile(r"""^[ \t\["']*items[ \t"']*(]]|=)""", re.IGNORECASE | re.MULTILINE)


def start_blank(context: TaskContext, kind: str) -> TaskResult:
    put(context.work.problem, rewritten("", {"language": context.wording.code, **blank(kind, context.wording)}))
    return TaskResult("writing.page")


def start_from(context: TaskContext, given: list[Upload]) -> TaskResult:
    """The problem file is written last, since a work exists once it has one."""
    work = context.work
    context.stage("opening")
    uploads = unpacked(given)
    rest = folders.take(context, uploads)
    if problems := [upload for upload in rest if upload.is_problem]:
        _keep_problems(work, problems, rest)
        return TaskResult("verifying.exam" if work.variants else "writing.page")
    if work.variants:
        put(work.problem, work.variants[0].read_bytes())
        return TaskResult("verifying.exam")
    require(rest, "", "app_nothing_given")
    top = KeyRef({"language": context.wording.code})
    if rest[0].name != PASTED:
        top["title"].set(rest[0].path.stem)
    notes = put_table(context, top, rest[0])
    if len(rest) > 1:
        notes.append(context.wording.say("home.first_table", name=rest[0].path.name))
    put(work.problem, rewritten("", top.content))
    return TaskResult("writing.page", notes=notes)


def replace_table(context: TaskContext, at: KeyPath, given: list[Upload]) -> TaskResult:
    top = read_keys(context.work)
    notes = put_table(context, KeyRef(top.content, at), unpacked(given)[0])
    replace_content(context.work, top)
    return TaskResult(notes=[context.wording.say("write.replaced"), *notes])


def replace_test_table(context: TaskContext, at: KeyPath, given: list[Upload]) -> TaskResult:
    top = read_keys(context.work)
    notes = put_test_table(context, KeyRef(top.content, at)["evaluate"], unpacked(given)[0])
    replace_content(context.work, top)
    return TaskResult(notes=notes)


def add_problems(context: TaskContext, at: KeyPath, given: list[Upload]) -> TaskResult:
    """Each becomes an item of the assignment, or the first takes the place of the item `at`."""
    work, top, uploads = context.work, read_keys(context.work), unpacked(given)
    problems, notes = [upload for upload in uploads if upload.is_problem], []
    items = [KeyRef(parse_toml(_text(upload), upload.path.name)) for upload in problems]
    for item, upload in zip(items, problems, strict=True):
        require(not item["items"], upload.path.name, "nested_assignment")
    if items:
        _keep_beside(work, problems[0], [upload for upload in uploads if not upload.is_problem])
    else:
        items = [KeyRef({})]
        notes = put_table(context, items[0], uploads[0])
    if at:
        place = KeyRef(top.content, at)
        place["file"].remove()
        place.set(items[0].content | (place.value or {}))
    else:
        for item in items:
            item_edits.append(top, item.content)
    replace_content(work, top)
    return TaskResult("writing.page", {"item": str(at[-1] if at else len(top["items"].value) - 1)}, notes=notes)


def _keep_problems(work: Project, problems: list[Upload], uploads: list[Upload]) -> None:
    """An assignment is opened with its files beside it. Several problems without one make one."""
    main = next((upload for upload in problems if _ITEMS.search(_text(upload))), None)
    if main or len(problems) == 1:
        main = main or problems[0]
        _keep_beside(work, main, [upload for upload in uploads if upload is not main])
        put(work.problem, _text(main))
        return
    _keep_beside(work, problems[0], [upload for upload in uploads if not upload.is_problem])
    items = [parse_toml(_text(upload), upload.path.name) for upload in problems]
    language = KeyRef(items[0])["language"]
    put(work.problem, rewritten("", ({"language": language.text} if language else {}) | {"items": items}))


def _keep_beside(work: Project, problem: Upload, others: list[Upload]) -> None:
    home = problem.path.parent
    for upload in others:
        name = upload.path.relative_to(home) if upload.path.is_relative_to(home) else PurePosixPath(upload.path.name)
        require(fold(name.parts[0]) != PROBLEM_FILE, "", "app_file_name", name=upload.name)
        try:
            put(work.problem.parent / name, upload.content)
        except OSError:  # one upload's name is another's folder
            raise fault("", "app_file_name", name=clipped(upload.name)) from None


def _text(upload: Upload) -> str:
    limits.within(limits.TOML_BYTES, len(upload.content), "bytes", upload.path.name)
    with files.as_text(upload.content, upload.path.name) as stream:
        return stream.read()
