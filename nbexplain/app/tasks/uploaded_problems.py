"""Uploaded files and pasted cells, made into a new project or added to its problem."""

import re
from pathlib import PurePosixPath

from nbexplain.app.editing import item_edits
from nbexplain.app.editing.item_edits import blank_item
from nbexplain.app.editing.keys import KeyPath, KeyRef
from nbexplain.app.editing.toml_writer import rewrite_toml
from nbexplain.app.project import PROBLEM_FILE, Project, write_file
from nbexplain.app.task_context import TaskContext, TaskResult
from nbexplain.app.tasks import folders
from nbexplain.app.tasks.edits import replace_content
from nbexplain.app.tasks.uploaded_tables import import_table, import_test_table
from nbexplain.app.uploads import Upload, unpack
from nbexplain.base import files, limits
from nbexplain.base.errors import clipped, fault, require
from nbexplain.base.toml_file import parse_toml
from nbexplain.tables.labels import fold

PASTED = "pasted"  # the name of an upload that holds pasted cells
_ITEMS_KEY = re.compile(r"""^[ \t\["']*items[ \t"']*(]]|=)""", re.IGNORECASE | re.MULTILINE)


def start_blank(context: TaskContext, kind: str) -> TaskResult:
    write_file(
        context.project.problem,
        rewrite_toml("", {"language": context.phrases.code, **blank_item(kind, context.phrases)}),
    )
    return TaskResult("write.page")


def start_from(context: TaskContext, uploads: list[Upload]) -> TaskResult:
    """Fill a new project from its files. The problem file is written last, since it makes the project exist."""
    project = context.project
    context.stage("opening")
    rest = folders.extract_folders(context, unpack(uploads))
    if problems := [upload for upload in rest if upload.is_problem]:
        _save_problems(project, problems, rest)
        return TaskResult("verify.exam" if project.variants else "write.page")
    if project.variants:
        write_file(project.problem, project.variants[0].read_bytes())
        return TaskResult("verify.exam")
    require(rest, "", "app_nothing_given")
    root = KeyRef({"language": context.phrases.code})
    if rest[0].name != PASTED:
        root["title"].set(rest[0].path.stem)
    notes = import_table(context, root, rest[0])
    if len(rest) > 1:
        notes.append(context.phrases.text("home.first_table", name=rest[0].path.name))
    write_file(project.problem, rewrite_toml("", root.content))
    return TaskResult("write.page", notes=notes)


def replace_table(context: TaskContext, at: KeyPath, uploads: list[Upload]) -> TaskResult:
    root = context.project.read_keys()
    notes = import_table(context, KeyRef(root.content, at), unpack(uploads)[0])
    replace_content(context.project, root)
    return TaskResult(notes=[context.phrases.text("write.replaced"), *notes])


def replace_test_table(context: TaskContext, at: KeyPath, uploads: list[Upload]) -> TaskResult:
    root = context.project.read_keys()
    notes = import_test_table(context, KeyRef(root.content, at)["evaluate"], unpack(uploads)[0])
    replace_content(context.project, root)
    return TaskResult(notes=notes)


def add_problems(context: TaskContext, at: KeyPath, uploads: list[Upload]) -> TaskResult:
    """Add each uploaded problem to the assignment. If `at` is an item, the first takes its place instead."""
    project, root, uploads = context.project, context.project.read_keys(), unpack(uploads)
    problems, notes = [upload for upload in uploads if upload.is_problem], []
    items = [KeyRef(parse_toml(_text(upload), upload.path.name)) for upload in problems]
    for item, upload in zip(items, problems, strict=True):
        require(not item["items"], upload.path.name, "nested_assignment")
    if items:
        _save_beside(project, problems[0], [upload for upload in uploads if not upload.is_problem])
    else:
        items = [KeyRef({})]
        notes = import_table(context, items[0], uploads[0])
    if at:
        old_item = KeyRef(root.content, at)
        old_item["file"].remove()
        old_item.set(items[0].content | (old_item.value or {}))
    else:
        for item in items:
            item_edits.append_item(root, item.content)
    replace_content(project, root)
    position = at[-1] if at else len(root["items"].value) - 1
    return TaskResult("write.page", {"item": str(position)}, notes=notes)


def _save_problems(project: Project, problems: list[Upload], uploads: list[Upload]) -> None:
    """Write the problem file and the files that go with it. Several lone problems become one assignment."""
    main = next((upload for upload in problems if _ITEMS_KEY.search(_text(upload))), None)
    if main or len(problems) == 1:
        main = main or problems[0]
        _save_beside(project, main, [upload for upload in uploads if upload is not main])
        write_file(project.problem, _text(main))
        return
    _save_beside(project, problems[0], [upload for upload in uploads if not upload.is_problem])
    items = [parse_toml(_text(upload), upload.path.name) for upload in problems]
    language = KeyRef(items[0])["language"]
    write_file(project.problem, rewrite_toml("", ({"language": language.text} if language else {}) | {"items": items}))


def _save_beside(project: Project, problem: Upload, others: list[Upload]) -> None:
    """Save the other files where `problem` expects them, relative to the problem file."""
    folder = problem.path.parent
    for upload in others:
        name = (
            upload.path.relative_to(folder) if upload.path.is_relative_to(folder) else PurePosixPath(upload.path.name)
        )
        require(fold(name.parts[0]) != PROBLEM_FILE, "", "app_file_name", name=upload.name)
        try:
            write_file(project.problem.parent / name, upload.content)
        except OSError:  # one upload's name is another's folder
            raise fault("", "app_file_name", name=clipped(upload.name)) from None


def _text(upload: Upload) -> str:
    limits.within(limits.TOML_BYTES, len(upload.content), "bytes", upload.path.name)
    with files.as_text(upload.content, upload.path.name) as stream:
        return stream.read()
