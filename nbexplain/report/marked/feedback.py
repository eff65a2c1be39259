"""Marks told to a student, and as JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from sympy import Rational

from nbexplain.errors import clipped
from nbexplain.exact.decimals import to_places
from nbexplain.exact.expr import Number, Step, total
from nbexplain.marking.alternatives import Slip
from nbexplain.marking.grading import totals
from nbexplain.marking.marker import Mark, Marker
from nbexplain.marking.mistakes import counted_table
from nbexplain.marking.scheme import CHOICES
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.story.question import answer
from nbexplain.report.story.tell import titled
from nbexplain.solver.estimates import Frequency
from nbexplain.typeset.document import (
    Block,
    Document,
    Inline,
    Paragraph,
    Section,
    Styled,
    Table,
    TableColumn,
    Text,
    table_row,
)
from nbexplain.typeset.language import named
from nbexplain.typeset.maths import slashed
from nbexplain.typeset.writers.plain import PlainWriter

_LONGEST_QUOTE = 200


class Tutor:
    """Explains marks on one problem. What is the same for every student is worded once."""

    def __init__(self, narrator: Narrator, marker: Marker) -> None:
        self.narrator = narrator
        self.marker = marker
        self.say = narrator.say
        self._keys: dict[str, tuple[Text, Text]] = {}

    def feedback(
        self, marks: Mapping[str, Mark], student: str = "", comments: Mapping[str, str] | None = None
    ) -> Document:
        comments = comments or {}
        points, out_of = map(self.points, totals(marks))
        columns = [TableColumn(self.say(f"column.{name}")) for name in ("step", "typed", "key", "verdict")]
        rows = tuple(
            table_row(
                self.title(mark.name),
                clipped(mark.typed, 40),
                self.key(mark.name),
                self.say(f"verdict.{mark.verdict}"),
                f"{self.points(mark.points)}/{self.points(mark.out_of)}" if mark.out_of else "–",
                marked=mark.verdict != "correct",
            )
            for mark in marks.values()
        )
        table = Table((*columns, TableColumn(self.say("column.points"), "right")), rows)
        score = self.narrator.paragraph("feedback.total", "answer", points=Styled(points, "strong"), out_of=out_of)
        sections = [Section((), (score, table))]
        sections += [
            Section(
                (*self.title(mark.name), ": ", *self.say(f"verdict.{mark.verdict}")),
                tuple(self._explained(mark, comments.get(name))),
                2,
            )
            for name, mark in marks.items()
            if mark.verdict != "correct" or name in comments
        ]
        document = titled(self.narrator, sections, "title.feedback")
        return replace(document, title=f"{document.title} — {student}") if student else document

    def points(self, value: Rational) -> str:
        return points_text(value).replace(".", self.narrator.figures.decimal_sign)

    def title(self, name: str) -> Text:
        return self._worded(name)[0]

    def key(self, name: str) -> Text:
        return self._worded(name)[1]

    def _worded(self, name: str) -> tuple[Text, Text]:
        if name not in self._keys:
            sheet = self.narrator.sheet
            if name in CHOICES:
                labels = sheet.prediction if name == "prediction" else sheet.decision
                self._keys[name] = (
                    self.say(f"step.{name}"),
                    self.narrator.language.listed([(label,) for label in labels], "or"),
                )
            else:
                step = self.marker.step(name)
                self._keys[name] = self.narrator.title_of(step), (slashed(self.narrator.working.value(step)),)
        return self._keys[name]

    def _explained(self, mark: Mark, comment: str | None) -> Iterator[Block]:
        wrote = self.say("feedback.wrote", typed=Styled(clipped(mark.typed, _LONGEST_QUOTE), "typed"))
        yield Paragraph((*(() if mark.verdict == "blank" else (*wrote, " ")), *self.why(mark)))
        if comment:
            yield self.narrator.paragraph("feedback.comment", comment=comment)
        if mark.name in CHOICES:
            yield replace(answer(self.narrator)[CHOICES.index(mark.name)], tone="plain")
        else:
            yield self.narrator.equation(self.marker.step(mark.name))

    def why(self, mark: Mark) -> Text:
        if mark.slips:
            step = self.marker.step(mark.name)
            lead = () if len(mark.slips) == 1 else self.say("feedback.together" if mark.together else "feedback.rivals")
            sentences = [lead, *(self.mistake(slip, step) for slip in mark.slips)]
            return tuple(part for sentence in sentences if sentence for part in (" ", *sentence))[1:]
        if mark.cause:
            return self.say(f"feedback.{mark.cause}", digits=self.marker.scheme.digits or 2)
        if mark.verdict == "carried":
            return self.say(
                "feedback.carried",
                steps=self.narrator.language.listed([self._symbol(name) for name in mark.carried_from]),
            )
        return self.say(
            "feedback.other_label" if mark.verdict == "wrong" and mark.name in CHOICES else f"feedback.{mark.verdict}"
        )

    def _symbol(self, name: str) -> Text:
        return (self.narrator.symbols.heading(self.marker.step(name)),)

    def mistake(self, slip: Slip, step: Step) -> Text:
        """A sentence with the figures of one place where the mistake was made, in the answer's own class if it can."""
        site = min(slip.changes, key=lambda site: site.subject[:1] != step.subject[:1])
        details: dict[str, Inline] = {"label": named(site.subject[0])} if site.subject else {}
        key, number = slip.name, self.narrator.number
        if isinstance(site, Frequency):
            details |= {"own": number(site.total), "size": number(site.values), "matching": number(site.count)}
        if table := counted_table(self.narrator.sheet, site):
            details |= {"feature": named(table.feature), "all": number(total(table.totals))}
            key += "-words" * (slip.name == "all-rows-denominator" and table.kind == "multinomial")
        return self.say(f"mistake.{key}", **details)


def points_text(value: Rational) -> str:
    """To four decimals at most."""
    return str(value.p) if value.q == 1 else str(to_places(Number(value), 4).trimmed())


def marks_data(tutor: Tutor, marks: Mapping[str, Mark]) -> dict[str, Any]:
    def number(value: Rational) -> int | float:
        return value.p if value.q == 1 else value.p / value.q

    points, out_of = totals(marks)
    return {
        "points": number(points),
        "out_of": number(out_of),
        "answers": {
            name: {
                "typed": mark.typed,
                "verdict": mark.verdict,
                "mistakes": mark.mistakes,
                "points": number(mark.points),
                "out_of": number(mark.out_of),
                "review": mark.verdict == "unreadable" or mark.cause == "invented",
                "feedback": PlainWriter().text(tutor.why(mark)),
            }
            for name, mark in marks.items()
        },
    }
