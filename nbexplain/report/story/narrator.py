"""What each part of the story needs: the sheet, its working, and a language to tell it in."""

from collections.abc import Iterable
from typing import Any, Literal

from nbexplain.errors import Note, Phrase
from nbexplain.exact.closed import rational
from nbexplain.exact.expr import Expr, Step
from nbexplain.problem.problem import Wording
from nbexplain.report.story.abridged import Abridged
from nbexplain.report.working import Working
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.gaussian import GaussianFactor
from nbexplain.solver.sheet import Sheet
from nbexplain.solver.solve import as_posed
from nbexplain.typeset.document import CLASS_COLUMN, Equation, Paragraph, TableColumn, Text
from nbexplain.typeset.figures import Figures
from nbexplain.typeset.language import Language, named
from nbexplain.typeset.maths import Gap, Maths, together
from nbexplain.typeset.writers.plain import PlainWriter


class Narrator:
    def __init__(
        self, sheet: Sheet, language: Language, figures: Figures, wording: Wording, *, blank: bool = False
    ) -> None:
        self.sheet = sheet = as_posed(sheet) if blank else sheet
        self.problem = sheet.problem
        self.model = sheet.problem.model
        self.language = language
        self.say = language.say
        self.figures = figures
        self.wording = wording
        self.blank = blank
        self.abridged = Abridged(sheet, blank=blank)
        self.working = Working(sheet, figures, blank=blank, retold=self.abridged.formulas)
        self.symbols = self.working.symbols
        self._equations: dict[Step, Equation] = {}

    def about(self, sheet: Sheet, *, blank: bool = False) -> "Narrator":
        """The same voice for another sheet."""
        return Narrator(sheet, self.language, self.figures, self.wording, blank=blank)

    def paragraph(self, key: str, /, tone: Literal["plain", "answer", "aside"] = "plain", **details: Any) -> Paragraph:
        return Paragraph(self.say(key, **details), tone)

    def names(self, labels: Iterable[str], conjunction: str = "and") -> Text:
        return self.language.listed([(named(label),) for label in labels], conjunction)

    def number(self, value: Any) -> Maths:
        """A figure that the problem gives."""
        return self.figures.number(value).maths

    def worked_out(self, value: Any) -> Maths:
        """A count that the student would have to find."""
        return Gap() if self.blank else self.number(value)

    def class_columns(self) -> list[TableColumn]:
        return [TableColumn((label,), "right") for label in self.sheet.classes]

    def rows_of(self, label: str) -> tuple[int, ...]:
        rows = self.model.rows if self.working.shows_rows and not self.blank else None
        return tuple(at for at, row in enumerate(rows or ()) if row.label == label)

    @property
    def notes(self) -> list[str]:
        return [PlainWriter().text(self.note(note)) for note in self.sheet.notes]

    def note(self, note: Note) -> Text:
        details = {name: self._detail(name, value) for name, value in note.details.items()}
        return self.say(f"note.{note.key}", **details)

    def _detail(self, name: str, value: Any) -> Any:
        if isinstance(value, str | tuple | Phrase):
            return self.language.told(value)
        return value if name == "count" else self.figures.text(value)

    def equation(self, step: Step) -> Equation:
        if step not in self._equations:
            members, formula = self.working.chain(step)
            column = CLASS_COLUMN if step.role == "prior" else step.subject[1] if len(step.subject) > 1 else None
            rows = step.rows if self.working.shows_rows and not self.blank else ()
            self._equations[step] = Equation(members, self._reason(step), step.name, rows, column, formula)
        return self._equations[step]

    def title_of(self, step: Step) -> Text:
        """What a step is, in a few words."""
        return self.say(f"step.{self._sort(step)}", **self._subject(step))

    def _subject(self, step: Step) -> dict[str, Any]:
        return dict(zip(("label", "feature", "value"), map(named, step.subject), strict=False))

    def _sort(self, step: Step) -> str:
        if step.role != "likelihood":
            return step.role.removeprefix("exact_")
        if len(step.subject) == 1:
            return "product"
        factor = self.sheet.factor(step.subject[1])
        if len(step.subject) == 2 and factor and not factor.is_single:
            return "observations"
        return "density" if isinstance(factor, GaussianFactor) else "cell" if len(step.subject) == 3 else "likelihood"

    def _reason(self, step: Step) -> Text:
        sort, subject = self._sort(step), self._subject(step)
        if isinstance(step, Frequency):
            return self._counting(step, subject)
        if sort == "prior" and step.inputs:
            return self.say(
                "why.uniform" if self.problem.conventions.priors == "uniform" else "why.rest_prior", **subject
            )
        if (not step.inputs and sort not in ("product", "rest")) or step in self.abridged.stated_deviations:
            return self.say("why.stated", step=self.title_of(step))
        if sort == "mean" and step.role == "mean" and self.problem.conventions.round_parameters is not None:
            return self.say("why.rounded", places=self.problem.conventions.round_parameters)
        return self.say(f"why.{sort}", **subject)

    def _counting(self, step: Frequency, subject: dict[str, Any]) -> Text:
        counts = {
            "count": None if self.blank else rational(step.count),
            "matching": self.worked_out(step.count),
            "total": self.worked_out(step.total),
        }
        why = "why_single" if counts["count"] in (0, 1) and rational(step.total) == 1 else "why"
        if step.role == "prior":
            return self.say(f"{why}.counted_prior", **subject, **counts)
        label, feature, value = *step.subject[:2], step.value
        kind = self.model.features[feature].kind
        sort = "known_rows" if kind == "categorical" and self._has_unknown_cells(label, step.total) else kind
        event = together(self.symbols.equality(feature, value))
        return self.say(f"{why}.{sort}", **subject | {"value": named(value)}, event=event, **counts)

    def _has_unknown_cells(self, label: str, known: Expr) -> bool:
        sizes = self.model.sizes
        return sizes is not None and sizes[self.sheet.classes.position(label)] != rational(known)
