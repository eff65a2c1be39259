"""The choices of presentation that a caller may make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from re import fullmatch
from typing import Any, Literal

from nbexplain.base.errors import Note, listing, require, warn
from nbexplain.base.formats import template_folders
from nbexplain.exact.numerals import DecimalSign
from nbexplain.problem.problem import Detail, Presentation, Topic
from nbexplain.problem.schema import convert
from nbexplain.typeset.language import Language, load_language
from nbexplain.typeset.render import Aspect, RenderOptions


@dataclass(frozen=True)
class ReportOptions:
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
    questions: bool | None = None
    detail: Detail | None = None
    show: str | Sequence[str] = ()
    aspect: str | None = None
    flags: bool = False  # set by the commands, so that notes name flags and not keywords

    @property
    def patterns(self) -> list[str]:
        return [self.only] if isinstance(self.only, str) else list(self.only)

    @property
    def folder(self) -> Path | None:
        return None if self.templates is None else Path(self.templates)

    @property
    def inputs(self) -> list[Path]:
        return [path for part in template_folders() if self.folder for path in (self.folder / part.name).rglob("*")]

    def wording(self, stated: Presentation) -> Presentation:
        """Of any item or part. The title and the credits are the whole document's alone."""
        chosen: dict[str, Any] = {
            name: getattr(self, name) for name in ("language", "digits", "decimal_sign", "questions")
        }
        chosen["detail"] = convert(self.detail, Literal["brief", "full"] | None, "detail")
        chosen["show"] = tuple(convert(self.show, list[Topic], "show")) or None
        return replace(stated, **{name: value for name, value in chosen.items() if value is not None})

    def heading(self, stated: Presentation) -> Presentation:
        names = ("title", "author", "course")
        return replace(stated, **{name: value for name in names if (value := getattr(self, name)) is not None})

    def spoken(self, stated: Presentation) -> Language:
        return load_language(self.language or stated.language, self.folder, flags=self.flags)

    def render_options(self, stated: Presentation) -> RenderOptions:
        if self.folder:
            _check_templates(self.folder)
        require(fullmatch(r"[\w-]*", self.theme or ""), "theme", "theme_name")
        aspect = convert(self.aspect or ("4:3" if self.fragment else "16:9"), Aspect, "aspect")
        return RenderOptions(self.spoken(stated), self.folder, self.fragment, self.overlays, self.theme, aspect)


def _check_templates(folder: Path) -> None:
    """A template outside its format's folder would be passed over without a word."""
    require(folder.is_dir(), str(folder), "no_templates", folder=str(folder))
    ours = sorted(part.name for part in template_folders())
    if not any((folder / name).is_dir() for name in ours):
        warn(Note("idle_templates", folder=str(folder), folders=listing(ours, 20)))
