"""Which question a column of responses answers: by its step's name, or by the number or wording on the paper."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from nbexplain.base.errors import InputError, bare
from nbexplain.marking.marker import Marker
from nbexplain.solver.roles import role_of
from nbexplain.tables.labels import fold

Words: TypeAlias = tuple[str, ...]

_LEAD = re.compile(
    r"(question|pregunta|answer|response|respuesta|exercise|ejercicio|problema?|part|apartado)\b\.?\s*|[qp]\.?\s*(?=\d)"
)
_POINTS = re.compile(r"[(\[][≈\s]*[\d.,]+\s*(points?|puntos?|pts?|p)\.?[)\]]")
_WORD = re.compile(r"\d+|[^\W\d_]+|[^\w\s.,:;()\[\]¿?*]")
_NUMBERED = re.compile(r"(.{1,30}?)(?:[.):]|\s[-–])\s+(\D.*)", re.DOTALL)


class Headings:
    def __init__(self, marker: Marker, wordings: Mapping[str, Iterable[str]], columns: Mapping[str, str]) -> None:
        """`wordings` has each question's, in every language. `columns` maps headings to names or numbers."""
        self.marker = marker
        self.numbered: dict[Words, list[str]] = defaultdict(list)
        self.worded: dict[Words, list[str]] = defaultdict(list)
        scheme = marker.scheme
        for label, names in scheme.questions.items():
            for position, name in enumerate(names, 1):
                numbers = {_words(label), _words(f"{label}.{position}")}
                for number in numbers - {()}:
                    self.numbered[number].append(name)
                for wording in {_words(wording) for wording in wordings.get(name, ())} - {()}:
                    for number in numbers | {()}:
                        self.worded[number + wording].append(name)
        self.mapped = scheme.columns | {fold(heading): self._meant(heading, to) for heading, to in columns.items()}

    def named(self, heading: str) -> str | None:
        """The step that a heading names, or that the lecturer has mapped it to."""
        try:
            found = self.marker.workbook.find(heading) if heading else None
        except InputError:  # a column called Error is no question of ours
            found = None
        is_further = found and found.what and role_of(found.what).kind
        if found and is_further and "." not in heading and found.name not in self.marker.scheme.numbers:
            found = None
        return self.mapped.get(fold(heading)) or (found.name if found else None)

    def printed(self, heading: str) -> list[str]:
        """The questions that the paper prints so; several if the heading does not tell them apart."""
        words = _words(heading)
        if found := self.numbered.get(words) or self.worded.get(words):
            return found
        numbered = _NUMBERED.fullmatch(heading)  # a number, and then the lecturer's own wording
        if numbered is None:
            return []
        by_number, by_wording = self.numbered.get(_words(numbered[1]), []), self.worded.get(_words(numbered[2]))
        return [name for name in by_number if by_wording is None or name in by_wording]

    def _meant(self, heading: str, to: str) -> str:
        found = self.marker.workbook.find(to)
        names = [found.name] if found else self.printed(to)
        if len(names) != 1:
            raise self.marker.workbook.no_such_step(to, heading)
        return names[0]


def _words(text: str) -> Words:
    """2b, 2.b and "Question 2 (b)" are all the same."""
    plain = re.sub(r"(?<=\w)-(?=\w)", " ", _POINTS.sub("", bare(text)).strip())
    lead = _LEAD.match(plain)
    return tuple(_WORD.findall(plain[lead.end() :] if lead else plain))
