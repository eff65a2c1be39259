"""An answer that is a label."""

from dataclasses import dataclass

from nbexplain.exact.expr import Step
from nbexplain.tables.labels import Labels


@dataclass(frozen=True, eq=False)
class Choice:
    """The label whose step is greatest, or least. Each rival step has its label as its subject."""

    name: str
    labels: Labels
    winners: list[str]  # several in a tie
    rivals: list[list[Step]]  # each set of steps that it can be read from, the one worked last first
    takes_least: bool = False

    @property
    def grounds(self) -> list[Step]:
        """The least that must be worked out to make it."""
        return self.rivals[-1]
