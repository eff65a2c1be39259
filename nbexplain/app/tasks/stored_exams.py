"""A project's exams: the present one, and the earlier ones in its folders old-1, old-2 and so on."""

import os
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from nbexplain.api.exam import NAMES, folder_for_old_exam
from nbexplain.app.project import Project, digest_of
from nbexplain.base.folders import write_folder
from nbexplain.exams.folder import VARIANTS_FOLDER
from nbexplain.grading.variant_markers import FINGERPRINT

OLD_FOLDER = re.compile(r"old-([0-9]+)")


class StoredExam(NamedTuple):
    """An exam's folder."""

    id: str  # its fingerprint, by which it is known wherever it moves
    folder: Path
    variants: list[Path]

    @staticmethod
    def read(folder: Path) -> "StoredExam | None":
        variants = sorted(folder.glob(f"{VARIANTS_FOLDER}/[!.]*.toml"))
        if not variants:
            return None
        text = variants[0].read_text(encoding="utf-8", errors="replace")
        fingerprints = FINGERPRINT.findall(text)  # an exam of the first release has none
        return StoredExam(fingerprints[-1].upper() if fingerprints else digest_of(text), folder, variants)

    @property
    def is_earlier(self) -> bool:
        return bool(OLD_FOLDER.fullmatch(self.folder.name))

    @property
    def made_at(self) -> float:
        return self.variants[0].stat().st_mtime

    def files(self) -> dict[str, bytes]:
        """The content of each of its files, by its path in the folder."""
        paths = (path for name in NAMES for path in files_in(self.folder / name))
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}


def stored_exams(project: Project) -> dict[str, StoredExam]:
    """The exams by id, the present one first. Of one whose wording was mended, only the latest version is listed."""
    numbered = {int(match[1]): path for path in project.exam.glob("*") if (match := OLD_FOLDER.fullmatch(path.name))}
    exams: dict[str, StoredExam] = {}
    for folder in [project.exam, *(numbered[number] for number in sorted(numbered, reverse=True))]:
        if exam := StoredExam.read(folder):
            exams.setdefault(exam.id, exam)
    return exams


def install_exam(project: Project, files: dict[str, bytes]) -> None:
    """Make these files the present exam. The one that they replace becomes an earlier one."""
    present = StoredExam.read(project.exam)
    if present is None or not files.items() <= present.files().items():
        write_folder(project.exam, files.items(), NAMES, keep_in=folder_for_old_exam(project.exam))


def restore_exam(project: Project, exam: StoredExam) -> None:
    if exam.is_earlier:
        made_at, first_variant = exam.made_at, project.exam / VARIANTS_FOLDER / exam.variants[0].name
        install_exam(project, exam.files())
        os.utime(first_variant, (made_at, made_at))
        shutil.rmtree(exam.folder)


def files_in(entry: Path) -> list[Path]:
    """A folder's files at any depth, or a file by itself."""
    return sorted(path for path in (entry, *entry.rglob("*")) if path.is_file())
