"""The kinds of step that a problem asks, by which a student sees what keeps going wrong."""

from collections import defaultdict
from typing import TypeAlias

from nbexplain.report.context import ReportContext
from nbexplain.report.solution.naming import in_words
from nbexplain.solver.workbook import Askable
from nbexplain.typeset.document import Inline, Text

_Topic: TypeAlias = tuple[str, str]  # a part's label, and the start of a step's name, such as "prior"


class Topics:
    """The topics of one problem. A topic is a kind of step in one part, and takes its title from the first variant."""

    def __init__(self) -> None:
        self._titles: dict[_Topic, Text] = {}

    @property
    def titles(self) -> list[Text]:
        return list(self._titles.values())

    def add(self, report: ReportContext, asked: list[Askable]) -> None:
        """Add the topics of what one part asks."""
        groups: dict[_Topic, list[Askable]] = defaultdict(list)
        for askable in asked:
            groups[_topic(askable)].append(askable)
        for topic, group in groups.items():
            if topic not in self._titles:
                self._titles[topic] = _title(report, group)

    def position(self, askable: Askable) -> int:
        return list(self._titles).index(_topic(askable))


def _topic(askable: Askable) -> _Topic:
    name = askable.answer.name if askable.answer else ""
    return askable.part.label, name.partition(".")[0]


def _title(report: ReportContext, group: list[Askable]) -> Text:
    """A topic's title. It has words and no symbols, which would hold the values that one variant observes."""
    part, asked = group[0].part, [askable.answer for askable in group if askable.answer]
    words = in_words(report.part_context(part), asked) if asked else ()
    if not words or not isinstance(words[0], str):
        words = report.locale.language.listed([report.title_of(askable) for askable in group])
    first, *rest = words
    if part.part.label:
        return (f"({part.part.label}) ", _capitalised(first), *rest)
    return (_capitalised(first), *rest)


def _capitalised(start: Inline) -> Inline:
    return start[:1].upper() + start[1:] if isinstance(start, str) else start
