"""What each section of the story needs: a sheet, its working, and a voice to tell it in."""

from dataclasses import dataclass, field
from typing import Any

from nbexplain.exact.closed import rational
from nbexplain.exact.expr import Expr, Rounded, Step
from nbexplain.report.locale import Locale
from nbexplain.report.solution.shortened import ShortenedFormulas
from nbexplain.report.working import Working
from nbexplain.solver.choice import Choice
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.roles import ROLES, class_of, feature_of, is_stated, role_of
from nbexplain.solver.sheet import Sheet
from nbexplain.solver.solve import as_posed
from nbexplain.typeset.document import CLASS_COLUMN, Block, Equation, Paragraph, TableColumn, Text, Tint, Tone
from nbexplain.typeset.language import named
from nbexplain.typeset.maths import Gap, Maths, together

MOST_TINTS = 6


@dataclass
class AlreadyShown:
    """What a document has told so far. Theory and steps are told once."""

    theory: set[object] = field(default_factory=set)
    steps: dict[Step, str] = field(default_factory=dict)  # with the label of the part that showed each


class PartContext(Locale):
    def __init__(
        self, sheet: Sheet, locale: Locale, said: AlreadyShown | None = None, *, label: str = "", blank: bool = False
    ) -> None:
        super().__init__(locale.language, locale.figures, locale.wording)
        self.sheet = sheet = as_posed(sheet) if blank else sheet
        self.problem = sheet.problem
        self.model = sheet.problem.model
        self.said = said or AlreadyShown()
        self.label = label
        self.blank = blank
        self.classifies = True  # if not, its part is about the model alone
        self.abridged = ShortenedFormulas(sheet, blank=blank)
        self.working = Working(
            sheet, self.figures, blank=blank, retold=self.abridged.formulas, label=label, phrases=self.language.phrases
        )
        self.symbols = self.working.symbols
        self._equations: dict[Step, Equation] = {}

    def about(self, sheet: Sheet, *, blank: bool = False) -> "PartContext":
        """The same voice for another sheet."""
        return PartContext(sheet, self, label=self.label, blank=blank)

    def theory(self, key: str, /, *then: Block, tone: Tone = "plain", **details: Any) -> list[Block]:
        """A paragraph and the blocks that go with it, unless the document has had them."""
        paragraph: Paragraph = self.paragraph(key, tone, **details)
        said = key if key.startswith("rule.") else paragraph.text  # the rule is the same with P or with f
        if said in self.said.theory:
            return []
        self.said.theory.add(said)
        return [paragraph, *then]

    def tint(self, label: str | None) -> Tint:
        classes = self.sheet.classes
        return classes.position(label) if label is not None and 1 < len(classes) <= MOST_TINTS else None

    def number(self, value: Any) -> Maths:
        """A figure that the problem gives."""
        return self.figures.number(value).maths

    def worked_out(self, value: Any) -> Maths:
        """A count that the student would have to find."""
        return Gap() if self.blank else self.number(value)

    def class_columns(self) -> list[TableColumn]:
        return [TableColumn((label,), "right", tint=self.tint(label)) for label in self.sheet.classes]

    @property
    def all_rows(self) -> tuple[int, ...]:
        """Of the table, if its counts can point at them."""
        return tuple(range(len(self.model.rows or ()))) if self.working.shows_rows and not self.blank else ()

    def equation(self, step: Step) -> Equation:
        """In full: the formula, the substitution, the value, and why."""
        if step not in self._equations:
            members, formula = self.working.chain(step)
            self._equations[step] = self._equation(step, members, self._reason(step), formula)
        return self._equations[step]

    def line(self, step: Step) -> Equation:
        """In brief."""
        return self._equation(step, self.working.brief_chain(step))

    def _equation(
        self, step: Step, members: tuple[Maths, ...], reason: Text = (), formula: int | None = None
    ) -> Equation:
        return Equation(
            members,
            reason,
            step=self.working.name(step),
            rows=step.rows if self.working.shows_rows and not self.blank else (),
            column=CLASS_COLUMN if step.role == "prior" else feature_of(step),
            formula=formula,
            tint=self.tint(class_of(step)),
        )

    def options_of(self, choice: Choice) -> dict[str, bool]:
        right = choice.winners or choice.own_words
        said = {self.language.word(f"choice.{word}"): word in right for word in choice.own_words}
        return said | {label: label in choice.winners for label in choice.labels}

    def mention(self, what: Step | Choice, *, ending: str = "") -> Text:
        """A further question, as it stands in a sentence. `ending` picks another form of its phrase."""
        role = role_of(what)
        details: dict[str, Any] = dict(zip(role.subject, map(named, what.subject), strict=False))
        details["number"] = dict(zip(role.subject, what.subject, strict=False)).get("number", "")
        if "feature" in details and isinstance(what, Step):
            details["event"] = together(self.symbols.event_of(what))
        if role is not ROLES[what.role]:
            ending = "_longer"
        elif "model" in details:
            ending = f"_{what.subject[0]}"
        if role.kind == "boundaries":
            details["unknown"] = self.number(self.sheet.unknowns[0])
            details["answer"] = self.say("asked.changing_decision" if self.problem.loss else "asked.changing_class")
        return self.say(f"asked.{what.role}{ending}", **details)

    def title_of(self, step: Step | Choice, *, with_value: bool = False) -> Text:
        """What a step is, in a few words."""
        if isinstance(step, Choice) or role_of(step).kind:
            first, *rest = self.mention(step)
            return (first[:1].upper() + first[1:] if isinstance(first, str) else first, *rest)
        sort = self._sort(step)
        return self.say(f"step.{'cell' if with_value and sort == 'likelihood' else sort}", **self._subject(step))

    def _subject(self, step: Step) -> dict[str, Any]:
        return dict(zip(("label", "feature", "value"), map(named, step.subject), strict=False))

    def _sort(self, step: Step) -> str:
        if step in self.abridged.others:
            return "other_features"
        if step.role != "likelihood":
            return step.role.removeprefix("exact_")
        if len(step.subject) == 1:
            return "product"
        if len(step.subject) == 2:
            return "observations"
        if self.model.features[step.subject[1]].kind == "gaussian":
            return "density"
        return "cell" if self.sheet.name_of(step) == step.name else "likelihood"

    def _reason(self, step: Step) -> Text:
        if role_of(step).kind and isinstance(step, Frequency):
            counts = {"matching": self.worked_out(step.count), "total": self.worked_out(step.total)}
            return self.say("why.share", step=self.title_of(step), **counts)
        if role_of(step).kind:
            return (*self.title_of(step), ".")
        sort, subject = self._sort(step), self._subject(step)
        if isinstance(step, Frequency):
            return self._counting(step, subject)
        if self.working.is_update(step):
            return self.say("why.updated_prior", **subject)
        if sort == "prior" and not is_stated(step):
            return self.say(
                "why.uniform" if self.problem.conventions.priors == "uniform" else "why.rest_prior", **subject
            )
        if (is_stated(step) and sort not in ("product", "rest")) or step in self.abridged.stated_deviations:
            return self.say("why.stated", step=self.title_of(step))
        if step.role == "mean" and isinstance(self.abridged.formulas.get(step, step.formula), Rounded):
            places = self.problem.conventions.round_parameters
            return self.say("why.rounded_to", count=places, places=places)
        if sort in ("likelihood", "cell") and self.model.features[step.subject[1]].joint:
            return self.say("why.marginalised")
        return self.say(f"why.{sort}", **subject)

    def _counting(self, step: Frequency, subject: dict[str, Any]) -> Text:
        counts = {
            "count": None if self.blank else rational(step.count),
            "matching": self.worked_out(step.count),
            "total": self.worked_out(step.total),
        }
        why = "why_single" if counts["count"] in (0, 1) and rational(step.total) == 1 else "why"
        if step.role == "prior":
            return self.say(f"{why}.counted_prior", **subject, **counts)
        label, feature, value = *step.subject[:2], step.value
        kind = self.model.features[feature].kind
        sort = "known_rows" if kind == "categorical" and self._has_unknown_cells(label, step.total) else kind
        event = together(self.symbols.equality(feature, value))
        return self.say(f"{why}.{sort}", **subject | {"value": named(value)}, event=event, **counts)

    def _has_unknown_cells(self, label: str, known: Expr) -> bool:
        sizes = self.model.sizes
        return sizes is not None and sizes[self.sheet.classes.position(label)] != rational(known)
