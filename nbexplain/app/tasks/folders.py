"""The commands' own folders, on their way in and out."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path, PurePosixPath

from nbexplain.api.exam import _NAMES as EXAM_NAMES
from nbexplain.api.grades_folder import FEEDBACK, REVIEW, SUMMARY
from nbexplain.app.project import PROBLEM, PROBLEM_FILE, RESPONSES, Project, put
from nbexplain.app.task_context import TaskContext, TaskResult
from nbexplain.app.tasks.sources import file_name
from nbexplain.app.uploads import Upload, unpacked, zipped
from nbexplain.base.errors import require
from nbexplain.base.folders import write_folder
from nbexplain.exams.folder import VARIANTS

SETTINGS = "records/settings.json"  # how the responses are read, which goes out and comes in with them
_OF_GRADES = (REVIEW, "grades.csv", SUMMARY, FEEDBACK)
_DOWNLOADS_KEPT = 5


def carry_on(context: TaskContext, given: list[Upload]) -> TaskResult:
    uploads = unpacked(given)
    require(len(take(context, uploads)) < len(uploads), "", "app_no_folder")
    return TaskResult(notes=[context.wording.say("folders.taken")])


def take(context: TaskContext, uploads: list[Upload]) -> list[Upload]:
    """Keep any exam, decisions and responses that are among the uploads, and return the others."""
    work, rest = context.work, uploads
    variants = [one.path for one in uploads if one.path.parent.name == VARIANTS and one.path.suffix == ".toml"]
    if variants:
        home = min(variants, key=lambda path: len(path.parts)).parent.parent  # and not an old-1 inside it
        own = [one for one in uploads if _first_name(one, home) in EXAM_NAMES]
        _keep_exam(work, [(one.path.relative_to(home), one.content) for one in own])
        rest = [one for one in rest if one not in own and not _first_name(one, home).startswith("old-")]
    if review := next((one for one in rest if one.path.name == REVIEW), None):
        _set_aside(work.review)
        put(work.review, review.content)  # the other files of a grades folder are made again from it
        rest = [one for one in rest if not _first_name(one, review.path.parent).startswith(_OF_GRADES)]
    if responses := next((one for one in rest if one.path.parent.name == RESPONSES), None):
        keep_responses(work, responses)
        rest = [one for one in rest if one is not responses]
    if settings := next((one for one in rest if one.path.match(SETTINGS)), None):
        put(work.folder / SETTINGS, settings.content)
        rest = [one for one in rest if one is not settings]
    return rest


def keep_responses(work: Project, upload: Upload) -> None:
    write_folder(work.folder, [(f"{RESPONSES}/{upload.path.name}", upload.content)], [RESPONSES])


def download_problem(context: TaskContext) -> TaskResult:
    """As a zip, if it has files beside it."""
    work = context.work
    if len(work.problem_files) > 1:
        return offer(work, zipped(work.problem_files, work.problem.parent), file_name(work, ".zip"))
    return TaskResult(file=f"{PROBLEM}/{PROBLEM_FILE}", file_name=file_name(work, ".toml"))


def download_folders(context: TaskContext, names: list[str]) -> TaskResult:
    work = context.work
    kind = context.wording.say(f"file.{names[0] if len(names) == 1 else 'everything'}")
    paths = (path for name in names for path in _files(work.folder / name))
    return offer(work, zipped(paths, work.folder), file_name(work, ".zip", kind))


def offer(work: Project, content: str | bytes, name: str) -> TaskResult:
    """Only the latest few downloads are kept."""
    folder = work.shown / "downloads"
    for old in sorted(folder.glob("*"), key=lambda path: path.stat().st_mtime)[:-_DOWNLOADS_KEPT]:
        old.unlink(missing_ok=True)
    put(path := folder / name, content)
    return TaskResult(file=path.as_posix(), file_name=name)


def _files(entry: Path) -> Iterable[Path]:
    return sorted(path for path in (entry, *entry.rglob("*")) if path.is_file())


def _first_name(upload: Upload, home: PurePosixPath) -> str:
    """Of the entry of `home` that holds it."""
    return upload.path.relative_to(home).parts[0] if upload.path.parent.is_relative_to(home) else ""


def _keep_exam(work: Project, contents: list[tuple[PurePosixPath, bytes]]) -> None:
    """Students may have sat the one that is there, so it is kept as `exam --force` keeps it."""
    kept = _free(work.exam / "old") if work.variants else None
    write_folder(work.exam, ((str(name), content) for name, content in contents), EXAM_NAMES, keep_in=kept)


def _set_aside(path: Path) -> None:
    if path.exists():
        put(_free(path), path.read_bytes())


def _free(path: Path) -> Path:
    return next(free for number in count(1) if not (free := path.with_stem(f"{path.stem}-{number}")).exists())
