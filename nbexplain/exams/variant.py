"""An exam's variants: each problem searched apart, and then one of each put together in a file."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import tomli_w

from nbexplain import limits
from nbexplain.errors import Note, require
from nbexplain.exams.content import Blueprint, Content, keys_of
from nbexplain.exams.dice import Dice
from nbexplain.exams.original import Original
from nbexplain.exams.search import Candidate, Search
from nbexplain.exams.settings import USUAL_DIGITS, Settings, read_settings, with_defaults
from nbexplain.marking.marker import Marker
from nbexplain.marking.scheme import Scheme, read_scheme
from nbexplain.problem.assignment import Assignment, Outline, Prose
from nbexplain.problem.draft import Draft
from nbexplain.problem.problem import Problem, Wording
from nbexplain.solver.workbook import Workbook, WorkedExercise, work


@dataclass(frozen=True)
class Variant:
    id: str
    content: Content  # its file
    marker: Marker


@dataclass(frozen=True)
class Found:
    variants: list[Variant]
    fingerprint: str
    settings: Settings  # of the whole
    notes: list[Note]
    inputs: tuple[Path, ...]


def make_exam(
    outline: Outline, load_query: Callable[[Draft], Problem] | None, count: int, seed: int, advance: Callable[[], None]
) -> Found:
    """`advance` is called once for each variant."""
    outline = _with_digits(outline.changed(Draft.with_table))
    whole = outline.top or outline.problems[0]
    require(count >= 1, "", "at_least_one", key="variants")
    limits.within(limits.VARIANTS, count, "variants", whole.source)
    workbook = work(outline.load(load_query))
    require(workbook.parts, whole.source, "nothing_to_mark")
    settings = read_settings(whole, _features(workbook.exercises))
    problems = [
        _Problem(draft, worked, workbook.assignment, settings, count, seed)
        for draft, worked in zip(outline.problems, workbook.exercises, strict=True)
    ]
    scheme = _scheme(_with_exercises(workbook, [problem.example() for problem in problems]))
    drawn = []
    for candidates in zip(*(problem.candidates(count, scheme) for problem in problems), strict=True):
        drawn.append(candidates)
        advance()
    # The last ones found are those of the class that is hardest to make win.
    by_problem = [
        problem.dice.sample(own, count) for problem, own in zip(problems, zip(*drawn, strict=True), strict=True)
    ]
    width = max(2, len(str(count)))
    variants = [
        Variant(f"V{number:0{width}}", _content(outline, workbook, own, scheme), _marker(workbook, own, scheme))
        for number, own in enumerate(zip(*by_problem, strict=True), 1)
    ]
    digest = hashlib.sha256("".join(tomli_w.dumps(variant.content) for variant in variants).encode())
    fingerprint = f"NB-{digest.hexdigest()[:6].upper()}"
    for variant in variants:
        variant.content["exam"] = {"fingerprint": fingerprint}
    notes = [note for problem in problems for note in problem.notes()]
    if any(problem.copies_statement for problem in problems):
        notes.append(Note("statement_copied"))
    return Found(variants, fingerprint, settings, notes, workbook.inputs)


class _Problem:
    """One problem of the exam, which is either varied or set as it is written."""

    def __init__(
        self, draft: Draft, worked: WorkedExercise, assignment: Assignment, shared: Settings, count: int, seed: int
    ) -> None:
        self.draft = draft
        self.worked = worked
        self.dice = Dice(f"{seed} {worked.number}")
        self.original: Original | None = None
        self.search: Search | None = None
        if not worked.sheets:
            return
        first = worked.parts[0]
        has_question = first.part.label or first.stated or first.part.is_open or worked.sheets[0].factors
        require(has_question, draft.source, "exam_needs_query")
        features = _features([worked])
        settings = read_settings(with_defaults(draft, shared, features) if assignment.is_numbered else draft, features)
        self.original = Original(draft, worked, settings, assignment.marking)
        if count > 1 and not (settings.keeps_all and assignment.is_numbered):
            self.search = Search(self.original, self.dice)

    def example(self) -> WorkedExercise:
        """One that has every step that its variants have: an original may have no posteriors."""
        if self.search and not self.search.original.has_parts and self.worked.sheets[0].outcome == "undefined":
            return self.search.sound().worked
        return self.worked

    def candidates(self, count: int, scheme: Scheme) -> Iterator[Candidate]:
        if self.search:
            return self.search.fair(count, scheme)
        content = Blueprint(self.original).as_written() if self.original else keys_of(self.draft.content, "exam")
        return iter([Candidate(content, self.worked)] * count)

    def notes(self) -> list[Note]:
        return self.search.notes() if self.search else []

    @property
    def copies_statement(self) -> bool:
        wordings = [self.worked.exercise.wording, *(part.part.wording for part in self.worked.parts)]
        return self.search is not None and any(wording.statement for wording in wordings)


def _features(exercises: list[WorkedExercise]) -> list[str]:
    return [name for worked in exercises for sheet in worked.sheets for name in sheet.problem.query]


def _with_digits(outline: Outline) -> Outline:
    """So that `grade` requires what the paper asks for. A problem or a part may still have its own."""

    def completed(draft: Draft) -> Draft:
        marking = draft.stated("marking") or {}
        is_stated = not isinstance(marking, dict) or "digits" in keys_of(marking)
        return draft if is_stated else draft.under({"marking": {"digits": USUAL_DIGITS}})

    return replace(outline, top=completed(outline.top)) if outline.top else outline.changed(completed)


def _scheme(workbook: Workbook) -> Scheme:
    """Variants name their steps alike, so the scheme of any one serves them all."""
    scheme = replace(read_scheme(workbook), is_fixed=True)
    for name in scheme.asked:
        require(scheme.worth(name), (workbook.assignment.source, "[marking]"), "asked_for_nothing", name=name)
    return scheme


def _with_exercises(workbook: Workbook, exercises: list[WorkedExercise]) -> Workbook:
    waiting = iter(exercises)
    items = [item if isinstance(item, Prose) else next(waiting) for item in workbook.items]
    stated = tuple(item if isinstance(item, Prose) else item.exercise for item in items)
    return Workbook(replace(workbook.assignment, items=stated), items)


def _marker(workbook: Workbook, candidates: tuple[Candidate, ...], scheme: Scheme) -> Marker:
    marker = Marker(_with_exercises(workbook, [candidate.worked for candidate in candidates]), scheme)
    for candidate in candidates:
        marker.judges |= candidate.marker.judges if candidate.marker else {}
    return marker


def _content(outline: Outline, workbook: Workbook, candidates: tuple[Candidate, ...], scheme: Scheme) -> Content:
    problems = (_with_steps(candidate, scheme) for candidate in candidates)
    if outline.top is None:
        return next(problems)
    wording = workbook.assignment.wording
    items = [_prose(item.wording, wording) if isinstance(item, Prose) else next(problems) for item in outline.items]
    return keys_of(outline.top.content, "exam") | {"items": items}


def _with_steps(candidate: Candidate, scheme: Scheme) -> Content:
    """Spelled out in the order of the paper, which the order of a variant's rows or words would otherwise change."""
    content = dict(candidate.content)
    steps = [name for part in candidate.worked.parts for name in scheme.questions[part.label]]
    if not steps:
        return content
    content["marking"] = {"steps": steps} | keys_of(content.get("marking", {}), "steps")
    if "parts" in content:
        content["parts"] = {
            label: keys | {"marking": keys_of(keys["marking"], "steps")} if "marking" in keys else keys
            for label, keys in content["parts"].items()
        }
    return content


def _prose(own: Wording, assignment: Wording) -> Content:
    inherited = asdict(replace(assignment, title=None, statement=None, text=None))
    return keys_of({key: value for key, value in asdict(own).items() if value != inherited[key]})
