"""The counted joint share printed beside the naive product, and what the difference does to the posteriors."""

from collections.abc import Iterator
from contextlib import suppress

from nbexplain.base.errors import InputError
from nbexplain.exact.expr import Expr, Step, total
from nbexplain.exact.order import compare, sign
from nbexplain.questions.dependence.steps import DependenceSteps
from nbexplain.report.question_report import QuestionReport
from nbexplain.report.solution.shown_steps import ShownSteps
from nbexplain.report.working import RESULT_GAP
from nbexplain.solver.choice import Choice
from nbexplain.typeset.document import Block, Paragraph, Section, TableBlock, TableColumn, Text, table_row
from nbexplain.typeset.language import named

_MOST_CLASSES = 8  # in the table of posteriors


class DependenceReport(QuestionReport[DependenceSteps]):
    """A section of shares, over all the rows and then class by class; and one on the bias of the posteriors."""

    named_together = ("marginal",)

    def sections(self, shown: ShownSteps) -> Iterator[Section]:
        blocks: list[Block] = []
        choices = {choice.subject: choice for choice in shown.further_choices if choice.role == "independent"}
        for subject in [(), *((label,) for label in self.sheet.classes)]:
            needed = [] if subject else shown.of_roles("marginal")
            needed += (step for step in shown.of_roles("marginals", "joint") if step.subject == subject)
            steps = shown.take(needed)
            if steps or subject in choices:
                blocks += shown.theory("dependence.within" if subject else "dependence.lead")
                blocks += map(shown.equation, steps)
            if subject in choices:
                blocks.append(self.choice_answer(choices[subject]))
        yield shown.section("heading.dependence", *blocks)

        within_classes = [step for step in shown.of_roles("joint") if step.subject]
        shows_bias = len(within_classes) == len(self.sheet.classes) if shown.is_brief else bool(within_classes)
        if shows_bias and blocks and not self.context.blank:
            with suppress(InputError):  # a class may have no row that knows all the values
                yield shown.section("heading.bias", *self._bias(), level=2)

    def _bias(self) -> list[Block]:
        """The posteriors from the naive products, beside those from the counted shares."""
        context, sheet = self.context, self.sheet
        if not 1 < len(sheet.classes) <= _MOST_CLASSES or sheet.unknowns or len(sheet.factors) < 2:
            return []
        naive = [self.steps.step("marginals", label) for label in sheet.classes]
        counted = [self.steps.step("joint", label) for label in sheet.classes]
        naive_posteriors, counted_posteriors = self._posteriors(naive), self._posteriors(counted)
        if not (naive_posteriors and counted_posteriors):
            return []
        rows = (
            table_row(label, *(context.figures.decimal(figure).maths for figure in figures), tint=context.tint(label))
            for label, *figures in zip(sheet.classes, naive, counted, naive_posteriors, counted_posteriors, strict=True)
        )
        keys = ("naive_likelihood", "counted_likelihood", "naive_posterior", "counted_posterior")
        headings = (TableColumn(context.say(f"column.{key}"), "right") for key in keys)
        differs = any(map(compare, naive_posteriors, counted_posteriors))
        return [
            context.paragraph("dependence.bias" if differs else "dependence.no_bias"),
            TableBlock((TableColumn(context.say("column.class")), *headings), tuple(rows)),
        ]

    def _posteriors(self, likelihoods: list[Step]) -> list[Expr]:
        """Empty if every score is 0."""
        scores = [likelihood * prior for likelihood, prior in zip(likelihoods, self.sheet.priors, strict=True)]
        return [score / total(scores) for score in scores] if sign(total(scores)) else []

    def choice_answer(self, choice: Choice) -> Paragraph:
        context = self.context
        if context.blank:
            return Paragraph((*context.title_of(choice), " ", RESULT_GAP), "answer")
        joint, naive = map(context.working.statement, choice.compared_steps)
        key = f"dependence.{choice.winners[0]}" + ("_within" if choice.subject else "")
        return context.paragraph(key, "answer", joint=joint, naive=naive, label=named("".join(choice.subject)))

    def practice_title(self, answer: Step | Choice) -> Text:
        """A yes or a no needs a question."""
        if answer.role != "independent":
            return ()
        if answer.subject:
            return self.context.say("practice.independent_within", label=named(answer.subject[0]))
        return self.context.say("practice.independent")
