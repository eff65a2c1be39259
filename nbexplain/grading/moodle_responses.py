"""The Responses report of a Moodle quiz that was made from an exam's moodle.xml, and what that file does for it."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from nbexplain.base.errors import Place, fault, require
from nbexplain.exact.decimals import significant
from nbexplain.exact.expr import Step
from nbexplain.grading.student_columns import words
from nbexplain.grading.variant_markers import FINGERPRINT, MIXED, VariantMarkers
from nbexplain.marking.marker import Marker
from nbexplain.tables.labels import fold
from nbexplain.tables.table import Column, Table

_CLOZE = re.compile(rf"{FINGERPRINT.pattern}/(V[0-9]+)/([0-9]+)/([0-9]+)", re.IGNORECASE)
_ESSAY = re.compile(rf"{FINGERPRINT.pattern}/([\w.-]+)", re.IGNORECASE)
_OPENS_TAG = re.compile(r"<(?=\S)")  # a download drops all from here to the next >
_WIDE_LESS_THAN = "\uff1c"
_LOST = "<…"  # in place of what a download may have dropped. It cannot be read, and so goes to review
_NOTHING = "-"  # a cell for which Moodle has no value
_FINEST_PLACE = -20  # Moodle widens every tolerance by 1e-28
_LARGEST_MAGNITUDE = 200


class MoodleAttempt(NamedTuple):
    """What one row of the responses answers."""

    variant: str  # as typed
    answers: dict[str, str]
    is_unfinished: bool = False
    maybe_cut: frozenset[str] = frozenset()


def cloze_tag(fingerprint: str, variant: str, problem: int, gaps: int) -> str:
    return f"{fingerprint}/{variant}/{problem}/{gaps}"


def essay_tag(fingerprint: str, name: str) -> str:
    return f"{fingerprint}/{name}"


def as_option(label: str) -> str:
    """So that a class such as <=50K comes back in a download."""
    return _OPENS_TAG.sub(_WIDE_LESS_THAN, label)


def power_of(step: Step, digits: int) -> int:
    """Of ten, which the question prints after a gap whose figure Moodle could not tell from 0. Otherwise 0."""
    if step.symbolic:
        return 0
    magnitude = significant(step, digits + 1).magnitude
    return magnitude if magnitude - digits < _FINEST_PLACE or magnitude > _LARGEST_MAGNITUDE else 0


def moodle_attempts(table: Table, students: Column, markers: VariantMarkers) -> Iterator[MoodleAttempt]:
    """Headings are translated, so a question is known by what its text holds."""
    columns = [column for column in table.columns.values() if column.name != students.name]
    pairs = [pair for pair in pairwise(columns) if any(_is_question(cell, markers) for cell in pair[0].cells)]
    if not any(_ESSAY.search(cell) for questions, _ in pairs for cell in questions.cells):
        pairs = pairs[:1]  # a quiz with no tags has the whole exam in one question
    require(pairs, table.source, "no_variant_column")
    for _, answered in pairs:
        is_key = re.search("right|corre[ct]|richtig|juste", fold(answered.name))
        require(not is_key, table.source, "moodle_key_column", column=answered.name)
    details = list(takewhile(lambda column: column is not pairs[0][0], columns))
    for row in range(len(table)):
        reader = _AttemptReader(markers, table.place(row))
        for questions, answered in pairs:
            reader.read(questions.cell(row), answered.cell(row).strip(), answered.name)
        attempt = reader.attempt()
        yield attempt._replace(is_unfinished=_is_unfinished(attempt, [fold(column.cell(row)) for column in details]))


def _is_unfinished(attempt: MoodleAttempt, details: list[str]) -> bool:
    """`details` are the cells before the questions.

    The state is translated. In any language, though, an unfinished attempt has a dash for its end and for its grade.
    """
    if any(cell in words("unfinished") for cell in details):
        return True
    return bool(attempt.variant) and _NOTHING in details and not any(attempt.answers.values())


def _is_question(cell: str, markers: VariantMarkers) -> bool:
    return bool(_ESSAY.search(cell) or (len(cell) > 20 and _id_in(cell, markers)))


def _id_in(question: str, markers: VariantMarkers) -> str:
    return next((id for id in re.findall(r"\bV[0-9]+\b", question) if id in markers), "")


class _AttemptReader:
    """One student's questions, in any order."""

    def __init__(self, markers: VariantMarkers, place: Place) -> None:
        self.markers = markers
        self.place = place
        self.scheme = markers.first.scheme
        self.variants: dict[int, str] = {}  # by problem
        self.answers: dict[str, str] = {}
        self.maybe_cut: set[str] = set()

    def read(self, question: str, response: str, column: str) -> None:
        if cloze := _CLOZE.search(question):
            variant, problem, gaps = cloze[1].upper(), int(cloze[2]), int(cloze[3])
            askables = [
                a for a in map(self.markers.first.askable, self.scheme.asked) if (a.part.number or 1) == problem
            ]
            names = [askable.name for askable in askables if askable.what or len(askables) == gaps]
            require(
                len(names) == gaps and variant in self.markers, self.place, "moodle_parts", column=column, parts=gaps
            )
            self._gaps(variant, names, response, column)
            self.variants[problem] = variant
        elif essay := _ESSAY.search(question):
            name = next((name for name in self.scheme.asked if fold(name) == fold(essay[1])), None)
            if name is None:
                raise fault(self.place, "moodle_parts", column=column, parts=1)
            self._take({name: "" if response == _NOTHING else response})
            if response != _NOTHING:  # a cut leaves no trace, and an essay that starts with < comes back empty
                self.maybe_cut.add(name)
        elif not self.answers and (variant := _id_in(question, self.markers)):
            self._gaps(variant, self.scheme.asked, response, column)
            self.variants[1] = variant

    def attempt(self) -> MoodleAttempt:
        if not self.answers:  # the student made no attempt
            return MoodleAttempt("", dict.fromkeys(self.scheme.asked, ""))
        for name in self.scheme.asked:
            require(name in self.answers, self.place, "moodle_missing", number=self.scheme.numbers[name])
        usual = next(iter(self.variants.values()), next(iter(self.markers)))
        ids = [self.variants.get(worked.number or 1, usual) for worked in self.markers.first.workbook.exercises]
        answers = {name: self.answers[name] for name in self.scheme.asked}
        return MoodleAttempt(
            usual if len(set(ids)) == 1 else MIXED.join(ids), answers, maybe_cut=frozenset(self.maybe_cut)
        )

    def _gaps(self, variant: str, names: list[str], response: str, column: str) -> None:
        if response in ("", _NOTHING):
            self._take(dict.fromkeys(names, ""))
            return
        parts = _parts(response)
        require(parts and max(parts) <= len(names), self.place, "moodle_parts", column=column, parts=len(names))
        marker = self.markers[variant]
        self._take({name: self._meant(marker, name, parts.get(at)) for at, name in enumerate(names, 1)})
        for at, name in enumerate(names, 1):
            is_essay = marker.askable(name).what is None and bool(self.answers[name])
            is_before_lost_gap = at < len(names) and at + 1 not in parts
            if is_essay or is_before_lost_gap or self.answers[name] == _LOST:
                self.maybe_cut.add(name)

    def _take(self, answers: dict[str, str]) -> None:
        for name in answers:
            require(name not in self.answers, self.place, "moodle_twice", number=self.scheme.numbers[name])
        self.answers |= answers

    def _meant(self, marker: Marker, name: str, typed: str | None) -> str:
        """Moodle lists every gap, even an empty one. So one that is not there was dropped from the download."""
        askable = marker.askable(name)
        if typed is None:
            return _LOST
        if askable.choice:
            labels = askable.choice.labels
            stripped = [re.sub(r"<(?=\S)[^>]*>?", "", label).strip() for label in labels if _OPENS_TAG.search(label)]
            return _LOST if typed in stripped else {as_option(label): label for label in labels}.get(typed, typed)
        if not (askable.step and self.markers.fingerprint):  # the first exams printed no powers
            return typed
        power = power_of(askable.step, marker.rules(name).digits or 0)
        has_own_power = re.search(r"[eE^]", typed)
        if not power or has_own_power or not re.search("[1-9]", typed):
            return typed
        return f"{typed}e{power}" if re.fullmatch(r"[-+]?[0-9.,]+", typed) else f"({typed})*10^({power})"


def _parts(response: str) -> dict[int, str]:
    """Of "part 1: 2/9; part 2: 0,0141", in any language."""
    word = re.match(r"(\D+?)\s*1\s*:", response)
    if word is None:
        return {}
    pieces = re.split(rf"(?:^|;\s*){re.escape(word[1])}\s*([0-9]+)\s*:", response)
    return {int(number): text.strip() for number, text in zip(pieces[1::2], pieces[2::2], strict=True)}
