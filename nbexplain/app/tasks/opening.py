"""Files and pasted cells, made into a new work or put into a problem."""

import re
from pathlib import PurePosixPath

from nbexplain import files, limits
from nbexplain.app.editing import item_edits
from nbexplain.app.editing.blanks import blank
from nbexplain.app.editing.document import rewritten
from nbexplain.app.editing.keys import Key, KeyPath
from nbexplain.app.errand import Done, Errand
from nbexplain.app.tasks import folders
from nbexplain.app.tasks.editing import replace_content
from nbexplain.app.tasks.sources import read_keys
from nbexplain.app.tasks.tables import put_table, put_test_table
from nbexplain.app.uploads import Upload, unpacked
from nbexplain.app.work import PROBLEM_FILE, Work, put
from nbexplain.errors import clipped, fault, require
from nbexplain.tables.labels import fold
from nbexplain.toml_file import parse_toml

PASTED = "pasted"  # the name of an upload that was no file
_ITEMS = re.compile(r"""^[ \t\["']*items[ \t"']*(]]|=)""", re.IGNORECASE | re.MULTILINE)


def start_blank(errand: Errand, kind: str) -> Done:
    put(errand.work.problem, rewritten("", {"language": errand.wording.code, **blank(kind, errand.wording)}))
    return Done("writing.page")


def start_from(errand: Errand, given: list[Upload]) -> Done:
    """The problem file is written last, since a work exists once it has one."""
    work = errand.work
    errand.stage("opening")
    uploads = unpacked(given)
    rest = folders.take(errand, uploads)
    if problems := [upload for upload in rest if upload.is_problem]:
        _keep_problems(work, problems, rest)
        return Done("verifying.exam" if work.variants else "writing.page")
    if work.variants:
        put(work.problem, work.variants[0].read_bytes())
        return Done("verifying.exam")
    require(rest, "", "app_nothing_given")
    top = Key({"language": errand.wording.code})
    if rest[0].name != PASTED:
        top["title"].set(rest[0].path.stem)
    notes = put_table(errand, top, rest[0])
    if len(rest) > 1:
        notes.append(errand.wording.say("home.first_table", name=rest[0].path.name))
    put(work.problem, rewritten("", top.content))
    return Done("writing.page", notes=notes)


def replace_table(errand: Errand, at: KeyPath, given: list[Upload]) -> Done:
    top = read_keys(errand.work)
    notes = put_table(errand, Key(top.content, at), unpacked(given)[0])
    replace_content(errand.work, top)
    return Done(notes=[errand.wording.say("write.replaced"), *notes])


def replace_test_table(errand: Errand, at: KeyPath, given: list[Upload]) -> Done:
    top = read_keys(errand.work)
    notes = put_test_table(errand, Key(top.content, at)["evaluate"], unpacked(given)[0])
    replace_content(errand.work, top)
    return Done(notes=notes)


def add_problems(errand: Errand, at: KeyPath, given: list[Upload]) -> Done:
    """Each becomes an item of the assignment, or the first takes the place of the item `at`."""
    work, top, uploads = errand.work, read_keys(errand.work), unpacked(given)
    problems, notes = [upload for upload in uploads if upload.is_problem], []
    items = [Key(parse_toml(_text(upload), upload.path.name)) for upload in problems]
    for item, upload in zip(items, problems, strict=True):
        require(not item["items"], upload.path.name, "nested_assignment")
    if items:
        _keep_beside(work, problems[0], [upload for upload in uploads if not upload.is_problem])
    else:
        items = [Key({})]
        notes = put_table(errand, items[0], uploads[0])
    if at:
        place = Key(top.content, at)
        place["file"].remove()
        place.set(items[0].content | (place.value or {}))
    else:
        for item in items:
            item_edits.append(top, item.content)
    replace_content(work, top)
    return Done("writing.page", {"item": str(at[-1] if at else len(top["items"].value) - 1)}, notes=notes)


def _keep_problems(work: Work, problems: list[Upload], uploads: list[Upload]) -> None:
    """An assignment is opened with its files beside it. Several problems without one make one."""
    main = next((upload for upload in problems if _ITEMS.search(_text(upload))), None)
    if main or len(problems) == 1:
        main = main or problems[0]
        _keep_beside(work, main, [upload for upload in uploads if upload is not main])
        put(work.problem, _text(main))
        return
    _keep_beside(work, problems[0], [upload for upload in uploads if not upload.is_problem])
    items = [parse_toml(_text(upload), upload.path.name) for upload in problems]
    language = Key(items[0])["language"]
    put(work.problem, rewritten("", ({"language": language.text} if language else {}) | {"items": items}))


def _keep_beside(work: Work, problem: Upload, others: list[Upload]) -> None:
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
