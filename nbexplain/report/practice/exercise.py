"""One variant of one problem: its question and data, a task for each step that it asks, and its solution."""

from collections.abc import Iterator
from dataclasses import replace

from nbexplain.exact.expr import Step
from nbexplain.report.feedback.writer import FeedbackWriter
from nbexplain.report.locale import sentences
from nbexplain.report.paper.question import question_of
from nbexplain.report.practice.data import Hint, PracticeExercise, PracticePart, PracticeStep
from nbexplain.report.practice.expected import expected
from nbexplain.report.practice.hints import Hints, repeats_title, still_to_find
from nbexplain.report.practice.markup import Markup
from nbexplain.report.practice.topics import Topics
from nbexplain.report.solution.document import solution_of
from nbexplain.report.solution.question import observed
from nbexplain.report.solution.statement import ProblemStatement, run_in, uses_query
from nbexplain.solver.choice import Equality
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.workbook import Askable, WorkedExercise, WorkedPart
from nbexplain.typeset.document import Block, Equation, Paragraph, Section, Text
from nbexplain.typeset.language import named


class ExerciseBuilder:
    """Sets one exercise, part by part."""

    def __init__(self, feedback_writer: FeedbackWriter, worked: WorkedExercise, markup: Markup, topics: Topics) -> None:
        self.feedback_writer = feedback_writer
        self.report = feedback_writer.report
        self.worked = worked
        self.markup = markup
        self.topics = topics
        self.statement_writer = ProblemStatement(self.report, worked)
        self.done: set[Step] = set()  # asked so far
        for context in self.statement_writer.part_contexts:
            context.wording = replace(context.wording, show=())
        for part in self.statement_writer.solved:  # so that an answer that is shown would itself be right
            context = self.report.context(part)
            context.figures = replace(context.figures, least=self.report.scheme.rules[part.label].digits or 2)
            context.working.figures = context.figures

    def exercise(self) -> PracticeExercise:
        statement = self.statement_writer.statement()
        return PracticeExercise(
            statement=self.markup.blocks(statement),
            data=self.markup.blocks(self.statement_writer.data(introduced=False)),
            parts=[self._part(part) for part in self.worked.parts],
            solution=self.markup.solution(self._solution()),
        )

    def _part(self, part: WorkedPart) -> PracticePart:
        context = self.report.context(part) if part.sheet else None
        seen = context.say("question.observed", query=observed(context)) if context and uses_query(part) else ()
        asked = self.report.questions(part)
        hints = Hints(context, {askable.step for askable in asked if askable.step}) if context else None
        self.topics.add(self.report, asked)
        return PracticePart(
            question=self.markup.blocks(self._question(part)),
            observed=self.markup.text(seen),
            tasks=[self._task(askable, hints) for askable in asked],
        )

    def _question(self, part: WorkedPart) -> list[Block]:
        """With the conventions that go without saying, since an answer is wrong under any other."""
        blocks, request = self.statement_writer.part(part, explicit=True), self.statement_writer.request(part)
        last = blocks[-1] if blocks else None
        if request and isinstance(last, Paragraph) and last.tone == "plain" and not last.depth:
            blocks[-1] = Paragraph(sentences(last.text, request))
        elif request:
            blocks.append(Paragraph(request))
        return run_in(self.statement_writer.label(part), blocks)

    def _task(self, askable: Askable, hints: Hints | None) -> PracticeStep:
        name, what, step, markup = askable.name, askable.what, askable.step, self.markup
        title = self._title(askable)
        answer = [
            replace(block, reason=()) if isinstance(block, Equation) and repeats_title(block.reason, title) else block
            for block in self.feedback_writer.right_way(name)
        ]
        task = PracticeStep(
            name=name,
            title=markup.text(title),
            symbol=markup.text(self._symbol(askable)),
            topic=self.topics.position(askable),
            points=float(self.report.scheme.worth(name)),
            expects=expected(self.feedback_writer, name, markup),
            hints=[
                Hint(kind=hint.kind, html=markup.blocks(hint.blocks), rows=list(hint.rows), among=list(hint.among))
                for hint in (hints.of(what, self.done) if hints and what else ())
            ],
            answer=markup.blocks(answer),
            line=markup.blocks([self.feedback_writer.context(name).line(step)] if step else answer),
            uses_data=self._uses_data(askable),
            is_plain=isinstance(step, Frequency),
        )
        if step:
            self.done.add(step)
        return task

    def _title(self, askable: Askable) -> Text:
        """A yes or a no wants a question."""
        if not isinstance(choice := askable.choice, Equality):
            return self.report.title_of(askable)
        if choice.subject:
            return self.feedback_writer.say("practice.independent_within", label=named(choice.subject[0]))
        return self.feedback_writer.say("practice.independent")

    def _symbol(self, askable: Askable) -> Text:
        question = question_of(self.report, askable, (), shows_points=False)
        return (question.formula,) if question.formula else ()

    def _uses_data(self, askable: Askable) -> bool:
        if askable.what is None:
            return False
        steps = [*still_to_find(askable.what, self.done), *filter(None, [askable.step])]
        return askable.what.role == "predicted" or any(not step.inputs for step in steps)

    def _solution(self) -> Iterator[Section]:
        for part in self.worked.parts:
            if label := self.statement_writer.label(part):
                yield Section(label, (), level=0)
            yield from solution_of(self.statement_writer, part)
