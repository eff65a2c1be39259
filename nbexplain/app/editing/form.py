"""What the form of one problem shows besides its keys: the grid, and the lists to choose from."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from nbexplain.app.editing.grid import Grid, read_grid
from nbexplain.app.editing.keys import KeyRef
from nbexplain.app.editing.stated_edits import StatedFeature, statements
from nbexplain.app.editing.table_edits import row_as_query
from nbexplain.base.errors import InputError
from nbexplain.problem.counts import Frequencies
from nbexplain.problem.draft import Draft, WordingKeys
from nbexplain.problem.load import read_known
from nbexplain.problem.problem import Model
from nbexplain.problem.stated import Probabilities
from nbexplain.tables.cells import UNKNOWN
from nbexplain.tables.labels import Labels, fold

ROWS_A_PAGE = 50
_MOST_CHOICES = 200  # in a list; past this, a value is typed


@dataclass(frozen=True)
class QueryField:
    """Something that a query may name."""

    name: str
    kind: str = ""  # as the library has taken it; empty if it cannot tell yet
    values: list[str] = field(default_factory=list)  # to choose from; none if it is typed

    def chosen(self, observed: KeyRef) -> str:
        found = Labels(self.values, case_sensitive=True).find(observed.text)
        return found or ("" if fold(observed.text) in UNKNOWN else observed.text)


@dataclass(frozen=True)
class ProblemForm:
    problem: KeyRef
    grid: Grid | None = None  # with one page of its rows
    first_row: int = 0
    rows: int = 0
    queried_rows: frozenset[int] = frozenset()  # those that are the problem's query
    statements: list[StatedFeature] = field(default_factory=list)
    classes: list[str] = field(default_factory=list)
    observables: list[QueryField] = field(default_factory=list)

    def kind_of(self, name: str) -> str:
        return next((observable.kind for observable in self.observables if observable.name == name), "")

    def use_of(self, name: str) -> str:
        """What a column is for: target, weight, ignore, or the kind that the problem gives it."""
        uses = (use for use in ("target", "weight", "ignore") if fold(name) in map(fold, self.problem[use].texts))
        return next(uses, fold(self.problem["features"][name]["kind"].text))

    def joinable(self, holder: KeyRef) -> list[str]:
        """The columns that no joint feature has, in the problem or in this part of it."""
        features = (*self.problem["features"], *holder["features"])
        joined = {fold(name) for feature in features for name in feature["joint"].texts}
        return [one.name for one in self.observables if self.grid and fold(one.name) not in joined]

    def strays(self, query: KeyRef) -> list[QueryField]:
        """What a query names that is not offered, so that it can be seen and cleared."""
        offered = {fold(observable.name) for observable in self.observables}
        return [QueryField(key.name) for key in query if fold(key.name) not in offered]


def is_prose(item: KeyRef) -> bool:
    return all(fold(key.name) in WordingKeys.__struct_fields__ for key in item)


def form_of(problem: KeyRef, folder: Path, first_row: int) -> ProblemForm:
    """It is made of whatever can be read, since a problem is edited most when it is wrong."""
    grid = model = None
    with suppress(InputError):
        grid = read_grid(problem, folder)
    with suppress(InputError):
        known = ("data", "table", "target", "weight", "ignore", "missing", "classes", "unknowns")
        keys = {name: problem[name].value for name in (*known, "sheet", "encoding", "table_decimal") if problem[name]}
        # A query names the columns of a joint feature, so each is read as it would be alone.
        keys["features"] = {one.name: one.value for one in problem["features"] if not one["joint"]}
        model = read_known(Draft("", keys, folder).with_table()).model
    form = _with_grid(problem, grid, first_row) if grid else _stated(problem)
    return replace(form, classes=list(model.classes), observables=_observables(model, form)) if model else form


def _stated(problem: KeyRef) -> ProblemForm:
    stated = statements(problem)
    return ProblemForm(
        problem,
        statements=stated,
        classes=problem["classes"].names,
        observables=[QueryField(one.name, values=[] if one.way == "gaussians" else one.values) for one in stated],
    )


def _with_grid(problem: KeyRef, grid: Grid, first_row: int) -> ProblemForm:
    first_row = max(0, min(first_row, len(grid.rows) - 1)) // ROWS_A_PAGE * ROWS_A_PAGE
    page = range(first_row, min(first_row + ROWS_A_PAGE, len(grid.rows)))
    query = {fold(key.name): fold(key.text) for key in problem["query"]}
    queried = (
        row
        for row in page
        if query and query == {fold(name): fold(cell) for name, cell in row_as_query(problem, grid, row).items()}
    )
    shown = replace(grid, rows=grid.rows[page.start : page.stop], lines=grid.lines[page.start : page.stop])
    form = ProblemForm(problem, shown, first_row, len(grid.rows), frozenset(queried))
    target = grid.position(problem["target"].text)
    observables = [QueryField(name) for name in grid.names if form.use_of(name) not in ("target", "weight", "ignore")]
    return replace(form, classes=[] if target is None else grid.values(target), observables=observables)


def _observables(model: Model, form: ProblemForm) -> list[QueryField]:
    found = []
    for name, feature in model.features.items():
        known = model.knowledge.get(name)
        is_listed = feature.kind == "categorical" and not feature.is_numeric
        values = list(known.values) if is_listed and isinstance(known, Frequencies | Probabilities) else []
        if feature.columns and not form.problem["query"][name]:  # a query may name its count columns one by one
            found += [QueryField(column, "count") for column in feature.columns]
        else:
            found.append(QueryField(name, feature.kind or "", values if len(values) <= _MOST_CHOICES else []))
    return found
