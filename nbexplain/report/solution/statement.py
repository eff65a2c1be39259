"""An exercise as it is put to a student: all that the answers depend on, and no hint of the method."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from nbexplain.base.errors import InputError, listing
from nbexplain.exact.expr import Step
from nbexplain.marking.mark import added
from nbexplain.problem.counts import Comoments, Frequencies, Moments
from nbexplain.problem.features import TEXT_KINDS
from nbexplain.report.context import ReportContext
from nbexplain.report.locale import sentences
from nbexplain.report.solution.data import data
from nbexplain.report.solution.naming import in_words
from nbexplain.report.solution.part_context import PartContext
from nbexplain.report.solution.question import observed, which_class
from nbexplain.report.solution.text import markdown, own_words
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.roles import feature_of, role_of
from nbexplain.solver.workbook import WorkedExercise, WorkedPart
from nbexplain.tables.labels import tidy
from nbexplain.typeset.document import Block, Paragraph, Styled, TableBlock, Text
from nbexplain.typeset.language import named
from nbexplain.typeset.maths import slashed


class ProblemStatement:
    def __init__(self, report: ReportContext, worked: WorkedExercise) -> None:
        self.report = report
        self.worked = worked
        self.locale = report.voice_of(worked.exercise.wording)
        self.solved = [part for part in worked.parts if part.sheet]
        self.part_contexts = [report.context(part) for part in self.solved]
        self._given: set[object] = set()  # of the data and the assumptions, which are told once
        self._is_strict = False

    def heading(self) -> Text:
        """Of a numbered problem."""
        if self.worked.number is None:
            return ()
        title = tidy(self.worked.exercise.wording.title or "")
        return self.locale.say(
            "heading.problem_titled" if title else "heading.problem", number=self.worked.number, title=title
        )

    def statement(self) -> list[Block]:
        exercise = self.worked.exercise
        queried_first = sorted(self.worked.parts, key=lambda part: not part.classifies)
        return self._words(
            exercise.wording.text,
            lambda text: own_words(self.report, replace(exercise.wording, text=text), exercise.source, queried_first),
        )

    def data(self, *, marked: bool = False, introduced: bool = True, without: Collection[str] = ()) -> list[Block]:
        """`marked` shades the cells that match the query. `introduced` says how many rows there are."""
        if not self.part_contexts:
            return []
        features = [feature for feature in self._features() if feature not in without]
        return self._new(
            data(self.part_contexts[0], self.part_contexts, features, marked=marked, introduced=introduced)
        )

    def part(self, part: WorkedPart, *, explicit: bool = False) -> list[Block]:
        """Its own words, any data that it changes, what is observed, and what to assume.

        `explicit` is for a new exam or practice page. It states the conventions that go without saying, and refuses a
        text that cannot be set.
        """
        if explicit:
            self.refuse_faulty_text()
        blocks = self.words_of(part)
        if part.sheet is None or (part.part.is_open and not part.sheet.problem.query):
            return blocks
        context = self.report.context(part)
        if part is not self.solved[0] and self._given:
            blocks += self._new(data(context, self.part_contexts, self._features(), introduced=False))
        said = sentences(*self._observed(part), *(() if part.part.is_open else self._assumptions(part, explicit)))
        return [*blocks, Paragraph(said)] if said else blocks

    def words_of(self, part: WorkedPart) -> list[Block]:
        wording, place = part.part.wording, part.part.source
        return self._words(
            wording.text, lambda text: own_words(self.report, replace(wording, text=text), place, self.near(part))
        )

    def answer_of(self, part: WorkedPart) -> list[Block]:
        """The lecturer's answer to an open question."""
        place = part.part.source, "answer"
        return self._words(part.part.answer, lambda text: markdown(self.report, text, place, self.near(part)))

    def refuse_faulty_text(self) -> None:
        """Raises the error of the first text that cannot be set. Call it for a page that is yet to be handed out.

        Without it such a text is printed as typed, so that the wording of a past exam never stops its marking.
        """
        if not self._is_strict:
            self._is_strict = True
            self.statement()
            for part in self.worked.parts:
                self.words_of(part)

    def _words(self, text: str | None, as_blocks: Callable[[str | None], list[Block]]) -> list[Block]:
        try:
            return as_blocks(text)
        except InputError:
            if self._is_strict or text is None:
                raise
        from nbexplain.typeset.prose import with_faults_as_typed

        return as_blocks(with_faults_as_typed(text))

    def near(self, part: WorkedPart) -> list[WorkedPart]:
        """Whose figures a part's text may name: its own, and then those of the nearest before it."""
        return list(dict.fromkeys([part, *part.earlier(), *self.worked.parts]))

    def request(self, part: WorkedPart) -> Text:
        """What the student is to find."""
        if part.part.is_open:
            return ()
        context = self.report.context(part)
        if part.classifies and not part.stated:
            return which_class(context)
        asked = (askable.what for askable in part.asked if askable.what)
        return context.say("question.find", things=in_words(context, asked))

    def question(self, part: WorkedPart) -> list[Block]:
        """A part as a sheet prints it, from its label to its request."""
        blocks, request = self.part(part), self.request(part)
        last = blocks[-1] if blocks else None
        if request and isinstance(last, Paragraph) and last.tone == "plain":
            blocks[-1] = Paragraph(sentences(last.text, request))
        elif request:
            blocks.append(Paragraph(request))
        return run_in(self.label(part), blocks)

    def label(self, part: WorkedPart) -> Text:
        if not part.part.label:
            return ()
        title = tidy(part.part.wording.title or "")
        label = Styled(f"({part.part.label}) {title}".strip(), "strong")
        if part.part.points is None:
            return (label,)
        scheme = self.report.scheme
        worth = added(map(scheme.worth, scheme.questions[part.label]))
        if worth != part.part.points and any(other.part.points is None for other in self.worked.parts):
            return (label,)  # alone, its share of the problem's points would read as a slip
        return (label, " [", *self.locale.worth(worth), "]")

    def _features(self) -> list[str]:
        return list(dict.fromkeys(feature for part in self.solved for feature in _features_of(part)))

    def _new(self, groups: list[list[Block]]) -> list[Block]:
        """Each group that says what has not been said. Its last block, a table or a sentence, is what it says."""
        found = []
        for group in groups:
            if _unmarked(group[-1]) not in self._given:
                self._given.add(_unmarked(group[-1]))
                found += group
        return found

    def _observed(self, part: WorkedPart) -> Iterator[Text]:
        context = self.report.context(part)
        if part.part.after is not None:
            yield context.say("question.after", part=part.part.after)
        texts = (part.part.wording.text or "", self.worked.exercise.wording.text or "")
        is_told = "{query}" in texts[0] or ("{query}" in texts[1] and not part.part.label)
        if uses_query(part) and not is_told:
            yield context.say("question.observed", query=observed(context))

    def _assumptions(self, part: WorkedPart, explicit: bool) -> Iterator[Text]:
        context, features = self.report.context(part), _features_of(part)
        for feature in features:
            said = sentences(*_feature_model(context, feature))
            if any(_feature_model(other, feature) != _feature_model(context, feature) for other in self.part_contexts):
                yield said
            elif said not in self._given:
                self._given.add(said)
                yield said
        conventions, evaluation = context.problem.conventions, context.problem.evaluation
        if evaluation and any(askable.what and role_of(askable.what).kind == "evaluation" for askable in part.asked):
            yield context.say(f"assume.{evaluation.way}", classes=listing(context.sheet.classes))
        if any(isinstance(context.model.knowledge[name], Frequencies) for name in features):
            varies = any(other.problem.conventions.smooths for other in self.part_contexts)
            if conventions.smooths or varies or explicit:
                yield _smoothing(context)
        if conventions.priors == "uniform" and not context.sheet.after:
            yield context.say("assume.uniform")
        elif conventions.smooth_prior and conventions.alpha and isinstance(context.sheet.priors[0], Frequency):
            yield context.say("assume.smoothed_priors", amount=slashed(context.number(conventions.alpha)))
        if conventions.if_unseen != "error" and any(note.key.startswith("unseen_") for note in part.notes):
            yield context.say(f"assume.unseen_{conventions.if_unseen}")


def run_in(label: Text, blocks: list[Block]) -> list[Block]:
    """With a label at the start of the first paragraph."""
    first = blocks[0] if blocks else None
    if not label:
        return blocks
    if isinstance(first, Paragraph) and first.tone == "plain":
        return [Paragraph(sentences(label, first.text)), *blocks[1:]]
    return [Paragraph(label), *blocks]


def _features_of(part: WorkedPart) -> list[str]:
    """Those that its query or its questions use."""
    assert part.sheet
    sheet, model = part.sheet, part.sheet.problem.model
    found = [factor.feature for factor in sheet.factors]
    for what in (askable.what for askable in part.asked if askable.what):
        if role_of(what).kind and sheet.kind(role_of(what).kind).uses_every_feature:
            found += model.features
        elif isinstance(what, Step) and (feature := feature_of(what)):
            found.append(model.feature_with(feature))
    return list(dict.fromkeys(found))


def uses_query(part: WorkedPart) -> bool:
    """A part may inherit a query, and ask only for the model's error or its parameters."""
    asked = [role_of(what) for what in part.stated.values()]
    is_about_model = bool(asked) and all(role.kind and not role.needs_query for role in asked)
    return bool(part.sheet and part.sheet.problem.query) and not is_about_model


def _unmarked(block: Block) -> object:
    """The rows are the same table, whichever of their cells a part marks."""
    return "the rows" if isinstance(block, TableBlock) and block.is_data else block


def _feature_model(context: PartContext, name: str) -> list[Text]:
    if name not in context.model.features:
        return []
    feature, known, conventions = (
        context.model.features[name],
        context.model.knowledge[name],
        context.problem.conventions,
    )
    if feature.kind in TEXT_KINDS:
        binarized = {True: "text.binarized", "training": "text.binarized_training"}.get(feature.binarize)
        return [
            context.say(f"assume.{feature.kind}", feature=named(name)),
            context.say(binarized) if binarized else (),
        ]
    if isinstance(known, Frequencies) and feature.joint:
        return [context.say("assume.together", feature=named(name), columns=context.names(feature.joint))]
    if isinstance(known, Frequencies) and (feature.bins or _has_value_with_no_rows(known)):
        values = context.names(context.symbols.spelled(name, value) for value in known.values)
        return [context.say("assume.bins" if feature.bins else "assume.values", feature=named(name), values=values)]
    if feature.kind != "gaussian":
        return []
    way = conventions.variance if isinstance(known, Moments | Comoments) else "normal"
    key = f"assume.joint_{way}" if feature.joint else f"assume.{way}"
    found = [context.say(key, feature=named(name), columns=context.names(feature.joint or ()))]
    if isinstance(known, Moments | Comoments) and conventions.variance_smoothing:
        found.append(context.say("assume.epsilon", share=context.number(conventions.variance_smoothing)))
    if conventions.variance_floor is not None:
        found.append(context.say("assume.floor", floor=slashed(context.number(conventions.variance_floor))))
    if (places := conventions.round_parameters) is not None:
        found.append(context.say("assume.rounded", count=places, places=places))
    return found


def _has_value_with_no_rows(known: Frequencies) -> bool:
    """Such a value counts in M, and a student cannot see it in the table."""
    return not known.counts.astype(bool).any(axis=0).all()


def _smoothing(context: PartContext) -> Text:
    conventions = context.problem.conventions
    if conventions.m and conventions.p is not None:
        return context.say(
            "assume.m_p", weight=context.number(conventions.m), share=slashed(context.number(conventions.p))
        )
    if conventions.m:
        return context.say("assume.m", weight=context.number(conventions.m))
    if not conventions.smooths:
        return context.say("assume.unsmoothed")
    name = "laplace" if conventions.alpha == 1 else "lidstone"
    return context.say(f"assume.{name}", amount=slashed(context.number(conventions.alpha)))
