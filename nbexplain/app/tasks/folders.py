"""Uploads and downloads of the folders that the commands use too."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path, PurePosixPath

from nbexplain.api.exam import NAMES as EXAM_NAMES
from nbexplain.api.grades_folder import FEEDBACK, REVIEW, SUMMARY
from nbexplain.app.project import PROBLEM, PROBLEM_FILE, RESPONSES, Project, write_file
from nbexplain.app.task_context import TaskContext, TaskResult
from nbexplain.app.uploads import Upload, unpack, zip_files
from nbexplain.base.errors import require
from nbexplain.base.folders import write_folder
from nbexplain.exams.folder import VARIANTS_FOLDER

SETTINGS = "records/settings.json"  # GradingSettings, which are downloaded and uploaded with the responses
_GRADES_NAMES = (REVIEW, "grades.csv", SUMMARY, FEEDBACK)
_DOWNLOADS_KEPT = 5


def import_folders(context: TaskContext, uploads: list[Upload]) -> TaskResult:
    uploads = unpack(uploads)
    require(len(extract_folders(context, uploads)) < len(uploads), "", "app_no_folder")
    return TaskResult(notes=[context.phrases.text("folders.taken")])


def extract_folders(context: TaskContext, uploads: list[Upload]) -> list[Upload]:
    """Save any exam, decisions, responses and settings that are among the uploads, and return the other files."""
    project = context.project
    rest = _extract_exam(project, uploads)
    if review := next((upload for upload in rest if upload.path.name == REVIEW), None):
        if project.review.exists():
            write_file(_unused_path(project.review), project.review.read_bytes())
        write_file(project.review, review.content)  # the other files of a grades folder are made again from it
        rest = [upload for upload in rest if not _top_entry(upload, review.path.parent).startswith(_GRADES_NAMES)]
    if responses := next((upload for upload in rest if upload.path.parent.name == RESPONSES), None):
        save_responses(project, responses)
        rest = [upload for upload in rest if upload is not responses]
    if settings := next((upload for upload in rest if upload.path.match(SETTINGS)), None):
        write_file(project.folder / SETTINGS, settings.content)
        rest = [upload for upload in rest if upload is not settings]
    return rest


def save_responses(project: Project, upload: Upload) -> None:
    write_folder(project.folder, [(f"{RESPONSES}/{upload.path.name}", upload.content)], [RESPONSES])


def download_problem(context: TaskContext) -> TaskResult:
    """Download the problem file, or a zip if other files go with it."""
    project = context.project
    if len(project.problem_files) > 1:
        content = zip_files(project.problem_files, project.problem.parent)
        return offer_download(project, content, project.download_name(".zip"))
    return TaskResult(file=f"{PROBLEM}/{PROBLEM_FILE}", file_name=project.download_name(".toml"))


def download_folders(context: TaskContext, names: list[str]) -> TaskResult:
    project = context.project
    kind = context.phrases.text(f"file.{names[0] if len(names) == 1 else 'everything'}")
    paths = (path for name in names for path in _files_in(project.folder / name))
    return offer_download(project, zip_files(paths, project.folder), project.download_name(".zip", kind))


def offer_download(project: Project, content: str | bytes, name: str) -> TaskResult:
    """Write a file for the browser to download, and delete all but the latest few."""
    folder = project.previews / "downloads"
    for old in sorted(folder.glob("*"), key=lambda path: path.stat().st_mtime)[:-_DOWNLOADS_KEPT]:
        old.unlink(missing_ok=True)
    write_file(folder / name, content)
    return TaskResult(file=(folder / name).as_posix(), file_name=name)


def _files_in(entry: Path) -> Iterable[Path]:
    return sorted(path for path in (entry, *entry.rglob("*")) if path.is_file())


def _top_entry(upload: Upload, folder: PurePosixPath) -> str:
    """The name of the file or folder directly in `folder` that holds the upload. Empty if it is elsewhere."""
    return upload.path.relative_to(folder).parts[0] if upload.path.parent.is_relative_to(folder) else ""


def _extract_exam(project: Project, uploads: list[Upload]) -> list[Upload]:
    """Save any exam that is among the uploads, and return the other files."""
    variants = [
        file.path for file in uploads if file.path.parent.name == VARIANTS_FOLDER and file.path.suffix == ".toml"
    ]
    if not variants:
        return uploads
    folder = min(variants, key=lambda path: len(path.parts)).parent.parent  # and not an old-1 inside it
    exam_files = [file for file in uploads if _top_entry(file, folder) in EXAM_NAMES]
    contents = ((str(file.path.relative_to(folder)), file.content) for file in exam_files)
    # Students may have sat the exam that is replaced, so it moves to old-N, as with `exam --force`.
    backup = _unused_path(project.exam / "old") if project.variants else None
    write_folder(project.exam, contents, EXAM_NAMES, keep_in=backup)
    return [file for file in uploads if file not in exam_files and not _top_entry(file, folder).startswith("old-")]


def _unused_path(path: Path) -> Path:
    """The first of NAME-1, NAME-2 and so on that does not exist."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(1))
    return next(candidate for candidate in numbered if not candidate.exists())
