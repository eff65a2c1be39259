"""An exam's variants: each problem searched apart, and then one of each put together in a file."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path

import tomli_w

from nbexplain.base import limits
from nbexplain.base.errors import Note, Place, require
from nbexplain.exams.answers import RoundedAnswer, asked_in, asked_steps, rounded_answer
from nbexplain.exams.original import OriginalProblem
from nbexplain.exams.overlap import FEW_VARIANTS, MOST_SHARED, most_shared, paper_answers, paper_orders
from nbexplain.exams.purpose import Purpose
from nbexplain.exams.round_random import RoundRandom
from nbexplain.exams.search import Candidate, VariantSearch
from nbexplain.exams.settings import USUAL_DIGITS, ExamSettings, read_settings, with_defaults
from nbexplain.exams.text.passages import passages_of, shared_passages
from nbexplain.exams.text.variant_text import VariantText
from nbexplain.exams.variant_template import Content, VariantTemplate, keys_of
from nbexplain.marking.marker import Marker
from nbexplain.marking.scheme import Scheme, read_scheme
from nbexplain.problem.assignment import AssignmentDraft, Prose
from nbexplain.problem.draft import Draft
from nbexplain.problem.problem import Presentation, Problem
from nbexplain.solver.workbook import Workbook, WorkedExercise, work


@dataclass(frozen=True)
class Variant:
    id: str
    content: Content  # its file
    marker: Marker


@dataclass(frozen=True)
class ExamVariants:
    variants: list[Variant]
    fingerprint: str
    settings: ExamSettings  # of the whole
    notes: list[Note]
    inputs: tuple[Path, ...]


def make_exam(
    outline: AssignmentDraft,
    load_query: Callable[[Draft], Problem] | None,
    count: int,
    seed: int,
    advance: Callable[[], None],
    purpose: Purpose = "exam",
) -> ExamVariants:
    """`advance` is called once for each variant. An exam of one variant is the problem as it is written."""
    outline = _with_digits(outline.changed(Draft.with_table))
    whole = outline.top or outline.problems[0]
    require(count >= 1, "", "at_least_one", key="variants")
    limits.within(limits.VARIANTS, count, "variants", whole.source)
    workbook = work(outline.load(load_query))
    require(workbook.parts, whole.source, "nothing_to_mark")
    settings = read_settings(whole, _features(workbook.exercises))
    problems = [
        _ExamProblem(draft, worked, workbook, settings, count, seed, purpose)
        for draft, worked in zip(outline.problems, workbook.exercises, strict=True)
    ]
    scheme = _scheme(_with_exercises(workbook, [problem.example for problem in problems]))
    drawn = []
    varied_share = _varied_share(problems, scheme)
    for candidates in zip(*(problem.candidates(count, scheme, varied_share) for problem in problems), strict=True):
        drawn.append(candidates)
        advance()
    by_problem = list(zip(*drawn, strict=True))
    answers = [[_answers(candidate.worked, scheme) for candidate in candidates] for candidates in by_problem]
    orders = paper_orders(answers, RoundRandom(seed))  # or the last papers would all have the class that seldom wins
    shuffled = [[candidates[at] for at in order] for candidates, order in zip(by_problem, orders, strict=True)]
    width = max(2, len(str(count)))
    variants = [
        Variant(f"V{number:0{width}}", _content(outline, workbook, own, scheme), _marker(workbook, own, scheme))
        for number, own in enumerate(zip(*shuffled, strict=True), 1)
    ]
    digest = hashlib.sha256("".join(tomli_w.dumps(variant.content) for variant in variants).encode())
    fingerprint = f"NB-{digest.hexdigest()[:6].upper()}"
    for variant in variants:
        variant.content["exam"] = {"fingerprint": fingerprint}
    notes = [note for problem in problems for note in problem.notes()]
    if purpose == "exam" and count <= FEW_VARIANTS:
        for problem, of_problem in zip(problems, answers, strict=True):
            notes += _overlap_notes(problem.draft.source, of_problem) if problem.search else []
        if len(problems) > 1:
            notes += _overlap_notes(whole.source, paper_answers(answers, orders))
    return ExamVariants(variants, fingerprint, settings, notes, workbook.inputs)


class _ExamProblem:
    """One problem of the exam, which is either varied or set as it is written."""

    def __init__(
        self,
        draft: Draft,
        worked: WorkedExercise,
        workbook: Workbook,
        shared: ExamSettings,
        count: int,
        seed: int,
        purpose: Purpose,
    ) -> None:
        self.draft = draft
        self.worked = worked
        self.rng = RoundRandom(f"{seed} {worked.number}")
        self.original: OriginalProblem | None = None
        self.search: VariantSearch | None = None
        if not worked.sheets:
            return
        first, assignment = worked.parts[0], workbook.assignment
        has_question = first.part.label or first.stated or first.part.is_open or worked.sheets[0].factors
        require(has_question, draft.source, "exam_needs_query")
        features = _features([worked])
        settings = read_settings(with_defaults(draft, shared, features) if assignment.is_numbered else draft, features)
        passages = [
            *passages_of(worked, {*settings.verbatim, *shared.verbatim}),
            *shared_passages(workbook, shared.verbatim),
        ]
        self.original = OriginalProblem(draft, worked, settings, assignment.marking, VariantText(worked, passages))
        if (count > 1 or purpose == "practice") and not (settings.keeps_all and assignment.is_numbered):
            require(settings.practice or purpose == "exam", self.original.place, "none_for_practice")
            self.search = VariantSearch(self.original, self.rng, purpose)

    @cached_property
    def example(self) -> WorkedExercise:
        """One that has every step that its variants have: an original may have no posteriors."""
        if self.search and not self.search.original.has_parts and self.worked.sheets[0].outcome == "undefined":
            return self.search.sound().worked
        return self.worked

    def candidates(self, count: int, scheme: Scheme, varied_share: Fraction) -> Iterator[Candidate]:
        if self.search:
            figures = self.figures(scheme)
            limit = int(figures * varied_share) if self.search.purpose == "exam" else figures
            return self.search.fair(count, scheme, limit)
        content = VariantTemplate(self.original).as_written() if self.original else keys_of(self.draft.content, "exam")
        return iter([Candidate(content, self.worked)] * count)

    def notes(self) -> list[Note]:
        return self.search.notes() if self.search else []

    def figures(self, scheme: Scheme) -> int:
        """How many of its answers are figures or formulas."""
        return len(_answers(self.example, scheme))


def _answers(worked: WorkedExercise, scheme: Scheme) -> list[RoundedAnswer]:
    return [rounded_answer(step) for step in asked_steps(asked_in(worked, scheme))]


def _varied_share(problems: list[_ExamProblem], scheme: Scheme) -> Fraction:
    """The share of a varied problem's figures that two papers may have in common.

    It is less than usual if that can make up for the problems that are the same in every paper.
    """
    varied = sum(problem.figures(scheme) for problem in problems if problem.search)
    fixed = sum(problem.figures(scheme) for problem in problems if not problem.search)
    spare = MOST_SHARED * (varied + fixed) - fixed
    return spare / varied if varied and spare >= 0 else MOST_SHARED


def _overlap_notes(place: Place, answers: list[list[RoundedAnswer]]) -> list[Note]:
    shared, figures = most_shared(answers), len(answers[0])
    if shared <= MOST_SHARED * figures:
        return []
    constant = sum(len(set(of_step)) == 1 for of_step in zip(*answers, strict=True))
    return [Note("overlapping", place=place, shared=shared, figures=figures, constant=constant)]


def _features(exercises: list[WorkedExercise]) -> list[str]:
    return [name for worked in exercises for sheet in worked.sheets for name in sheet.problem.query]


def _with_digits(outline: AssignmentDraft) -> AssignmentDraft:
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


def _content(
    outline: AssignmentDraft, workbook: Workbook, candidates: tuple[Candidate, ...], scheme: Scheme
) -> Content:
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


def _prose(own: Presentation, assignment: Presentation) -> Content:
    inherited = asdict(replace(assignment, title=None, statement=None, text=None))
    return keys_of({key: value for key, value in asdict(own).items() if value != inherited[key]})
