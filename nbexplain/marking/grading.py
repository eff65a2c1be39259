"""A whole class marked, with the lecturer's decisions applied and the doubtful cases set aside."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from sympy import Rational

from nbexplain.errors import InputError, listing
from nbexplain.marking.copying import Keys
from nbexplain.marking.marker import Mark, Marker
from nbexplain.marking.responses import Response, Responses, variant_id
from nbexplain.marking.review import Decision, Decisions, Item, item_id
from nbexplain.marking.scheme import VERDICTS, Verdict
from nbexplain.problem.schema import convert
from nbexplain.tables.labels import fold

_DAY_NUMBERS = range(36_526, 55_000)  # the years 2000 to 2050, as a spreadsheet counts days


@dataclass(frozen=True)
class Script:
    """One row of the responses, marked."""

    student: str
    variant: str | None  # None if it is not known; then there are no marks
    marks: dict[str, Mark]
    items: list[Item]


@dataclass(frozen=True)
class Gradebook:
    scripts: list[Script]
    names: list[str]  # of the steps that count
    unused_columns: list[str]
    items: list[Item]
    orphans: list[Decision]  # decisions about answers that are no longer there


def totals(marks: Mapping[str, Mark]) -> tuple[Rational, Rational]:
    """The points, and what they are out of."""
    return added([mark.points for mark in marks.values()]), added([mark.out_of for mark in marks.values()])


def added(points: list[Rational]) -> Rational:
    return sum((value * times for value, times in Counter(points).items()), Rational(0))


def grade(
    responses: Responses, markers: Mapping[str, Marker], decisions: Decisions, advance: Callable[[], None]
) -> Gradebook:
    grader = _Grader(responses, markers, decisions)
    scripts, items = [], []
    for response in responses.rows:
        script = grader.script(response)
        items += script.items
        if not any(item.decision and fold(item.decision["decision"]) == "drop" for item in script.items):
            scripts.append(script)
        advance()
    names = next(iter(markers.values())).scheme.asked or responses.names
    return Gradebook(scripts, names, responses.unused, items, list(decisions.unused.values()))


class _Grader:
    def __init__(self, responses: Responses, markers: Mapping[str, Marker], decisions: Decisions) -> None:
        self.markers = markers
        self.decisions = decisions
        self.from_spreadsheet = responses.from_spreadsheet
        self.keys = Keys(markers)
        self.rows_of = Counter(fold(response.student) for response in responses.rows)
        self.seen: Counter[object] = Counter()

    def script(self, response: Response) -> Script:
        student = response.student or f"({response.place})"
        items: list[Item] = []
        # Rows of one name are told apart by their answers, so that sorting the file does not move a decision.
        row = (fold(response.student), tuple(response.answers.values()))
        self.seen[row] += 1

        def flag(reason: str, typed: str = "", **details: object) -> Item:
            id = item_id(row, self.seen[row], reason)
            items.append(Item(id, student, "", typed, reason, details, self.decisions.take(id, student, "")))
            return items[-1]

        if not response.student:
            student = self._row_decision(flag("unnamed", place=response.place)) or student
        elif self.rows_of[row[0]] > 1:
            student = self._row_decision(flag("repeated", place=response.place, count=self.rows_of[row[0]])) or student
        elif self.decisions.has_row(student):
            student = self._row_decision(flag("added")) or student
        if student != response.student and (renamed := items[-1].decision) and self.rows_of[fold(student)]:
            raise renamed.fault(f'another row is already "{student}". Give another name, or decide drop.')
        variant = variant_id(response.variant, self.markers)
        if variant is None:
            variant = self._variant(flag("variant", response.variant))
        if variant is None:
            return Script(student, None, {}, items)
        marks = self.markers[variant].mark(response.answers)
        if len(self.markers) > 1 and (other := self.keys.followed(variant, marks)):
            meant = self._variant(flag("other_variant", response.variant, variant=other[0], steps=listing(other[1])))
            if meant not in (None, variant):
                variant, marks = meant, self.markers[meant].mark(response.answers)
        if all(mark.verdict == "blank" for mark in marks.values()):
            self._row_decision(flag("all_blank"))
        return Script(student, variant, self._reviewed(response, student, self.markers[variant], marks, items), items)

    def _row_decision(self, item: Item) -> str:
        """Checks it, and gives the name to use if the lecturer has supplied one."""
        if item.decision and fold(item.decision["decision"]) not in ("", "keep", "drop"):
            raise item.decision.fault(
                "the decision about a whole row is keep or drop. A name or a variant goes in read_as."
            )
        return item.decision["read_as"] if item.decision else ""

    def _variant(self, item: Item) -> str | None:
        meant = self._row_decision(item)
        if item.decision and meant and variant_id(meant, self.markers) is None:
            raise item.decision.fault(f'"{meant}" is not a variant. Choose from: {listing(self.markers)}.')
        return variant_id(meant, self.markers) if meant else None

    def _reviewed(
        self, response: Response, student: str, marker: Marker, marks: dict[str, Mark], items: list[Item]
    ) -> dict[str, Mark]:
        def id_of(mark: Mark) -> str:
            identity = fold(response.student) or tuple(response.answers.values())
            return item_id(identity, mark.name, response.answers.get(mark.name, ""))

        taken = (
            (name, self.decisions.take(id_of(mark), student, name)) for name, mark in marks.items() if self.decisions
        )
        decided = {name: decision for name, decision in taken if decision}
        for decision in decided.values():
            if not decision["item"] and self.rows_of[fold(student)] > 1:
                raise decision.fault(f'several rows are "{student}". Tell them apart in the responses first.')
        doubts = {name: self._doubt(mark, marker) for name, mark in marks.items()}
        if meant := {name: decision["read_as"] for name, decision in decided.items() if decision["read_as"]}:
            marks = marker.mark(response.answers | meant)
        for name, mark in marks.items():
            if name in meant and mark.verdict == "unreadable":
                raise decided[name].fault(f'read_as, "{meant[name]}", cannot be read either. Type a fraction as \'2/9.')
            reason = doubts[name] or (name not in meant and self._doubt(mark, marker))
            if reason or name in decided:
                items.append(
                    Item(
                        id_of(mark),
                        student,
                        name,
                        response.answers.get(name, ""),
                        reason or "added",
                        {},
                        decided.get(name),
                    )
                )
        return marks | {name: _overruled(marks[name], d, marker) for name, d in decided.items() if d["decision"]}

    def _doubt(self, mark: Mark, marker: Marker) -> str | None:
        if mark.verdict == "unreadable":
            return mark.cause or "unreadable"
        if mark.cause == "invented":
            return "invented"
        if (
            mark.verdict == "wrong"
            and len(mark.typed) == 5
            and mark.typed.isdecimal()
            and int(mark.typed) in _DAY_NUMBERS
        ):
            return "date"
        if self.from_spreadsheet and mark.verdict in ("close", "wrong") and mark.figure and not mark.slips:
            padded = mark.typed + ("0" if "." in mark.typed else ".00")
            if marker.mark({mark.name: padded})[mark.name].verdict == "correct":
                return "lost_zero"
        return None


def _overruled(mark: Mark, decision: Decision, marker: Marker) -> Mark:
    """The decision is a verdict, or a number of points."""
    text = fold(decision["decision"])
    if text in VERDICTS:
        return marker.credited(replace(mark, verdict=text, cause="lecturer", slips=mark.slips * (text == "wrong")))
    try:
        points = convert(text, Rational, decision.place)
    except InputError:
        points = -1
    if not 0 <= points <= mark.out_of:
        raise decision.fault(
            f'the decision "{text}" is neither a verdict (correct, carried, close, wrong) nor points from 0 to '
            f"{mark.out_of}. To mark what the student meant, write that under read_as."
        )
    verdict: Verdict = "wrong" if points == 0 else "correct" if points == mark.out_of else "close"
    return replace(mark, verdict=verdict, cause="lecturer", slips=mark.slips * (points == 0), points=points)
