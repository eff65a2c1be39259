"""Sample, solve, filter: most random tables make bad questions."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from nbexplain import limits
from nbexplain.errors import InputError, Note, listing
from nbexplain.exact.closed import rational
from nbexplain.exact.decimals import as_text, significant
from nbexplain.exams.constraints import Collision, collisions, figures_fault, most_failed, wants_zero
from nbexplain.exams.dice import Aim, Dice
from nbexplain.exams.settings import read_settings
from nbexplain.exams.statements import StatementSampler
from nbexplain.exams.tables import TableSampler
from nbexplain.marking.marker import Marker
from nbexplain.marking.scheme import Scheme, read_scheme, usual_steps
from nbexplain.problem.load import Draft, load, table_of_draft
from nbexplain.problem.saved import feature_settings
from nbexplain.problem.schema import require
from nbexplain.solver.sheet import Sheet
from nbexplain.solver.solve import solve
from nbexplain.tables.labels import fold

_KEPT = (
    "title",
    "statement",
    "author",
    "course",
    "language",
    "decimal_sign",
    "digits",
    "weight",
    "conventions",
    "loss",
)
_PILOT = 40  # variants in all of which a mistake must land on the key, before we call that unavoidable
_LONG_PILOT = 200


@dataclass(frozen=True)
class Variant:
    id: str
    content: dict[str, Any]  # its problem file
    marker: Marker

    @property
    def sheet(self) -> Sheet:
        return self.marker.sheet


@dataclass(frozen=True)
class Exam:
    variants: list[Variant]
    notes: list[Note]


def make_exam(draft: Draft, query: list[str], count: int, seed: int, advance: Callable[[], None]) -> Exam:
    limits.within(limits.VARIANTS, count, "variants", "--variants", "Students can share variants.")
    search = _Search(draft, query, seed)
    unavoidable = search.unavoidable() if search.settings.separate_mistakes else frozenset()
    variants = []
    for variant in search.fair(count, unavoidable):
        variants.append(variant)
        advance()
    search.dice.shuffle(variants)  # the last ones found are those of the class that is hardest to make win
    width = max(2, len(str(count)))
    variants = [replace(variant, id=f"V{number:0{width}}") for number, variant in enumerate(variants, 1)]
    return Exam(variants, search.notes(unavoidable))


class _Search:
    def __init__(self, draft: Draft, query: list[str], seed: int) -> None:
        file = draft.checked()
        draft = replace(draft, table=table_of_draft(draft, file))
        self.original = sheet = solve(load(draft, assignments=query))
        require(sheet.factors, draft.source, "an exam needs a query. Give the observed values under [query].")
        self.settings, self.dice = read_settings(file.exam, sheet.problem), Dice(seed)
        self.sampler: TableSampler | StatementSampler
        if draft.table is None:
            self.sampler = StatementSampler(sheet, self.settings, self.dice)
        else:
            self.sampler = TableSampler(sheet, draft.table.without(file.ignore), file.weight, self.settings, self.dice)
        self.shared = _shared_content(draft, sheet)
        self.wants_zero = wants_zero(sheet, self.settings)
        self.failures: Counter[str] = Counter()  # since the last success
        self.scheme: Scheme | None = None
        self.found = 0
        asked = read_scheme(sheet).asked
        self._asks_posteriors = not asked or any(name.startswith(("posterior.", "risk.")) for name in asked)

    def unavoidable(self) -> frozenset[Collision]:
        """The mistakes that land on the key however the problem is varied, as uniform-prior does with equal priors.

        In a very small table, avoiding one mistake may force another. Then the fewest are given up.
        """
        samples: list[frozenset[Collision]] = []
        while len(samples) < _LONG_PILOT:
            samples.append(
                frozenset(collisions(self._marker(*self._candidate(list(range(len(self.original.classes)))))))
            )
            self.failures.clear()
            always = samples[0].intersection(*samples)
            if always in samples and (not always or len(samples) >= _PILOT):
                return always

        def kind(collision: Collision) -> tuple[str, str]:
            return collision.mistake, collision.step.partition(".")[0]

        given_up = min((set(map(kind, sample - always)) for sample in samples), key=len)
        return always.union(collision for sample in samples for collision in sample if kind(collision) in given_up)

    def fair(self, count: int, unavoidable: frozenset[Collision]) -> Iterator[Variant]:
        classes = self.original.classes
        balanced = self.settings.balance and self.original.outcome != "partial"
        wins: Counter[int | None] = Counter()
        answers: set[object] = set()
        while len(answers) < count:
            # Each class gets its share, and the remainder goes one each to those that come first.
            spare = count % len(classes) > sum(won > count // len(classes) for won in wins.values())
            wanted = [at for at in range(len(classes)) if not balanced or wins[at] < count // len(classes) + spare]
            content, sheet = self._candidate(wanted)
            winner = classes.position(sheet.prediction[0]) if sheet.prediction else None
            figures = tuple(
                significant(step, 12)[:2] for step in (sheet.posteriors if self._asks_posteriors else sheet.scores)
            )
            if figures in answers:
                self.failures["distinct"] += 1
            elif balanced and winner not in wanted:
                self.failures["balance"] += 1
            elif (
                (marker := self._marker(content, sheet))
                and self.settings.separate_mistakes
                and any(collisions(marker, skip=unavoidable))
            ):
                self.failures["separate_mistakes"] += 1
            else:
                self.failures.clear()
                answers.add(figures)
                wins[winner] += 1
                self.found += 1
                yield Variant("", content, marker)

    def _candidate(self, wanted: list[int]) -> tuple[dict[str, Any], Sheet]:
        """A variant whose own figures are sound."""
        source = self.original.problem.source
        while (failed := self.failures.total()) < self.settings.attempts:
            aim = Aim(self.dice.choice(wanted), self.wants_zero, spread=min(2.5 + failed / 20, 15))
            content = self.shared | self.sampler.sample(aim)
            try:
                sheet = solve(load(Draft(source, content)))
            except InputError:
                self.failures["solvable"] += 1
                continue
            if (fault := figures_fault(sheet, self.original, self.settings)) is None:
                return content, sheet
            self.failures[fault] += 1
        raise InputError(f"{source}, [exam]: only {self.found} fair variants were found. {most_failed(self.failures)}")

    def _marker(self, content: dict[str, Any], sheet: Sheet) -> Marker:
        """Variants name their steps alike, so one scheme serves all. It is stored spelled out, in one order."""
        if self.scheme is None:
            scheme = read_scheme(sheet)
            self.scheme = replace(
                scheme, asked=scheme.asked or list(dict.fromkeys([*usual_steps(sheet), *scheme.points]))
            )
            require(
                all(map(self.scheme.worth, self.scheme.asked)),
                sheet.problem.source,
                "under [marking], an asked step is worth 0 points. Give it some, or take it out of steps.",
            )
        stated = {key: value for key, value in self.shared.get("marking", {}).items() if fold(key) != "steps"}
        content["marking"] = {"steps": self.scheme.asked, **stated}
        return Marker(sheet, self.scheme)

    def notes(self, unavoidable: frozenset[Collision]) -> list[Note]:
        steps: dict[str, dict[str, None]] = {}
        for collision in sorted(unavoidable, key=str):
            steps.setdefault(collision.mistake, {})[collision.step] = None
        notes = [Note("inseparable", mistake=mistake, steps=listing(names, 6)) for mistake, names in steps.items()]
        wording = self.original.problem.wording
        return notes + [Note("statement_copied")] * bool(wording.statement)


def _shared_content(draft: Draft, sheet: Sheet) -> dict[str, Any]:
    """What every variant's file says. Kinds and the order of classes are spelled out, so no table changes them."""
    problem, model = sheet.problem, sheet.problem.model
    stated = {fold(key): value for key, value in draft.content.items()}
    content = {key: stated[key] for key in (*_KEPT, "marking") if stated.get(key)}
    content["target"] = problem.target
    if stated.get("missing"):
        content["missing"] = list(stated["missing"])
    used = model.features if model.from_table else [factor.feature for factor in sheet.factors]
    content["features"] = {name: feature_settings(model.features[name]) for name in used}
    target = {"case_sensitive": True} if model.classes.case_sensitive else {}
    if model.from_table or target:
        content["features"][problem.target] = target | ({"values": list(model.classes)} if model.from_table else {})
    if model.from_table and model.priors:
        content["classes"] = {label: {"prior": as_text(rational(prior))} for label, prior in model.priors.items()}
    return content
