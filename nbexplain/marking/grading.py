"""A whole class marked, with the lecturer's decisions applied and the doubtful cases set aside."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from sympy import Rational

from nbexplain.errors import InputError, listing
from nbexplain.exact.decimals import to_places
from nbexplain.exact.expr import Number
from nbexplain.marking.copying import Keys
from nbexplain.marking.mark import Mark, totals
from nbexplain.marking.marker import Marker
from nbexplain.marking.markers import MIXED, Markers
from nbexplain.marking.precedents import ABOUT_THE_TEXT, Case, Precedents
from nbexplain.marking.responses import Response, Responses
from nbexplain.marking.review import Decision, Decisions, Item, item_id
from nbexplain.marking.scheme import VERDICTS, Verdict
from nbexplain.problem.schema import convert
from nbexplain.tables.labels import fold

_DAY_NUMBERS = range(36_526, 55_000)  # the years 2000 to 2050, as a spreadsheet counts days


@dataclass(frozen=True, eq=False)
class Script:
    """One row of the responses, marked."""

    student: str
    variant: str | None  # None if it is not known; then there are no marks
    marks: dict[str, Mark]
    items: list[Item]
    contacts: dict[str, str] = field(default_factory=dict)  # `name` and `email`, where `student` is something else
    comments: dict[str, str] = field(default_factory=dict)  # the lecturer's, by step

    @property
    def name(self) -> str:
        """For a person to read."""
        own = self.contacts.get("name")
        return f"{own} ({self.student})" if own and fold(own) != fold(self.student) else self.student

    @cached_property
    def totals(self) -> tuple[Rational, Rational]:
        return totals(self.marks.values())


@dataclass(frozen=True)
class Gradebook:
    scripts: list[Script]
    names: list[str]  # of the steps that count
    subtotals: dict[str, list[str]]  # the names under each problem and part
    unused_columns: list[str]
    items: list[Item]
    orphans: list[Decision]  # decisions about answers that are no longer there
    skipped: tuple[str, ...] = ()  # the numbers of the questions that this class was not put


def grade(responses: Responses, markers: Markers, decisions: Decisions, advance: Callable[[], None]) -> Gradebook:
    cohort = _Cohort(responses, markers, decisions)
    rows = []
    for response in responses.rows:
        rows.append(_Row(response, cohort))
        advance()
    scripts, items = [], []
    for script in (row.script() for row in rows):  # once every decision is known, since one may serve several rows
        items += script.items
        if not any(item.decision and item.decision.ruling == "drop" for item in script.items):
            scripts.append(script)
    scheme = markers.first.scheme
    return Gradebook(
        scripts,
        names=scheme.asked or responses.names,
        subtotals=scheme.subtotals,
        unused_columns=responses.unused,
        items=items,
        orphans=list(decisions.unused.values()),
        skipped=tuple(number for name, number in scheme.numbers.items() if name in scheme.skipped),
    )


class _Cohort:
    """What the rows of one class share."""

    def __init__(self, responses: Responses, markers: Markers, decisions: Decisions) -> None:
        self.markers = markers
        self.decisions = decisions
        self.from_spreadsheet = responses.from_spreadsheet
        self.keys = Keys(markers)
        self.rows_of = Counter(fold(response.student) for response in responses.rows)
        self.precedents = Precedents()
        self.seen: Counter[object] = Counter()


class _Row:
    """One response on its way to a script. Each doubt becomes an item to review, which may bring a decision."""

    def __init__(self, response: Response, cohort: _Cohort) -> None:
        self.response, self.cohort = response, cohort
        self.student = response.student or f"({response.place})"
        self.items: list[Item] = []
        # Rows of one name are told apart by their answers, so that sorting the file does not move a decision.
        self.identity = (fold(response.student), tuple(response.answers.values()))
        cohort.seen[self.identity] += 1
        self._settle_name()
        self.variant, self.marks = self._marked()
        self.decided = self._decided(self.marks)
        self.doubts: dict[str, str | None] = {}
        self.cases: dict[str, Case] = {}
        if self.variant is not None:
            self._set_aside(self.variant)

    def _marked(self) -> tuple[str | None, dict[str, Mark]]:
        markers, response = self.cohort.markers, self.response
        variant = markers.id_of(response.variant)
        if variant is None and (variant := self._meant_variant("variant")) is None:
            return None, {}
        marks = markers[variant].mark(response.answers)
        if len(markers) > 1 and MIXED not in variant and (other := self.cohort.keys.followed(variant, marks)):
            meant = self._meant_variant("other_variant", variant=other[0], steps=listing(other[1]))
            if meant not in (None, variant):
                variant, marks = meant, markers[meant].mark(response.answers)
        if all(mark.verdict == "blank" for mark in marks.values()):
            self._flag("all_blank")
        return variant, marks

    def _set_aside(self, variant: str) -> None:
        marker = self.cohort.markers[variant]
        for name, mark in self.marks.items():
            self.doubts[name] = self._doubt(mark, marker)
            if self.doubts[name] in ABOUT_THE_TEXT:
                self.cases[name] = Case.of(mark, variant, self.marks, marker)
                self.cohort.precedents.add(self.cases[name], self.decided.get(name))

    def script(self) -> Script:
        marks = {} if self.variant is None else self._reviewed(self.variant)
        comments = {name: decision["comment"] for name, decision in self.decided.items() if decision["comment"]}
        return Script(self.student, self.variant, marks, self.items, self.response.contacts, comments)

    def _names(self) -> list[str]:
        """An id that a spreadsheet shows as 007 was once read as 7, and decisions of that time go by it."""
        student = self.identity[0]
        is_padded = self.cohort.from_spreadsheet and student.isdecimal() and student.startswith("0")
        return [student, student.lstrip("0")] if is_padded else [student]

    def _flag(self, reason: str, typed: str = "", **details: object) -> Decision | None:
        """Send the whole row to review."""
        turn = self.cohort.seen[self.identity]
        ids = [item_id((student, self.identity[1]), turn, reason) for student in self._names()]
        decision = self.cohort.decisions.take(ids, self.student, "")
        self.items.append(Item(ids[0], self.student, "", typed, reason, details, decision))
        if decision and decision.ruling not in ("", "keep", "drop"):
            raise decision.fault("row_decision")
        return decision

    def _settle_name(self) -> None:
        rows_of, decision = self.cohort.rows_of, None
        if not self.response.student:
            decision = self._flag("unnamed", place=self.response.place)
        elif (count := rows_of[fold(self.student)]) > 1:
            decision = self._flag("repeated", place=self.response.place, count=count)
        elif self.cohort.decisions.has_row(self.student):
            decision = self._flag("added")
        if decision and (name := decision["read_as"]) not in ("", self.student):
            if rows_of[fold(name)]:
                raise decision.fault("name_taken", name=name)
            self.student = name

    def _meant_variant(self, reason: str, **details: object) -> str | None:
        markers, decision = self.cohort.markers, self._flag(reason, self.response.variant, **details)
        if not decision or not (meant := decision["read_as"]):
            return None
        if (variant := markers.id_of(meant)) is None:
            raise decision.fault("not_a_variant", typed=meant, known=listing(markers))
        return variant

    def _reviewed(self, variant: str) -> dict[str, Mark]:
        """What the lecturer has read anew is marked again, so that it carries; then their verdicts go on top."""
        marker, answers, marks = self.cohort.markers[variant], self.response.answers, self.marks
        precedents = self.cohort.precedents
        own = {name: decision for name, decision in self.decided.items() if decision.settles}
        shared = {
            name: decision
            for name, case in self.cases.items()
            if name not in own and (decision := precedents.settling(case))
        }
        settled, doubts = own | shared, dict(self.doubts)
        if meant := {name: decision["read_as"] for name, decision in settled.items() if decision["read_as"]}:
            marks = marker.mark(answers | meant)
            for name, mark in marks.items():
                if name in meant and mark.verdict == "unreadable":
                    raise settled[name].fault("read_as_unreadable", typed=meant[name])
                if name not in self.cases and name not in meant:
                    doubts[name] = self._doubt(mark, marker)
            marks |= {name: replace(marks[name], typed=answers.get(name, ""), read_as=meant[name]) for name in meant}
        for name in (name for name in marks if doubts[name] or name in self.decided):
            item = Item(
                self._answer_ids(name)[0],
                self.student,
                name,
                answers.get(name, ""),
                doubts[name] or "added",
                decision=self.decided.get(name),
                variant=variant,
                precedent=shared.get(name),
                alike=precedents.alike(self.cases[name]) if name in self.cases else 0,
            )
            self.items.append(item)
        return marks | {name: _overruled(marks[name], d, marker) for name, d in settled.items() if d["decision"]}

    def _decided(self, names: Iterable[str]) -> dict[str, Decision]:
        decisions, decided = self.cohort.decisions, {}
        for name in names if decisions else ():
            if decision := decisions.take(self._answer_ids(name), self.student, name):
                if not decision["item"] and self.cohort.rows_of[fold(self.student)] > 1:
                    raise decision.fault("several_rows", name=self.student)
                decided[name] = decision
        return decided

    def _answer_ids(self, name: str) -> list[str]:
        typed = self.response.answers.get(name, "")
        return [item_id(student or self.identity[1], name, typed) for student in self._names()]

    def _doubt(self, mark: Mark, marker: Marker) -> str | None:
        if mark.verdict == "unreadable":
            return mark.cause or "unreadable"
        if mark.needs_review:
            return mark.cause or mark.verdict
        if mark.verdict == "wrong" and _is_day_number(mark.typed):
            return "date"
        if self.cohort.from_spreadsheet and mark.verdict in ("close", "wrong") and mark.figure and not mark.slips:
            padded = mark.typed + ("0" if "." in mark.typed else ".00")
            if marker.mark({mark.name: padded})[mark.name].verdict == "correct":
                return "lost_zero"
        return None


def _is_day_number(typed: str) -> bool:
    return len(typed) == 5 and typed.isdecimal() and int(typed) in _DAY_NUMBERS


def _overruled(mark: Mark, decision: Decision, marker: Marker) -> Mark:
    """The decision is a verdict, or a number of points."""
    text = decision.ruling
    if text in VERDICTS and text != "open":
        return marker.credited(replace(mark, verdict=text, cause="lecturer", slips=mark.slips * (text == "wrong")))
    try:
        points = convert(text, Rational, decision.place)
    except InputError:
        points = -1
    if points in (to_places(Number(mark.out_of), places).value for places in (2, 4)):  # full marks, as they are printed
        points = mark.out_of
    if not 0 <= points <= mark.out_of:
        raise decision.fault("bad_decision", typed=text, most=str(to_places(Number(mark.out_of), 4).trimmed()))
    verdict: Verdict = "wrong" if points == 0 else "correct" if points == mark.out_of else "close"
    return replace(mark, verdict=verdict, cause="lecturer", slips=mark.slips * (points == 0), points=points)
