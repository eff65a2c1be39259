"""The kinds of step that a problem asks, by which a student sees what keeps going wrong."""

from collections import defaultdict

from nbexplain.report.context import ReportContext
from nbexplain.report.solution.naming import in_words
from nbexplain.solver.workbook import Askable
from nbexplain.typeset.document import Inline, Text


class Topics:
    """Each part has its own. A topic keeps the words of the first variant that has it."""

    def __init__(self) -> None:
        self._words: dict[tuple[str, str], Text] = {}

    @property
    def titles(self) -> list[Text]:
        return list(self._words.values())

    def add(self, report: ReportContext, asked: list[Askable]) -> None:
        """Of one part."""
        groups: dict[tuple[str, str], list[Askable]] = defaultdict(list)
        for askable in asked:
            groups[_topic(askable)].append(askable)
        for topic, group in groups.items():
            if topic not in self._words:
                self._words[topic] = _title(report, group)

    def position(self, askable: Askable) -> int:
        return list(self._words).index(_topic(askable))


def _topic(askable: Askable) -> tuple[str, str]:
    name = askable.what.name if askable.what else ""
    return askable.part.label, name.partition(".")[0]


def _title(report: ReportContext, group: list[Askable]) -> Text:
    """Symbols would hold the values that one variant observes, so titles stand in for them."""
    part, named = group[0].part, [askable.what for askable in group if askable.what]
    words = in_words(report.context(part), named) if named else ()
    if not words or not isinstance(words[0], str):
        words = report.locale.language.listed([report.title_of(askable) for askable in group])
    first, *rest = words
    if part.part.label:
        return (f"({part.part.label}) ", _capitalised(first), *rest)
    return (_capitalised(first), *rest)


def _capitalised(start: Inline) -> Inline:
    return start[:1].upper() + start[1:] if isinstance(start, str) else start
