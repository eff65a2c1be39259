"""How a class did, for the lecturer. Every student that it names leads to their feedback."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from sympy import Rational, S

from nbexplain.base.errors import clipped, listing
from nbexplain.grading.gradebook import Gradebook, MarkedScript
from nbexplain.marking.mark import added
from nbexplain.marking.scheme import Verdict
from nbexplain.report.feedback.pages import STYLESHEET
from nbexplain.report.feedback.spreadsheets import not_applied_note, reason
from nbexplain.report.feedback.writer import FeedbackWriter, subtotals
from nbexplain.typeset.document import (
    Block,
    Cell,
    Document,
    LineBreak,
    Link,
    Paragraph,
    Section,
    Styled,
    TableBlock,
    TableColumn,
    TableRow,
    Text,
    in_bold,
    table_row,
)
from nbexplain.typeset.pictures import BarValue, bar_chart

_BANDS = 10
_VERDICTS: tuple[Verdict, ...] = ("correct", "carried", "close", "wrong", "blank", "unreadable", "open")
_SHORT_REASONS = {"open": "verdict.open", "open_cut": "summary.open_cut"}  # without the model answer
_MOST_PENDING = 200
_LONGEST_QUOTE = 120


def summary(
    book: Gradebook,
    tutor_of: Callable[[str | None], FeedbackWriter],
    pages: Mapping[MarkedScript, str],
    scale: Rational | None,
) -> Document:
    """`tutor_of` gives a variant's, `pages` has the path of each marked script's feedback, and `scale` is --out-of."""
    return _SummaryWriter(book, tutor_of, pages, scale).document()


class _SummaryWriter:
    def __init__(
        self,
        book: Gradebook,
        tutor_of: Callable[[str | None], FeedbackWriter],
        pages: Mapping[MarkedScript, str],
        scale: Rational | None,
    ) -> None:
        self.book = book
        self.tutor_of = tutor_of
        self.feedback_writer = tutor_of(None)
        self.locale = self.feedback_writer.locale
        self.say = self.feedback_writer.say
        self.scripts = list(pages)
        self.links = {script: Link((script.name,), path) for script, path in pages.items()}
        self.out_of = self.scripts[0].totals[1] if self.scripts else S.Zero
        self.scale = scale / self.out_of if scale and self.out_of else S.One
        self.by_verdict: dict[str, dict[Verdict, list[MarkedScript]]] = {name: defaultdict(list) for name in book.names}
        for script in self.scripts:
            for name in book.names:
                self.by_verdict[name][script.marks[name].verdict].append(script)

    def document(self) -> Document:
        parts = {"review": self._pending()}
        if self.scripts:
            parts |= {
                "spread": self._spread(),
                "parts": self._parts(),
                "mistakes": self._mistakes(),
                "steps": self._steps(),
                "students": self._students(),
            }
        sections = [
            Section(self.say(f"heading.{name}"), found, anchor=name, style=name)
            for name, blocks in parts.items()
            if (found := tuple(blocks))
        ]
        contents = tuple(part for section in sections for part in (" · ", Link(section.title, f"#{section.anchor}")))
        sections.insert(0, Section((), (*self._overview(), Paragraph(contents[1:], "aside"))))
        if missed := list(self._missed()):
            sections += [Section(self.say("heading.missed"), ()), *missed]
        document, own = (
            self.feedback_writer.report.titled(sections, "title.summary"),
            self.locale.language.word("title.summary"),
        )
        title = own if document.title == own else f"{own}: {document.title}"
        return replace(document, title=title, stylesheet=STYLESHEET)

    def _points(self, value: Rational) -> str:
        return self.locale.points(value * self.scale)

    def _columns(self, *names: str) -> tuple[TableColumn, ...]:
        return tuple(TableColumn(self.say(f"column.{name}"), "right" if name == "points" else "left") for name in names)

    def _listed(self, scripts: list[MarkedScript]) -> Text:
        return tuple(part for script in scripts for part in (", ", self.links[script]))[1:]

    def _overview(self) -> Iterator[Block]:
        book, locale = self.book, self.locale
        if points := sorted(script.totals[0] for script in self.scripts):
            figures = {
                "mean": added(points) / len(points),
                "median": (points[len(points) // 2] + points[~(len(points) // 2)]) / 2,
                "lowest": points[0],
                "highest": points[-1],
                "out_of": self.out_of,
            }
            written = {name: self._points(value) for name, value in figures.items()}
            yield locale.paragraph("summary.overview", "answer", count=len(points), **written)
        unmarked: dict[str, list[str]] = defaultdict(list)
        for script in (script for script in book.scripts if script not in self.links):
            is_unfinished = any(item.reason == "unfinished" and item.is_open for item in script.items)
            unmarked["summary.unfinished" if is_unfinished else "summary.unmarked"].append(script.name)
        for why, students in unmarked.items():
            yield locale.paragraph(why, students=listing(students))
        if book.not_applied:
            yield Paragraph((locale.language.told(not_applied_note(book)),))
        if book.unused_columns:
            yield locale.paragraph("summary.unused", columns=listing(book.unused_columns, 50))
        if book.skipped:
            yield locale.paragraph("note.skipped", count=len(book.skipped), numbers=listing(book.skipped, 50))

    def _pending(self) -> Iterator[Block]:
        pending = [(script, item) for script in self.book.scripts for item in script.items if item.is_open]
        if not pending:
            return
        yield self.locale.paragraph("summary.review", count=len(pending))
        rows: list[TableRow] = []
        for script, item in pending[:_MOST_PENDING]:
            feedback_writer = self.tutor_of(item.variant)
            question = feedback_writer.title(item.step) if item.step else self.say("summary.whole_row")
            typed = (LineBreak(), Styled(clipped(item.typed, _LONGEST_QUOTE), "typed")) if item.typed else ()
            why = self.say(_SHORT_REASONS[item.reason]) if item.is_open_question else reason(item, feedback_writer)
            rows.append(table_row(self.links.get(script, script.name), (*question, *typed), why, ruled=bool(rows)))
        yield TableBlock(self._columns("student", "wrote", "why"), tuple(rows))
        if len(pending) > _MOST_PENDING:
            yield self.locale.paragraph("summary.and_more", "aside", count=len(pending) - _MOST_PENDING)

    def _spread(self) -> Iterator[Block]:
        shares = (script.totals[0] / self.out_of if self.out_of else 0 for script in self.scripts)
        bands = Counter(min(int(share * _BANDS), _BANDS - 1) for share in shares)
        bars = [
            (
                f"{10 * band}–{10 * band + 9 + (band == _BANDS - 1)} %",
                [BarValue(bands[band] / max(bands.values()), str(bands[band]))],
            )
            for band in reversed(range(_BANDS))
        ]
        yield bar_chart(bars, [""], self.say("summary.spread"))

    def _parts(self) -> Iterator[Block]:
        earned = [subtotals(self.feedback_writer.marker, script.marks) for script in self.scripts]
        problems = {str(worked.number): worked for worked in self.feedback_writer.marker.workbook.exercises}
        rows: list[TableRow] = []
        for label, (_, out_of) in earned[0].items():
            mean = added(own[label][0] for own in earned) / len(earned)
            heading = self.feedback_writer.heading(problems[label]) if label in problems else ()
            name = in_bold(heading) or f"({label.rpartition('.')[2]})"
            rows.append(table_row(name, f"{self._points(mean)}/{self._points(out_of)}", ruled=bool(heading and rows)))
        if rows:
            yield TableBlock((*self._columns("step"), TableColumn(self.say("summary.parts"), "right")), tuple(rows))

    def _mistakes(self) -> Iterator[Block]:
        made: dict[str, list[MarkedScript]] = defaultdict(list)
        for script in self.scripts:
            for name in _diagnoses(script):
                made[name].append(script)
        yield self.locale.paragraph("summary.mistakes" if made else "summary.no_mistakes", "aside")
        for name, scripts in sorted(made.items(), key=lambda item: -len(item[1])):
            count = self.say("summary.students", count=len(scripts))
            yield Paragraph((*in_bold(self.feedback_writer.meaning(name)), " (", *count, "): ", *self._listed(scripts)))

    def _steps(self) -> Iterator[Block]:
        yield self.locale.paragraph("summary.steps", "aside")
        met = [verdict for verdict in _VERDICTS if any(verdict in found for found in self.by_verdict.values())]
        rows: list[TableRow] = []
        for position, (name, found) in enumerate(self.by_verdict.items(), 1):
            title = self.feedback_writer.title(name)
            if found.keys() != {"correct"}:
                title = (Link(title, f"#question-{position}"),)
            counts = (Cell((str(len(found[v])),), style=v) if v in found else Cell(("–",)) for v in met)
            rows.append(TableRow((Cell(title), *counts)))
        columns = (TableColumn(self.say(f"verdict.{verdict}"), "right") for verdict in met)
        yield TableBlock(
            (*self._columns("step"), *columns), tuple(rows), keys=1 + len(met)
        )  # so that it is never split

    def _students(self) -> Iterator[Block]:
        has_variants = any(script.variant for script in self.scripts)
        rows: list[TableRow] = []
        for script in self.scripts:
            mistakes = tuple(
                part for name in _diagnoses(script) for part in (" · ", *self.feedback_writer.meaning(name))
            )[1:]
            variant = [script.variant or ""] if has_variants else []
            rows.append(table_row(self.links[script], *variant, self._points(script.totals[0]), mistakes))
        variants = ["variant"] if has_variants else []
        yield TableBlock(self._columns("student", *variants, "points", "meaning"), tuple(rows))

    def _missed(self) -> Iterator[Section]:
        for position, (name, found) in enumerate(self.by_verdict.items(), 1):
            lines = tuple(
                Paragraph((*in_bold(self.say(f"verdict.{verdict}")), ": ", *self._listed(found[verdict])))
                for verdict in _VERDICTS[1:]
                if verdict in found
            )
            if lines:
                yield Section(self.feedback_writer.title(name), lines, 2, anchor=f"question-{position}", style="missed")


def _diagnoses(script: MarkedScript) -> list[str]:
    return list(dict.fromkeys(slip.name for mark in script.marks.values() for slip in mark.diagnosis))
