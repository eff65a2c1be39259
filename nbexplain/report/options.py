"""The choices of presentation that a caller may make."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from re import fullmatch

from nbexplain.errors import InputError, listing
from nbexplain.exact.numerals import DecimalSign
from nbexplain.formats import template_folders
from nbexplain.problem.problem import Wording
from nbexplain.problem.schema import require
from nbexplain.report.story.narrator import Narrator
from nbexplain.solver.sheet import Sheet
from nbexplain.typeset.figures import Figures
from nbexplain.typeset.language import load_language
from nbexplain.typeset.render import Look

MOST_DIGITS = 30


@dataclass(frozen=True)
class Options:
    """None leaves a choice to the problem file."""

    language: str | None = None
    digits: int | None = None
    decimal_sign: DecimalSign | None = None
    title: str | None = None
    author: str | None = None
    course: str | None = None
    only: str | Sequence[str] = ()
    blank: bool = False
    fragment: bool = False
    overlays: bool = True
    theme: str | None = None
    templates: str | Path | None = None

    def wording(self, stated: Wording) -> Wording:
        names = ("language", "digits", "decimal_sign", "title", "author", "course")
        return replace(stated, **{name: value for name in names if (value := getattr(self, name)) is not None})

    def look(self, stated: Wording) -> Look:
        folder = None if self.templates is None else Path(self.templates)
        if folder:
            _check_templates(folder)
        require(fullmatch(r"[\w-]*", self.theme or ""), "theme", "give the name of a beamer theme, such as Madrid.")
        language = load_language(self.wording(stated).language, folder)
        return Look(language, folder, self.fragment, self.overlays, self.theme)

    def narrator(self, sheet: Sheet, look: Look | None = None) -> Narrator:
        look = look or self.look(sheet.problem.wording)
        wording = self.wording(sheet.problem.wording)
        sign = wording.decimal_sign or look.language.word("decimal_sign")
        require(1 <= wording.digits <= MOST_DIGITS, "digits", f"give a number of decimals from 1 to {MOST_DIGITS}.")
        require(sign in (".", ","), "decimal_sign", 'give "." or ",".')
        return Narrator(sheet, look.language, Figures(wording.digits, sign), wording, blank=self.blank)


def _check_templates(folder: Path) -> None:
    """A template outside its format's folder would be passed over without a word."""
    if not folder.is_dir():
        raise InputError(f"{folder}: this is not a folder. `nbexplain templates {folder}` makes one to start from.")
    ours = template_folders()
    if not any((folder / part.name).is_dir() for part in ours):
        warnings.warn(
            f"{folder} changes nothing: it has none of the folders {listing(sorted(part.name for part in ours), 20)}. "
            "Put each file in the folder of its format, as in html/style.css or languages/es.toml.",
            stacklevel=2,
        )
