"""How a class did: the spread of marks, the success of each step, and the commonest mistakes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from nbexplain.errors import listing
from nbexplain.marking.grading import Gradebook, Script
from nbexplain.marking.mark import added, totals
from nbexplain.marking.scheme import VERDICTS
from nbexplain.report.marked.feedback import Tutor, subtotals
from nbexplain.typeset.document import Block, Document, Section, Table, TableColumn, table_row
from nbexplain.typeset.pictures import Amount, bar_chart

_BANDS = 10


def summary(book: Gradebook, tutor: Tutor) -> Document:
    voice = tutor.voice
    scripts = [script for script in book.scripts if script.marks]
    sections = [Section((), tuple(_overview(book, scripts, tutor)))]
    if scripts:
        parts = {
            "spread": _spread(scripts, tutor),
            "parts": _parts(scripts, tutor),
            "steps": _steps(book, scripts, tutor),
            "mistakes": _mistakes(scripts, tutor),
        }
        sections += [
            Section(voice.say(f"heading.{name}"), found) for name, blocks in parts.items() if (found := tuple(blocks))
        ]
    document, own = tutor.telling.titled(sections, "title.summary"), voice.language.word("title.summary")
    return document if document.title == own else replace(document, title=f"{own}: {document.title}")


def _overview(book: Gradebook, scripts: list[Script], tutor: Tutor) -> Iterator[Block]:
    voice = tutor.voice
    if points := sorted(totals(script.marks.values())[0] for script in scripts):
        figures = {
            "mean": added(points) / len(points),
            "median": (points[len(points) // 2] + points[~(len(points) // 2)]) / 2,
            "lowest": points[0],
            "highest": points[-1],
            "out_of": totals(scripts[0].marks.values())[1],
        }
        written = {name: voice.points(value) for name, value in figures.items()}
        yield voice.paragraph("summary.overview", "answer", count=len(scripts), **written)
    if waiting := sum(item.is_open for item in book.items):
        yield voice.paragraph("summary.review", count=waiting)
    if unmarked := [script.student for script in book.scripts if not script.marks]:
        yield voice.paragraph("summary.unmarked", students=listing(unmarked))
    if book.unused_columns:
        yield voice.paragraph("summary.unused", columns=listing(book.unused_columns, 50))


def _spread(scripts: list[Script], tutor: Tutor) -> Iterator[Block]:
    shares = (
        points / out_of if out_of else 0 for points, out_of in (totals(script.marks.values()) for script in scripts)
    )
    bands = Counter(min(int(share * _BANDS), _BANDS - 1) for share in shares)
    bars = [
        (
            f"{10 * band}–{10 * band + 9 + (band == _BANDS - 1)} %",
            [Amount(bands[band] / max(bands.values()), str(bands[band]))],
        )
        for band in reversed(range(_BANDS))
    ]
    yield bar_chart(bars, [""], tutor.say("summary.spread"))


def _parts(scripts: list[Script], tutor: Tutor) -> Iterator[Block]:
    earned = [subtotals(tutor.marker, script.marks) for script in scripts]
    rows = []
    for label, (_, out_of) in earned[0].items():
        mean = added(own[label][0] for own in earned) / len(earned)
        rows.append(table_row(label, f"{tutor.voice.points(mean)}/{tutor.voice.points(out_of)}"))
    if rows:
        yield Table((TableColumn(()), TableColumn(tutor.say("summary.parts"), "right")), tuple(rows))


def _steps(book: Gradebook, scripts: list[Script], tutor: Tutor) -> Iterator[Block]:
    verdicts = {name: Counter(s.marks[name].verdict for s in scripts if name in s.marks) for name in book.names}
    earned = {name: found["correct"] + found["carried"] for name, found in verdicts.items()}
    bars = [
        (name, [Amount(count / len(scripts), f"{round(100 * count / len(scripts))} %")])
        for name, count in earned.items()
    ]
    yield bar_chart(bars, [""], tutor.say("summary.steps"))
    shown = sorted(VERDICTS, key=lambda verdict: verdict in ("blank", "unreadable"))
    columns = (TableColumn(tutor.say(f"verdict.{verdict}"), "right") for verdict in shown)
    rows = (table_row(name, *(str(found[verdict]) for verdict in shown)) for name, found in verdicts.items())
    yield Table((TableColumn(tutor.say("column.step")), *columns), tuple(rows))


def _mistakes(scripts: list[Script], tutor: Tutor) -> Iterator[Block]:
    made = Counter(
        name for script in scripts for name in sorted({n for mark in script.marks.values() for n in mark.mistakes})
    )
    if not made:
        yield tutor.voice.paragraph("summary.no_mistakes")
        return
    most = max(made.values())
    bars = [(name, [Amount(count / most, str(count))]) for name, count in made.most_common()]
    yield bar_chart(bars, [""], tutor.say("summary.mistakes"))
    columns = (TableColumn(tutor.say("column.mistake")), TableColumn(tutor.say("column.meaning")))
    yield Table(columns, tuple(table_row(name, tutor.say(f"meaning.{name}")) for name, _ in bars))
