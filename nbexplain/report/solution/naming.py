"""Several steps named in a few words, as in "the priors and the likelihoods of Clima"."""

from collections import defaultdict
from collections.abc import Iterable

from nbexplain.exact.expr import Step
from nbexplain.report.solution.part_context import PartContext
from nbexplain.solver.choice import Choice
from nbexplain.solver.roles import class_of, feature_of, role_of
from nbexplain.typeset.document import Text

_NAMED_TOGETHER = ("confusion", "predicted", "precision", "recall", "f1", "marginal")


def in_words(context: PartContext, named: Iterable[Step | Choice]) -> Text:
    """Steps that every class has go by their role, and the rest by their symbols."""
    groups: dict[tuple[str, str | None], list[Step]] = defaultdict(list)
    choices = []
    further: dict[tuple[str, int], list[Step | Choice]] = defaultdict(list)
    for what in named:
        if role_of(what).kind:
            further[what.role, len(what.subject)].append(what)
        elif isinstance(what, Step):
            groups[what.role, feature_of(what)].append(what)
        else:
            choices.append(context.say(f"asked.{what.name}"))
    phrases: dict[object, Text] = {}
    features: dict[str, list[str]] = defaultdict(list)
    for (role, feature), steps in groups.items():
        if not _is_whole(context, steps):
            phrases |= {step: _alone(context, step) for step in steps}
        elif role in ("covariance", "determinant", "distance") and feature:
            joint = context.model.feature_with(feature)
            phrases[role, joint] = context.say(f"asked.{role}", features=context.names([joint]))
        elif feature is None:
            phrases[role] = context.say(f"asked.{'product' if role == 'likelihood' else role}", count=len(steps))
        else:
            key = "table" if _is_table(context, feature, steps) else role
            features[key].append(feature)
            phrases[key, "of"] = context.say(f"asked.{key}", features=context.names(features[key]))
    questions = (text for alike in further.values() for text in _further(context, alike))
    return context.language.listed([*phrases.values(), *choices, *questions])


def _further(context: PartContext, alike: list[Step | Choice]) -> list[Text]:
    """Further questions of one role. All of a role that has many go by one phrase."""
    first = alike[0]
    if first.role == "boundary":  # how many there are is an answer
        return [context.mention(first, ending="_all")]
    subjects = context.sheet.kind(role_of(first).kind).subjects(first.role)
    is_all = len(alike) > 1 and len(alike) == sum(len(own) == len(first.subject) for own in subjects)
    if is_all and first.role in _NAMED_TOGETHER:
        return [context.mention(first, ending="_all")]
    if first.role == "predicted" and len(alike) > 1:
        return [context.say("asked.predicted_rows", rows=context.language.listed([own.subject for own in alike]))]
    return list(map(context.mention, alike))


def _is_whole(context: PartContext, steps: list[Step]) -> bool:
    sheet, first = context.sheet, steps[0]
    if class_of(first) is None:
        return len(steps) == (len(sheet.risks) if first.role == "risk" else 1)
    feature = feature_of(first)
    is_queried = feature is None or first.role != "likelihood" or all(sheet.name_of(s) in sheet.steps for s in steps)
    in_every_class = {class_of(step) for step in steps} == set(sheet.classes)
    return in_every_class and (is_queried or _is_table(context, feature or "", steps))


def _is_table(context: PartContext, feature: str, steps: list[Step]) -> bool:
    table = context.sheet.tables.get(feature)
    return table is not None and len(steps) == len(table.values) * len(context.sheet.classes) > len(
        context.sheet.classes
    )


def _alone(context: PartContext, step: Step) -> Text:
    feature, heading = feature_of(step), context.symbols.heading(step)
    says_which = step.role == "likelihood" or feature in context.model.joint_columns
    return (heading,) if feature is None or says_which else (heading, f" ({feature})")
