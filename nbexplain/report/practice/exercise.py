"""One variant of one problem: its question and data, a task for each step that it asks, and its solution."""

from collections.abc import Iterator
from dataclasses import replace

from nbexplain.exact.expr import Step
from nbexplain.report.marked.feedback import Tutor
from nbexplain.report.papers.question import question_of
from nbexplain.report.practice.data import Exercise, Hint, Part, Task
from nbexplain.report.practice.expected import expected
from nbexplain.report.practice.hints import Hints, repeats_title, still_to_find
from nbexplain.report.practice.markup import Markup
from nbexplain.report.practice.topics import Topics
from nbexplain.report.story.posing import Posing, run_in, uses_query
from nbexplain.report.story.question import observed
from nbexplain.report.story.tell import solution_of
from nbexplain.report.voice import sentences
from nbexplain.solver.choice import Equality
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.workbook import Askable, WorkedExercise, WorkedPart
from nbexplain.typeset.document import Block, Equation, Paragraph, Section, Text
from nbexplain.typeset.language import named


class Setter:
    """Sets one exercise, part by part."""

    def __init__(self, tutor: Tutor, worked: WorkedExercise, markup: Markup, topics: Topics) -> None:
        self.tutor = tutor
        self.telling = tutor.telling
        self.worked = worked
        self.markup = markup
        self.topics = topics
        self.posing = Posing(self.telling, worked)
        self.done: set[Step] = set()  # asked so far
        for narrator in self.posing.narrators:
            narrator.wording = replace(narrator.wording, show=())
        for part in self.posing.solved:  # so that an answer that is shown would itself be right
            narrator = self.telling.narrator(part)
            narrator.figures = replace(narrator.figures, least=self.telling.scheme.rules[part.label].digits or 2)
            narrator.working.figures = narrator.figures

    def exercise(self) -> Exercise:
        statement = self.posing.statement()
        return Exercise(
            statement=self.markup.blocks(statement),
            data=self.markup.blocks(self.posing.data(introduced=False)),
            parts=[self._part(part) for part in self.worked.parts],
            solution=self.markup.solution(self._solution()),
        )

    def _part(self, part: WorkedPart) -> Part:
        narrator = self.telling.narrator(part) if part.sheet else None
        seen = narrator.say("question.observed", query=observed(narrator)) if narrator and uses_query(part) else ()
        asked = self.telling.questions(part)
        hints = Hints(narrator, {askable.step for askable in asked if askable.step}) if narrator else None
        self.topics.add(self.telling, asked)
        return Part(
            question=self.markup.blocks(self._question(part)),
            observed=self.markup.text(seen),
            tasks=[self._task(askable, hints) for askable in asked],
        )

    def _question(self, part: WorkedPart) -> list[Block]:
        """With the conventions that go without saying, since an answer is wrong under any other."""
        blocks, request = self.posing.part(part, explicit=True), self.posing.request(part)
        last = blocks[-1] if blocks else None
        if request and isinstance(last, Paragraph) and last.tone == "plain" and not last.depth:
            blocks[-1] = Paragraph(sentences(last.text, request))
        elif request:
            blocks.append(Paragraph(request))
        return run_in(self.posing.label(part), blocks)

    def _task(self, askable: Askable, hints: Hints | None) -> Task:
        name, what, step, markup = askable.name, askable.what, askable.step, self.markup
        title = self._title(askable)
        answer = [
            replace(block, reason=()) if isinstance(block, Equation) and repeats_title(block.reason, title) else block
            for block in self.tutor.right_way(name)
        ]
        task = Task(
            name=name,
            title=markup.text(title),
            symbol=markup.text(self._symbol(askable)),
            topic=self.topics.position(askable),
            points=float(self.telling.scheme.worth(name)),
            expects=expected(self.tutor, name, markup),
            hints=[
                Hint(kind=hint.kind, html=markup.blocks(hint.blocks), rows=list(hint.rows), among=list(hint.among))
                for hint in (hints.of(what, self.done) if hints and what else ())
            ],
            answer=markup.blocks(answer),
            line=markup.blocks([self.tutor.narrator(name).line(step)] if step else answer),
            uses_data=self._uses_data(askable),
            is_plain=isinstance(step, Frequency),
        )
        if step:
            self.done.add(step)
        return task

    def _title(self, askable: Askable) -> Text:
        """A yes or a no wants a question."""
        if not isinstance(choice := askable.choice, Equality):
            return self.telling.title_of(askable)
        if choice.subject:
            return self.tutor.say("practice.independent_within", label=named(choice.subject[0]))
        return self.tutor.say("practice.independent")

    def _symbol(self, askable: Askable) -> Text:
        question = question_of(self.telling, askable, (), shows_points=False)
        return (question.formula,) if question.formula else ()

    def _uses_data(self, askable: Askable) -> bool:
        if askable.what is None:
            return False
        steps = [*still_to_find(askable.what, self.done), *filter(None, [askable.step])]
        return askable.what.role == "predicted" or any(not step.inputs for step in steps)

    def _solution(self) -> Iterator[Section]:
        for part in self.worked.parts:
            if label := self.posing.label(part):
                yield Section(label, (), level=0)
            yield from solution_of(self.posing, part)
