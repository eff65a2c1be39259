"""A lecturer's own words: a plain statement, and Markdown whose placeholders print the problem's figures."""

import re
from collections.abc import Iterator
from typing import Any

from nbexplain.base.errors import Place, fault, suggestion
from nbexplain.exact.expr import Step, number
from nbexplain.problem.counts import Frequencies
from nbexplain.problem.problem import Model, Presentation
from nbexplain.report.context import ReportContext
from nbexplain.report.solution.question import observed, observed_value
from nbexplain.solver.workbook import WorkedPart, is_estimate
from nbexplain.tables.labels import Labels, fold, tidy
from nbexplain.typeset.document import Block, Paragraph, Text
from nbexplain.typeset.maths import Digits, slashed, untraced

_NAME = re.compile(r"[^\W\d]\w{2,}|\w+\.[^\W\d].*")  # so that {a, b} and {0.5} are only braces


def own_words(report: ReportContext, wording: Presentation, place: Place, parts: list[WorkedPart]) -> list[Block]:
    """`parts` are those whose figures the text may name, the likeliest first."""
    paragraphs = [Paragraph((tidy(part),)) for part in (wording.statement or "").split("\n\n") if part.strip()]
    return [*paragraphs, *markdown(report, wording.text, (place, "text"), parts)]


def markdown(report: ReportContext, text: str | None, place: Place, parts: list[WorkedPart]) -> list[Block]:
    if not text:
        return []
    from nbexplain.typeset.prose import prose

    return prose(text, place, _Placeholders(report, place, parts).filled)


def _names(part: WorkedPart) -> Iterator[str]:
    """The placeholders that a part can fill."""
    if part.sheet is None:
        return
    problem = part.sheet.problem
    if problem.model.sizes is not None:
        yield "rows"
    if problem.query:
        yield from ("query", *(f"query.{feature}" for feature in problem.query))
    yield from part.named


def _count(model: Model, name: str) -> Any:
    """The value of {rows}, {rows.Yes} or {count.Yes.Outlook.Sunny}. None if the model has no such count."""
    counts = {}
    if model.sizes is not None:
        counts["rows"] = model.sizes.sum()
        counts |= {f"rows.{label}": size for label, size in zip(model.classes, model.sizes, strict=True)}
    for feature, known in model.knowledge.items() if fold(name).startswith("count.") else ():
        if isinstance(known, Frequencies):
            for label, row in zip(model.classes, known.counts, strict=True):
                counts |= {f"count.{label}.{feature}.{value}": k for value, k in zip(known.values, row, strict=True)}
    return counts.get(Labels(counts, case_sensitive=True).find(name) or "")


class _Placeholders:
    def __init__(self, report: ReportContext, place: Place, parts: list[WorkedPart]) -> None:
        self.report = report
        self.place = place
        self.parts = [part for part in parts if part.sheet]
        self.own = parts[0] if parts else None

    def filled(self, placeholder: str) -> Text | None:
        name, as_percentage = placeholder.removesuffix(":%").strip(), placeholder.endswith(":%")
        for part, rest in self._readings(name):
            if found := self._given(part, rest) or self._worked(part, rest, as_percentage):
                return found
        if not _NAME.fullmatch(name):
            return None
        known = [known for part in self.parts for known in _names(part)]
        known = known or [part.full_name(known) for part in self.report.workbook.parts for known in _names(part)]
        raise fault(self.place, "placeholder", name=f"{{{placeholder}}}", suggestion=suggestion(name, known))

    def _readings(self, name: str) -> list[tuple[WorkedPart, str]]:
        """A name may start with the label of a part: of this exercise, or with its number, of any."""
        labelled = [(part, part.part.label) for part in self.parts]
        labelled += [(part, part.label) for part in self.report.workbook.parts if part.sheet]
        named = [(part, name[len(label) + 1 :]) for part, label in labelled if fold(name).startswith(f"{fold(label)}.")]
        unnamed = self.parts
        if fold(name).startswith("prior."):  # those of an update are its own alone
            unnamed = [part for part in unnamed if part is self.own or part.part.after is None]
        return named + [(part, name) for part in unnamed]

    def _given(self, part: WorkedPart, name: str) -> Text | None:
        context, (head, _, rest) = self.report.context(part), name.partition(".")
        query = context.problem.query
        if fold(head) in ("rows", "count") and (count := _count(context.model, name)) is not None:
            figure = context.number(count)
            return (figure.text if isinstance(figure, Digits) and figure.power is None else figure,)
        if fold(name) == "query" and query:
            return observed(context)
        feature = Labels(query, case_sensitive=True).find(rest) if fold(head) == "query" else None
        return (observed_value(context, feature),) if feature else None

    def _worked(self, part: WorkedPart, name: str, as_percentage: bool) -> Text | None:
        assert part.sheet
        context = self.report.context(part).about(part.sheet)  # a statement has its figures in a handout too
        what = part.sheet.look_up(name)
        if what is None or not (part.classifies or is_estimate(what)):
            return None
        if not isinstance(what, Step):
            return context.names((own for own, right in context.options_of(what).items() if right), "or")
        if as_percentage:
            return context.say("percentage", figure=context.figures.percentage(what * number(100)))
        figure = untraced(context.working.reference(what).maths)
        is_short = context.working.reference(what).exact and (len(what.subject) != 1 or what.role != "likelihood")
        return (slashed(figure) if is_short else context.figures.decimal(what).maths,)
