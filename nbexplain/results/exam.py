"""The folder that `nbexplain exam` writes."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path

import tomli_w

from nbexplain import files
from nbexplain.errors import InputError, Note
from nbexplain.exams.folder import VARIANTS
from nbexplain.exams.search import Exam
from nbexplain.report.options import Options
from nbexplain.report.papers.moodle import Cloze, weight_scale
from nbexplain.report.papers.paper import Paper, answer_table, legend
from nbexplain.report.spreadsheets import as_csv
from nbexplain.report.story.tell import titled
from nbexplain.typeset.document import Document
from nbexplain.typeset.fit import fit_blocks
from nbexplain.typeset.render import fill

RESPONSES = "responses.csv"
_OWNED = [VARIANTS, "paper.tex", "key.tex", "paper.pdf", "key.pdf", "moodle.xml", RESPONSES]
_PORTRAIT, _LANDSCAPE = 44, 70  # ems


def check_folder(folder: Path, *, force: bool) -> None:
    if not force and any((folder / name).exists() for name in _OWNED):
        raise InputError(f"{folder}: there is an exam here already. Choose another folder, or replace it with --force.")


def write_exam(exam: Exam, folder: Path, options: Options, *, pdf: bool, advance: Callable[[], None]) -> list[str]:
    """Returns the notes."""
    first = exam.variants[0]
    look = options.look(first.sheet.problem.wording)
    narrator = options.narrator(first.sheet, look)
    narrator.figures = replace(
        narrator.figures, least=Paper(first, narrator).digits
    )  # so that the key earns full marks
    papers = [Paper(variant, narrator) for variant in exam.variants]
    document: Document = titled(narrator, [], "title.exam")
    continued = narrator.say("continued")
    values = {
        "document": document,
        "papers": papers,
        "answers": (legend(papers[0]), *fit_blocks((answer_table(papers),), _LANDSCAPE, continued)),
        "fitted": lambda blocks: fit_blocks(blocks, _PORTRAIT, continued),
    }
    outputs = [("latex", "latex", "tex"), *[("pdf", "typst", "pdf")] * pdf]
    notes = list(exam.notes)
    with files.staged(folder, _OWNED) as scratch:
        (scratch / VARIANTS).mkdir()
        for variant in exam.variants:
            text = f"# Variant {variant.id}\n" + tomli_w.dumps(variant.content, multiline_strings=True)
            (scratch / VARIANTS / f"{variant.id}.toml").write_bytes(text.encode())
        for format, templates, ending in outputs:
            for part in ("paper", "key"):
                files.write(scratch / f"{part}.{ending}", fill(f"{templates}/{part}.j2", format, look, **values))
                advance()
        files.write(
            scratch / "moodle.xml",
            fill("moodle/quiz.j2", "moodle", look, document=document, papers=papers, Cloze=Cloze),
        )
        files.write(scratch / RESPONSES, as_csv([["student", "variant", *first.marker.scheme.asked]]))
        notes += _keep_responses(folder)
    if (scale := weight_scale(papers[0])) > 1:
        notes.append(Note("moodle_weights", scale=str(scale)))
    return [look.language.word(f"note.{note.key}", **note.details) for note in notes]


def _keep_responses(folder: Path) -> list[Note]:
    """--force replaces an exam, but what students answered cannot be made again."""
    old = folder / RESPONSES
    if not old.is_file() or len(old.read_bytes().strip().splitlines()) < 2:
        return []
    kept = next(path for n in count(1) if not (path := folder / f"old-{n}").exists())
    kept.mkdir()
    shutil.copy(old, kept)
    if (folder / VARIANTS).is_dir():
        shutil.copytree(folder / VARIANTS, kept / VARIANTS)
    return [Note("responses_kept", path=str(kept))]
