"""Which steps a pattern names, and which an exercise asks for when it does not say."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import TypeAlias

from nbexplain.base import limits
from nbexplain.base.errors import InputError, Note
from nbexplain.exact.expr import Step
from nbexplain.solver.choice import Choice
from nbexplain.solver.roles import ROLES, is_stated, role_of
from nbexplain.solver.sheet import Sheet
from nbexplain.tables.labels import fold

Named: TypeAlias = dict[str, Step | Choice]
_FEW_OBSERVATIONS = 8  # of a document; past this, its words are not asked one by one


def wildcard(pattern: str) -> re.Pattern[str]:
    """For folded names. Only * is wild, since labels often hold ? and brackets."""
    first, *rest = map(re.escape, re.split(r"\*+", fold(pattern)))
    between = "".join(f"(?>.*?{piece})" for piece in rest[:-1])  # atomic, so that many stars cannot take for ever
    return re.compile(f"{first}{between}.*{rest[-1]}" if rest else first)


def named_by(pattern: str, sheet: Sheet, named: Named, *, whole_tables: bool = False) -> Named:
    """Those of `named` that match; failing that, what the model estimates and the query does not use.

    With `whole_tables`, a pattern of four segments names a table's cells in any case, and by their full names.
    """
    step = sheet.look_up(pattern)
    if isinstance(step, Choice):
        return {step.name: step}
    if step:
        return {step.name if whole_tables and says_value(pattern, step) else sheet.name_of(step): step}
    wild = wildcard(pattern)
    found = {name: step for name, step in named.items() if wild.fullmatch(fold(name))}
    role = fold(pattern).partition(".")[0].strip()
    if role in ROLES and ROLES[role].kind:
        return found or _further(pattern, role, sheet)
    has_value = pattern.count(".") >= 3
    if found and not (whole_tables and has_value):
        return found
    names = (name for name in sheet.estimate_names() if has_value or not name.startswith("likelihood."))
    reached = list(islice((name for name in names if wild.fullmatch(fold(name))), limits.ASKED + 1))
    limits.within(limits.ASKED, len(reached), "asked", (sheet.problem.source, pattern))
    steps: Named = dict(_steps(sheet, reached))
    taken = set(steps.values())
    return steps | {name: step for name, step in found.items() if step not in taken}


def _further(pattern: str, role: str, sheet: Sheet) -> Named:
    """The further questions that match, less those with no value. odds.* is each class's, and not also each pair's."""
    kind, wild = sheet.kind(ROLES[role].kind), wildcard(pattern)
    subjects = (own for own in kind.subjects(role) if wild.fullmatch(fold(".".join((role, *own)))))
    matching = list(islice(subjects, limits.ASKED + 1))
    matching = [own for own in matching if len(own) == pattern.count(".")] or matching
    limits.within(limits.ASKED, len(matching), "asked", (sheet.problem.source, pattern))
    found, errors = [], {}
    for subject in matching:
        try:
            found.append(kind.answer(role, *subject))
        except InputError as error:
            errors[".".join((role, *subject))] = error
    if errors and not found:
        raise next(iter(errors.values()))
    for name, failure in errors.items():
        kind.note(Note("step_left_out", name=name, cause=failure.cause))
    return {what.name: what for what in found}


def further_names(pattern: str, sheet: Sheet) -> list[str]:
    """Those that a mistyped pattern may have meant."""
    role = fold(pattern).partition(".")[0].strip()
    if role in ROLES and ROLES[role].kind:
        return list(islice(sheet.kind(ROLES[role].kind).names(role), limits.ASKED))
    return []


def says_value(typed: str, step: Step) -> bool:
    """Whether a cell was named in full, as likelihood.C.F.V."""
    return len(step.subject) == 3 and typed.count(".") == step.name.count(".")


def usual_steps(sheet: Sheet) -> Named:
    """The figures on the way to the answer, less those that the problem states."""
    few = sum(len(factor.observations) for factor in sheet.factors) <= _FEW_OBSERVATIONS
    cells = (
        sheet.cells if few else {cell for factor in sheet.factors if factor.is_single for cell in factor.likelihoods}
    )
    found: Named = {
        name: step
        for name, step in sheet.steps.items()
        if (step in cells or role_of(step).is_usual) and _is_worked_out(step, sheet)
    }
    return found | sheet.choices


def estimates(sheet: Sheet) -> Named:
    """The whole model, which is what a part with no query asks for."""
    names = list(islice(sheet.estimate_names(), limits.ASKED + 1))
    limits.within(limits.ASKED, len(names), "asked", sheet.problem.source)
    steps = [*((prior.name, prior) for prior in sheet.priors), *_steps(sheet, names)]
    return {name: step for name, step in steps if step.role != "variance" and _is_worked_out(step, sheet)}


def _steps(sheet: Sheet, names: list[str]) -> Iterator[tuple[str, Step]]:
    return ((name, step) for name in names if (step := sheet.find(name)))


def _is_worked_out(step: Step, sheet: Sheet) -> bool:
    """A figure that the problem states, or that an earlier part has found, is not worth asking for."""
    if step.role == "sd" and any(source.role == "stated_sd" for source in step.sources):
        return False
    return not is_stated(step) and not (sheet.after and step in sheet.priors)
