"""Which column of the responses answers which question."""

import re
from fnmatch import fnmatchcase

from nbexplain.base.errors import Phrase, fault, listing, require
from nbexplain.grading.canvas_responses import canvas_columns, without_question_id
from nbexplain.grading.headings import Headings
from nbexplain.grading.student_columns import holds_times, id_headings, words
from nbexplain.grading.variant_markers import FINGERPRINT, VariantMarkers
from nbexplain.tables.labels import fold
from nbexplain.tables.table import Column, Table

# A form gives each question further columns: "Question [Score]" in Google's, and "Points - Question" in Microsoft's.
_ABOUT_A_QUESTION = (re.compile(r"(.+) \[[^\[\]]+\]"), re.compile(r"[^\W\d][\w ]*?(?: [-–]| ?:) (.+)"))


class ResponseColumns:
    def __init__(self, table: Table, headings: Headings) -> None:
        self.table = table
        self.canvas = canvas_columns(table)
        self._headings = headings

    def variants(self, heading: str | None) -> Column | None:
        """The column that `heading` names, or else the one that is headed as a variant."""
        if heading:
            return self.table.column(heading)
        headed = [column for name, column in self.table.columns.items() if fold(self._text(name)) in words("variant")]
        for other in headed[1:]:
            require(other.name not in self.table.repeats, self.table.source, "column_twice", name=headed[0].name)
        return headed[0] if headed else None

    def steps(self) -> dict[str, str]:
        """The step that each column answers, by its heading. Two columns may have one step."""
        named = {heading: step for heading in self.table.columns if (step := self._named(heading))}
        others = (heading for heading in self.table.columns if heading not in named)
        printed = {heading: self._printed(heading) for heading in others if not self._is_bookkeeping(heading)}
        taken = set(named.values())
        named |= {heading: steps[0] for heading, steps in printed.items() if len(steps) == 1 and steps[0] not in taken}
        return {heading: named[heading] for heading in self.table.columns if heading in named}

    def answers(
        self, markers: VariantMarkers, not_answers: list[str], *, skip_missing: bool
    ) -> tuple[dict[str, Column], list[str]]:
        """The column of each step, and the headings that map to none."""
        table, steps = self.table, self.steps()
        columns: dict[str, Column] = {}
        for heading in (heading for heading in steps if heading not in not_answers):
            if (step := steps[heading]) in columns:
                raise fault(table.source, "same_column", first=columns[step].name, second=heading, name=step)
            columns[step] = table.columns[heading]
        others = (heading for heading in table.columns if heading not in steps and heading not in not_answers)
        unused = [heading for heading in others if not self._is_bookkeeping(heading)]
        self._check(markers, list(columns), unused, skip_missing=skip_missing)
        return columns, unused

    def _check(self, markers: VariantMarkers, steps: list[str], unused: list[str], *, skip_missing: bool) -> None:
        """A question whose column was overlooked would cost the whole class its points."""
        scheme, source = markers.first.scheme, self.table.source
        remedy = Phrase("advice.exam_columns" if markers.is_exam else "advice.columns", unused=listing(unused) or "–")
        printed = {heading: self._printed(heading) for heading in unused}
        may_skip = skip_missing and any(step in steps for step in scheme.asked)
        for step in (step for step in scheme.numbers if step not in steps):
            if vague := next((heading for heading in unused if step in printed[heading]), None):
                numbers = listing(scheme.numbers[rival] for rival in printed[vague])
                raise fault(source, "vague_column", heading=vague, numbers=numbers)
            if scheme.asked and not may_skip:
                raise fault(source, "no_column", name=step, number=scheme.numbers[step], remedy=remedy)
        require(steps, source, "no_step_columns", remedy=remedy)

    def _text(self, heading: str) -> str:
        """The heading as it was written, less the number that Canvas puts before it."""
        if self.canvas and heading in self.canvas.questions:
            return self.canvas.questions[heading]
        return without_question_id(self.table.repeats.get(heading, heading))

    def _named(self, heading: str) -> str | None:
        if self.canvas and heading in self.canvas.bookkeeping:
            return self._headings.mapped.get(fold(heading))
        return self._headings.named(heading) or self._headings.named(self._text(heading))

    def _printed(self, heading: str) -> list[str]:
        return self._headings.printed(self._text(heading))

    def _is_bookkeeping(self, heading: str) -> bool:
        if self.canvas and heading in self.canvas.bookkeeping:
            return True
        text, column = fold(self.table.repeats.get(heading, heading)), self.table.columns[heading]
        patterns = (pattern.replace("[", "[[]") for pattern in words("bookkeeping"))
        if text in id_headings() or any(fnmatchcase(text, pattern) for pattern in patterns):
            return True
        if any((about := form.fullmatch(text)) and self.table.names.find(about[1]) for form in _ABOUT_A_QUESTION):
            return True
        return any(map(FINGERPRINT.fullmatch, column.cells)) or (holds_times(column) and not self._printed(heading))
