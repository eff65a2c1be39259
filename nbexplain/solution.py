"""`solve`, and the Solution that it gives."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import sympy

from nbexplain.exact.expr import Step
from nbexplain.exact.symbolic import exact_text, symbolic
from nbexplain.problem.conventions import Conventions
from nbexplain.problem.load import Draft, load
from nbexplain.report.json_form import decimal_text, solution_data
from nbexplain.report.options import Options
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.story.tell import tell, tell_steps
from nbexplain.results.result import Result
from nbexplain.solver import solve as solver
from nbexplain.solver.sheet import Outcome, Sheet
from nbexplain.tables.frames import as_frame, frame_table
from nbexplain.tables.labels import Labels, label_of
from nbexplain.typeset.document import Document
from nbexplain.typeset.render import Look, render
from nbexplain.typeset.writers.latex import LatexWriter

if TYPE_CHECKING:
    from nbexplain.marks import Marks


class Values(Mapping[Any, sympy.Expr]):
    """Steps' values by label, each worked out when it is asked for: a long document's posterior is costly."""

    def __init__(self, steps: Mapping[Any, Step]) -> None:
        self._steps = steps

    def __getitem__(self, key: Any) -> sympy.Expr:
        if key in self._steps:
            return symbolic(self._steps[key])
        position = Labels(map(label_of, self._steps), case_sensitive=True).position(label_of(key))
        if position is None:
            raise KeyError(key)
        return symbolic(list(self._steps.values())[position])

    def __iter__(self) -> Iterator[Any]:
        return iter(self._steps)

    def __len__(self) -> int:
        return len(self._steps)

    def __repr__(self) -> str:
        shown = (f"{key!r}: {exact_text(step) or '≈ ' + decimal_text(step)}" for key, step in self._steps.items())
        return "{" + ", ".join(shown) + "}"


class Solution(Result):
    """A worked problem. Values are sympy Rationals, or sympy expressions once a density or a logarithm is involved.

    `prior`, `likelihood`, `score`, `log_score` and `posterior` are by class, and `risk` by decision. `prediction` and
    `decision` are lists, since there may be a tie or no answer; `outcome` says which.
    """

    def __init__(self, sheet: Sheet, classes: Iterable[Any] | None = None) -> None:
        super().__init__(sheet)
        own = dict(zip(sheet.classes, sheet.classes if classes is None else classes, strict=True))

        def by_class(steps: Iterable[Step]) -> Values:
            return Values({own[step.subject[0]]: step for step in steps})

        self.outcome: Outcome = sheet.outcome
        self.prediction = [own[label] for label in sheet.prediction]
        self.decision = list(sheet.decision)
        self.prior = by_class(sheet.priors)
        self.likelihood = by_class(sheet.likelihoods)
        self.score = by_class(sheet.scores)
        self.log_score = by_class(sheet.log_scores.values())
        self.posterior = by_class(sheet.posteriors)
        self.risk = Values({step.subject[0]: step for step in sheet.risks})

    @property
    def evidence(self) -> sympy.Expr:
        return symbolic(self._sheet.evidence)

    @property
    def steps(self) -> Values:
        """Every step's value by its name, such as "likelihood.Sí.Clima"."""
        return Values(self._sheet.steps)

    def latex(self, step: str, **options: Any) -> str:
        """One step's formula, substitution and value, to go between dollar signs."""
        narrator, writer = Options(**options).narrator(self._sheet), LatexWriter(guest=True)
        chains = (narrator.equation(found).members for found in self._sheet.matching([step], "step"))
        return r" \qquad ".join(" ".join(map(writer.maths, members)) for members in chains)

    def check(self, answers: Mapping[str, Any]) -> "Marks":
        """Mark an answer sheet: what was typed, by step name."""
        from nbexplain.marks import Marks

        return Marks(self._sheet, [("answers", answers)])

    def _document(self, narrator: Narrator, options: Options) -> Document:
        return tell_steps(narrator, _chosen(narrator.sheet, options)) if options.only else tell(narrator)

    def _data(self, narrator: Narrator, options: Options) -> dict[str, Any]:
        return solution_data(self._sheet, _chosen(self._sheet, options), narrator.notes)

    def _repr_html_(self) -> str:
        narrator = Options().narrator(self._sheet)  # a notebook has no standard error, so the report has every note
        return str(render(tell(narrator, every_note=True), "html", Look(narrator.language, fragment=True)))

    def __repr__(self) -> str:
        return f"<Solution: {self.outcome} {self.prediction}>"


def _chosen(sheet: Sheet, options: Options) -> list[Step]:
    only = [options.only] if isinstance(options.only, str) else options.only
    return sheet.matching(only, "--only") if only else list(sheet.steps.values())


def solve(problem: Any, query: Mapping[Any, Any] | None = None, **settings: Any) -> Solution:
    """Work a problem: the path of a problem file or a table, a problem file's content as a dict, or a DataFrame.

    `query` and `settings` override the file. A setting is any top-level key (target, features, language, …) or any
    convention (alpha, preset, …). Bad input raises InputError.
    """
    if isinstance(problem, str | PathLike):
        draft = Draft.open(Path(problem), settings.get("encoding"))
    elif isinstance(problem, Mapping):
        draft = Draft("problem", problem)
    else:
        draft = Draft("table", {}, table=frame_table(as_frame(problem), "table"))
    conventions = {**settings.pop("conventions", {})}
    conventions |= {key: settings.pop(key) for key in Conventions.__struct_fields__ if key in settings}
    return Solution(solver.solve(load(draft.overridden(settings, conventions), query)))
