"""A workbook on its way to one document: a narrator for each part, and what has been said so far."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from nbexplain.base.errors import require
from nbexplain.marking.scheme import Scheme, read_scheme
from nbexplain.problem.problem import Presentation
from nbexplain.report.locale import Locale
from nbexplain.report.options import ReportOptions
from nbexplain.report.solution.part_context import AlreadyShown, PartContext
from nbexplain.solver.roles import role_of
from nbexplain.solver.workbook import Askable, Workbook, WorkedPart
from nbexplain.tables.labels import tidy
from nbexplain.typeset.document import Document, Section, Text
from nbexplain.typeset.figures import Figures
from nbexplain.typeset.render import RenderOptions

MOST_DIGITS = 30


class ReportContext:
    def __init__(
        self,
        workbook: Workbook,
        options: ReportOptions,
        render_options: RenderOptions | None = None,
        scheme: Scheme | None = None,
    ) -> None:
        """A `look` and a `scheme` that several workbooks share need not be made again for each."""
        self.workbook = workbook
        self.options = options
        self.render_options = render_options or options.render_options(workbook.assignment.wording)
        self.said = AlreadyShown()
        self.locale = self.voice_of(workbook.assignment.wording)
        self._narrators: dict[WorkedPart, PartContext] = {}
        if scheme:
            self.scheme = scheme

    @cached_property
    def scheme(self) -> Scheme:
        return read_scheme(self.workbook)

    def voice_of(self, stated: Presentation) -> Locale:
        wording = self.options.wording(stated)
        is_usual = wording.language.casefold() == self.render_options.language.code
        language = self.render_options.language if is_usual else self.options.spoken(wording)
        sign = wording.decimal_sign or language.word("decimal_sign")
        require(1 <= wording.digits <= MOST_DIGITS, "digits", "digits_range", most=MOST_DIGITS)
        require(sign in (".", ","), "decimal_sign", "decimal_sign")
        if wording.detail is None:
            wording = replace(wording, detail="brief" if self.workbook.assignment.is_numbered else "full")
        return Locale(language, Figures(wording.digits, sign), wording)

    def context(self, part: WorkedPart) -> PartContext:
        """Of a part that has a sheet."""
        if part not in self._narrators:
            assert part.sheet
            locale = self.voice_of(part.part.wording)
            self._narrators[part] = PartContext(
                part.sheet, locale, self.said, label=part.label, blank=self.options.blank
            )
            self._narrators[part].classifies = part.classifies
        return self._narrators[part]

    def questions(self, part: WorkedPart) -> list[Askable]:
        """What a part asks, in the order of a paper."""
        return list(filter(None, map(self.workbook.find, self.scheme.questions[part.label])))

    def title_of(self, askable: Askable) -> Text:
        """What is asked, in a few words."""
        if askable.step:
            is_short = askable.name != askable.part.full_name(askable.step.name)
            return self.context(askable.part).title_of(askable.step, with_value=not is_short)
        if askable.choice and role_of(askable.choice).kind:
            return self.context(askable.part).title_of(askable.choice)
        locale = self.voice_of(askable.part.part.wording)
        return locale.say(f"step.{askable.choice.name if askable.choice else 'open'}")

    def options_of(self, askable: Askable) -> dict[str, bool]:
        """What may be chosen for a label answer, as it is printed, and whether each is right."""
        return self.context(askable.part).options_of(askable.choice) if askable.choice else {}

    @property
    def notes(self) -> list[str]:
        """Each once. One that is about a single part of several says which."""
        found: dict[str, list[str]] = {}
        for part in self.workbook.parts:
            for note in part.notes:
                found.setdefault(self.locale.plain_note(note), []).append(part.label)
        return [f"({labels[0]}) {text}" if len(labels) == 1 and labels[0] else text for text, labels in found.items()]

    def titled(self, sections: Sequence[Section], default: str) -> Document:
        wording = self.options.heading(self.workbook.assignment.wording)
        return Document(
            tidy(wording.title or "") or self.locale.language.word(default),
            self.locale.language.code,
            tuple(sections),
            course=tidy(wording.course or ""),
            author=tidy(wording.author or ""),
        )
