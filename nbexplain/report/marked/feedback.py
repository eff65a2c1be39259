"""Marks told to a student, and as JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from sympy import Rational

from nbexplain.errors import clipped
from nbexplain.exact.expr import total
from nbexplain.marking.alternatives import Slip
from nbexplain.marking.mark import Mark, totals
from nbexplain.marking.marker import Marker
from nbexplain.marking.mistakes import counted_table
from nbexplain.report.story.conclusion import chosen
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.story.posing import Posing
from nbexplain.report.story.tell import model_answer
from nbexplain.report.telling import Telling
from nbexplain.report.voice import sentences
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.workbook import WorkedPart
from nbexplain.typeset.document import (
    Block,
    Document,
    Equation,
    Inline,
    Paragraph,
    Section,
    Styled,
    Table,
    TableColumn,
    TableRow,
    Text,
    table_row,
)
from nbexplain.typeset.language import named
from nbexplain.typeset.maths import slashed
from nbexplain.typeset.writers.plain import PlainWriter

_LONGEST_QUOTE = 200


class Tutor:
    """Explains marks on one workbook. What is the same for every student is worded once."""

    def __init__(self, telling: Telling, marker: Marker) -> None:
        self.telling = telling
        self.marker = marker
        self.voice = telling.voice
        self.say = telling.voice.say
        self._titles: dict[str, Text] = {}
        self._keys: dict[str, Text] = {}

    def feedback(
        self,
        marks: Mapping[str, Mark],
        student: str = "",
        comments: Mapping[str, str] | None = None,
        scale: Rational | None = None,
    ) -> Document:
        comments = comments or {}
        points, out_of = totals(marks.values())
        score = self.say(
            "feedback.total", points=Styled(self.voice.points(points), "strong"), out_of=self.voice.points(out_of)
        )
        if scale and out_of:
            scaled = self.say(
                "feedback.scaled", points=self.voice.points(points * scale / out_of), out_of=self.voice.points(scale)
            )
            score = sentences(score, scaled)
        columns = [TableColumn(self.say(f"column.{name}")) for name in ("step", "typed", "key", "verdict")]
        table = Table((*columns, TableColumn(self.say("column.points"), "right")), tuple(self._rows(marks)))
        sections = [Section((), (Paragraph(score, "answer"), table))]
        sections += [
            Section(
                (*self.title(mark.name), ": ", *self.say(f"verdict.{mark.verdict}")),
                tuple(self._explained(mark, comments.get(name))),
                2,
            )
            for name, mark in marks.items()
            if mark.verdict != "correct" or name in comments
        ]
        document = self.telling.titled(sections, "title.feedback")
        return replace(document, title=f"{document.title} — {student}") if student else document

    def _rows(self, marks: Mapping[str, Mark]) -> Iterator[TableRow]:
        """Each answer, under the points of its problem and its part."""
        groups = subtotals(self.marker, marks)
        by_part = sorted(marks.values(), key=lambda mark: self.marker.workbook.parts.index(self.part(mark.name)))
        for mark in by_part:
            part = self.part(mark.name)
            for label in (str(part.number or ""), part.label):
                if label in groups and label != mark.name:
                    yield table_row(Styled(label, "strong"), "", "", "", self._share(*groups.pop(label)), ruled=True)
            yield table_row(
                self.title(mark.name),
                clipped(mark.typed, 40),
                self.key(mark.name),
                self.say(f"verdict.{mark.verdict}"),
                self._share(mark.points, mark.out_of),
                marked=mark.verdict != "correct",
            )

    def _share(self, points: Rational, out_of: Rational) -> str:
        return f"{self.voice.points(points)}/{self.voice.points(out_of)}" if out_of else "–"

    def part(self, name: str) -> WorkedPart:
        return self.marker.askable(name).part

    def narrator(self, name: str) -> Narrator:
        return self.telling.narrator(self.part(name))

    def title(self, name: str) -> Text:
        """With its number on the paper, where there are parts."""
        if name not in self._titles:
            label = self.part(name).label
            number = (self.marker.scheme.numbers.get(name, label),) if label else ()
            self._titles[name] = sentences(number, self.telling.title_of(self.marker.askable(name)))
        return self._titles[name]

    def wordings(self, name: str) -> Iterator[Text]:
        """The ways in which a paper puts a question."""
        askable = self.marker.askable(name)
        yield self.telling.title_of(askable)
        if askable.step:
            symbol = (self.narrator(name).symbols.heading(askable.step),)
            yield from (symbol, sentences(self.telling.title_of(askable), symbol))
        elif askable.choice is None:
            posing = self._posing(askable.part)
            yield (_plain(posing.words_of(askable.part) or posing.statement()),)

    def key(self, name: str) -> Text:
        if name not in self._keys:
            askable = self.marker.askable(name)
            if askable.step:
                self._keys[name] = (slashed(self.narrator(name).working.value(askable.step)),)
            else:
                winners = askable.choice.winners if askable.choice else ["–"]
                self._keys[name] = self.voice.language.listed([(label,) for label in winners], "or")
        return self._keys[name]

    def plain_answer(self, name: str) -> str:
        """The model answer of an open question."""
        return _plain(model_answer(self._posing(self.part(name)), self.part(name)))

    def _posing(self, part: WorkedPart) -> Posing:
        return Posing(self.telling, next(one for one in self.marker.workbook.exercises if part in one.parts))

    def _explained(self, mark: Mark, comment: str | None) -> Iterator[Block]:
        askable = self.marker.askable(mark.name)
        typed = clipped(mark.typed, _LONGEST_QUOTE) if askable.what else mark.typed
        wrote = () if mark.verdict == "blank" else self.say("feedback.wrote", typed=Styled(typed, "typed"))
        yield Paragraph(sentences(wrote, self.why(mark)))
        if comment:
            yield self.voice.paragraph("feedback.comment", comment=comment)
        if askable.step:
            yield self.narrator(mark.name).equation(askable.step)
        elif askable.choice:
            yield replace(chosen(self.narrator(mark.name), askable.choice.name), tone="plain")
        else:
            yield from model_answer(self._posing(askable.part), askable.part)

    def why(self, mark: Mark) -> Text:
        askable = self.marker.askable(mark.name)
        if mark.slips:
            lead = () if len(mark.slips) == 1 else self.say("feedback.together" if mark.together else "feedback.rivals")
            return sentences(lead, *(self.mistake(slip, mark.name) for slip in mark.slips))
        if mark.cause and mark.cause != "same_mistake":
            return self.say(f"feedback.{mark.cause}", digits=self.marker.rules(mark.name).digits or 2)
        if mark.verdict == "carried":
            symbols = self.narrator(mark.name).symbols
            steps = self.voice.language.listed([(symbols.heading(figure.step),) for figure in mark.carried_from])
            return self.say("feedback.carried", steps=steps)
        return self.say(
            "feedback.other_label" if mark.verdict == "wrong" and askable.choice else f"feedback.{mark.verdict}"
        )

    def mistake(self, slip: Slip, name: str) -> Text:
        """A sentence with the figures of one place where the mistake was made, in the answer's own class if it can."""
        narrator, step = self.narrator(name), self.marker.askable(name).step
        assert step
        if not slip.changes:
            return self.say(f"mistake.{slip.name}")
        site = min(slip.changes, key=lambda site: site.subject[:1] != step.subject[:1])
        details: dict[str, Inline] = {"label": named(site.subject[0])} if site.subject else {}
        key, number = slip.name, narrator.number
        if isinstance(site, Frequency):
            details |= {"own": number(site.total), "size": number(site.values), "matching": number(site.count)}
        if table := counted_table(narrator.sheet, site):
            details |= {"feature": named(table.feature), "all": number(total(table.totals))}
            key += "-words" * (slip.name == "all-rows-denominator" and table.kind == "multinomial")
        key += "-prior" * (key == "smoothing-without-m" and site.role == "prior")
        if len(site.subject) > 1:
            details["feature"] = named(site.subject[1])
        return self.say(f"mistake.{key}", **details)


def _plain(blocks: list[Block]) -> str:
    texts = (block.members if isinstance(block, Equation) else getattr(block, "text", ()) for block in blocks)
    return " ".join(map(PlainWriter().text, texts))


def subtotals(marker: Marker, marks: Mapping[str, Mark]) -> dict[str, tuple[Rational, Rational]]:
    """The points of each problem and each part, and what they are out of."""
    by_name = {mark.name: mark for mark in marks.values()}
    return {label: totals(by_name[name] for name in names) for label, names in marker.scheme.subtotals.items()}


def marks_data(tutor: Tutor, marks: Mapping[str, Mark]) -> dict[str, Any]:
    def number(value: Rational) -> int | float:
        return value.p if value.q == 1 else value.p / value.q

    points, out_of = totals(marks.values())
    parts = {
        label: {"points": number(own), "out_of": number(most)}
        for label, (own, most) in subtotals(tutor.marker, marks).items()
    }
    return {
        "points": number(points),
        "out_of": number(out_of),
        **({"parts": parts} if parts else {}),
        "answers": {
            name: {
                "typed": mark.typed,
                "verdict": mark.verdict,
                "mistakes": mark.mistakes,
                "points": number(mark.points),
                "out_of": number(mark.out_of),
                "review": mark.needs_review,
                "feedback": PlainWriter().text(tutor.why(mark)),
            }
            for name, mark in marks.items()
        },
    }
