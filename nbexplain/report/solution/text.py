"""A lecturer's own words: a plain statement, and Markdown whose placeholders print the problem's figures."""

import re
from collections.abc import Iterator
from typing import Any

from nbexplain.base.errors import Place, input_error, suggestion
from nbexplain.exact.expr import Step, number
from nbexplain.problem.counts import Frequencies
from nbexplain.problem.problem import Model, Presentation
from nbexplain.report.context import ReportContext
from nbexplain.report.solution.question import observed_value, query_text
from nbexplain.solver.workbook import WorkedPart, is_estimate
from nbexplain.tables.labels import Labels, fold, tidy
from nbexplain.typeset.document import Block, Paragraph, Text
from nbexplain.typeset.maths.nodes import Digits, untraced, with_slashes

_LOOKS_LIKE_NAME = re.compile(r"[^\W\d]\w{2,}|\w+\.[^\W\d].*")  # so that {a, b} and {0.5} are only braces


def lecturer_text(
    report: ReportContext, presentation: Presentation, place: Place, parts: list[WorkedPart]
) -> list[Block]:
    """An item's or a part's `statement` and `text`. Placeholders are looked up in `parts`, in order."""
    paragraphs = [Paragraph((tidy(text),)) for text in (presentation.statement or "").split("\n\n") if text.strip()]
    return [*paragraphs, *markdown(report, presentation.text, (place, "text"), parts)]


def markdown(report: ReportContext, text: str | None, place: Place, parts: list[WorkedPart]) -> list[Block]:
    if not text:
        return []
    from nbexplain.typeset.prose.markdown import read_prose

    return read_prose(text, place, _Placeholders(report, place, parts).fill)


def _placeholder_names(part: WorkedPart) -> Iterator[str]:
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
    for feature, frequencies in model.statistics.items() if fold(name).startswith("count.") else ():
        if isinstance(frequencies, Frequencies):
            for label, row in zip(model.classes, frequencies.counts, strict=True):
                for value, count in zip(frequencies.values, row, strict=True):
                    counts[f"count.{label}.{feature}.{value}"] = count
    return counts.get(Labels(counts, case_sensitive=True).find(name) or "")


class _Placeholders:
    """Fills in the placeholders of one text, such as {rows}, {query} and {posterior.Yes:%}."""

    def __init__(self, report: ReportContext, place: Place, parts: list[WorkedPart]) -> None:
        self.report = report
        self.place = place
        self.parts = [part for part in parts if part.sheet]
        self.own_part = parts[0] if parts else None

    def fill(self, placeholder: str) -> Text | None:
        """What a placeholder prints. None if the braces hold no name, and an error if they hold an unknown one."""
        name, as_percentage = placeholder.removesuffix(":%").strip(), placeholder.endswith(":%")
        for part, name_in_part in self._places_to_look(name):
            if text := self._given_value(part, name_in_part) or self._worked_value(part, name_in_part, as_percentage):
                return text
        if not _LOOKS_LIKE_NAME.fullmatch(name):
            return None
        valid = [other for part in self.parts for other in _placeholder_names(part)]
        if not valid:
            valid = [part.full_name(other) for part in self.report.workbook.parts for other in _placeholder_names(part)]
        raise input_error(self.place, "placeholder", name=f"{{{placeholder}}}", suggestion=suggestion(name, valid))

    def _places_to_look(self, name: str) -> list[tuple[WorkedPart, str]]:
        """Each part that may have this name, with the name inside it. `b.prior.Yes` is `prior.Yes` in part b."""
        labelled = [(part, part.part.label) for part in self.parts]
        labelled += [(part, part.label) for part in self.report.workbook.parts if part.sheet]
        by_label = [
            (part, name[len(label) + 1 :]) for part, label in labelled if fold(name).startswith(f"{fold(label)}.")
        ]
        nearby = self.parts
        if fold(name).startswith("prior."):  # the priors of a part with `after` mean nothing in another part's text
            nearby = [part for part in nearby if part is self.own_part or part.part.after is None]
        return by_label + [(part, name) for part in nearby]

    def _given_value(self, part: WorkedPart, name: str) -> Text | None:
        """A count or a queried value."""
        context, (head, _, rest) = self.report.part_context(part), name.partition(".")
        query = context.problem.query
        if fold(head) in ("rows", "count") and (count := _count(context.model, name)) is not None:
            figure = context.number(count)
            return (figure.text if isinstance(figure, Digits) and figure.power is None else figure,)
        if fold(name) == "query" and query:
            return query_text(context)
        feature = Labels(query, case_sensitive=True).find(rest) if fold(head) == "query" else None
        return (observed_value(context, feature),) if feature else None

    def _worked_value(self, part: WorkedPart, name: str, as_percentage: bool) -> Text | None:
        """A step's value, or the label that answers a choice."""
        assert part.sheet
        context = self.report.part_context(part).for_sheet(part.sheet)  # with no gaps, even in a handout
        answer = part.sheet.look_up(name)
        if answer is None or not (part.classifies or is_estimate(answer)):
            return None
        if not isinstance(answer, Step):
            return context.names((label for label, is_right in context.options_of(answer).items() if is_right), "or")
        if as_percentage:
            return context.say("percentage", figure=context.figures.percentage(answer * number(100)))
        printed, is_product = (
            context.working.reference(answer),
            answer.role == "likelihood" and len(answer.subject) == 1,
        )
        if printed.exact and not is_product:
            return (with_slashes(untraced(printed.maths)),)
        return (context.figures.decimal(answer).maths,)
