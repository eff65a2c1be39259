"""An answer that is a label."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from nbexplain.exact.expr import Step
from nbexplain.exact.interval import Interval
from nbexplain.exact.order import compare
from nbexplain.tables.labels import Labels


@dataclass(frozen=True, eq=False)
class Choice:
    """The label whose step is greatest, or least. Each rival step has its label as its subject."""

    role: str
    labels: Labels
    winners: list[str]  # several in a tie
    rivals: list[list[Step]]  # each set of steps that it can be read from, the one worked last first
    takes_least: bool = False
    subject: tuple[str, ...] = ()
    indicators: dict[str, Step] = field(
        default_factory=dict
    )  # by label: 1 if it is chosen, for the steps that count it
    may_be_none: bool = False  # "none" is an answer, which is right where there are no winners

    @property
    def name(self) -> str:
        return ".".join((self.role, *self.subject))

    @property
    def allowed_numbers(self) -> list[Step]:
        """The least that must be worked out to make it."""
        return self.rivals[-1]

    @property
    def own_words(self) -> list[str]:
        """The answers that are no labels of the problem's, and so are said in each language."""
        return ["none"] if self.may_be_none else []

    def winners_with(self, values: Mapping[Step, Interval]) -> list[str]:
        """If some rivals had other values."""

        def is_beaten(own: Interval) -> bool:
            return any(other.below(own) if self.takes_least else own.below(other) for other in values.values())

        return [step.subject[0] for step, value in values.items() if not is_beaten(value)]


class Equality(Choice):
    """Whether two steps are equal: yes or no."""

    @staticmethod
    def of(role: str, subject: tuple[str, ...], left: Step, right: Step) -> "Equality":
        return Equality(role, Labels(), ["no" if compare(left, right) else "yes"], [[left, right]], subject=subject)

    @property
    def own_words(self) -> list[str]:
        return ["yes", "no"]

    def winners_with(self, values: Mapping[Step, Interval]) -> list[str]:
        if len(values) < 2:
            return []
        return ["yes" if Interval.meets(*values.values()) else "no"]
