"""From a problem file, or a table and some flags, to a Problem."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import msgspec

from nbexplain import files
from nbexplain.errors import InputError, Note, unknown
from nbexplain.exact.closed import rational
from nbexplain.exact.expr import Expr
from nbexplain.problem.conventions import read_conventions
from nbexplain.problem.counting import Layout, count
from nbexplain.problem.counts import exact_array
from nbexplain.problem.features import Feature, read_features
from nbexplain.problem.problem import Model, Problem, Wording
from nbexplain.problem.query import assigned, read_query, relevant
from nbexplain.problem.schema import Text, require, section, stated_number, table_of
from nbexplain.problem.stated import StatedClass, read_classes, read_statements
from nbexplain.tables.labels import Labels, fold, tidy
from nbexplain.tables.numbers import unknown_cells
from nbexplain.tables.read import Reading, read_inline, read_table
from nbexplain.tables.table import Table
from nbexplain.toml_file import as_key, read_toml


class ProblemFile(msgspec.Struct, frozen=True):
    title: Text | None = None
    statement: Text | None = None
    author: Text | None = None
    course: Text | None = None
    language: str = "en"
    decimal_sign: Literal[".", ","] | None = None
    digits: int = 4
    data: str | None = None
    table: str | None = None
    sheet: Text | None = None
    encoding: str | None = None
    table_decimal: Literal[".", ","] | None = None
    target: Text | None = None
    weight: Text | None = None
    ignore: list[Text] = []
    missing: list[Text] = []
    evidence: Expr | None = None
    query: dict[Any, Any] = {}
    features: dict[Any, Any] = {}
    conventions: dict[Any, Any] = {}
    classes: dict[Any, Any] = {}
    loss: dict[Any, Any] = {}
    marking: dict[Any, Any] = {}
    exam: dict[Any, Any] = {}

    @property
    def reading(self) -> Reading:
        return Reading(self.encoding, self.sheet, self.table_decimal)


@dataclass(frozen=True)
class Draft:
    """A problem as TOML gives it, not yet checked."""

    source: str
    content: Mapping[str, Any]
    folder: Path = field(default_factory=Path)
    table: Table | None = None  # already read, in place of `data` or `table`

    @staticmethod
    def open(path: Path, encoding: str | None = None, *, is_table: bool = False) -> "Draft":
        """A .toml file is a problem, and any other a table. Standard input has no name, so `is_table` says."""
        if path == files.STANDARD_INPUT and not is_table:
            return Draft("standard input", read_toml(path, encoding))
        if ".toml" in (suffix.lower() for suffix in path.suffixes[-2:]):  # Notepad adds .txt
            return Draft(str(path), read_toml(path, encoding), path.parent)
        return Draft(str(path), {"data": str(path)})

    def overridden(self, settings: Mapping[str, Any], conventions: Mapping[str, Any]) -> "Draft":
        content = {fold(key) if fold(key) in (*settings, "conventions") else key: v for key, v in self.content.items()}
        displaced = {*conventions, *["m", "p"] * ("alpha" in conventions), *["alpha"] * ("m" in conventions)}
        stated = table_of(content.get("conventions", {}), f"{self.source}, conventions")
        kept = {key: value for key, value in stated.items() if fold(key) not in displaced}
        return replace(self, content={**content, **settings, "conventions": {**kept, **conventions}})

    def with_kinds(self, kinds: Mapping[str, str]) -> "Draft":
        features = table_of(self.checked().features, self.source)
        for typed, kind in kinds.items():
            name = next((name for name in features if fold(name) == fold(typed)), typed)
            features[name] = {**table_of(features.get(name, {}), self.source), "kind": kind}
        return self.overridden({"features": features}, {})

    def checked(self) -> ProblemFile:
        return section(ProblemFile, self.content, self.source)


def load(draft: Draft, query: Mapping[str, Any] | None = None, assignments: Sequence[str] = ()) -> Problem:
    """`query` and then the NAME=VALUE `assignments` override the file's own query."""
    file, source = draft.checked(), draft.source
    conventions = read_conventions(file.conventions, f"{source}, [conventions]")
    require(file.evidence is None or rational(file.evidence) > 0, source, "evidence is P(X). Give a value above 0.")
    target, model, notes = _model(draft, file)
    flags = assigned(assignments, model.features)
    missing = unknown_cells(file.missing)
    asked = read_query([file.query, query or {}, flags], model, missing, f"{source}, [query]")
    wording = Wording(
        file.title, file.statement, file.author, file.course, fold(file.language), file.decimal_sign, file.digits
    )
    loss = _loss(file.loss, model.classes, source)
    notes = relevant(notes, model.features, asked or model.features)
    return Problem(
        source, target, model, asked, conventions, file.evidence, loss, wording, notes, missing, file.marking
    )


def table_of_draft(draft: Draft, file: ProblemFile) -> Table | None:
    if draft.table is not None or (file.data is None and file.table is None):
        return draft.table
    require(file.data is None or file.table is None, draft.source, "data and table both give the rows. Keep one.")
    if file.target is None:
        raise InputError(
            f"{draft.source}: the class column is not named. Give --target, or "
            'target = "NAME" above the first [heading].'
        )
    if file.data is not None:
        return read_table(draft.folder / file.data, [file.target], file.reading)
    return read_inline(file.table or "", f"{draft.source}, table", [file.target], file.reading)


def _model(draft: Draft, file: ProblemFile) -> tuple[str, Model, tuple[Note, ...]]:
    described, stated = read_features(file.features, draft.source), read_classes(file.classes, draft.source)
    table = table_of_draft(draft, file)
    if table is None:
        require(stated, draft.source, "there is no data. Give data = \"FILE\", table = '''…''' or [classes.NAME].")
        require(file.weight is None, draft.source, "weight names a column, and there is no table. Remove it.")
        return _stated_model(tidy(file.target or "C"), stated, described, draft.source)
    require(file.target, draft.source, "the class column is not named. Give it as target.")
    target = table.column(file.target or "").name
    counts = count(table.without(file.ignore), Layout(target, described, file.weight, unknown_cells(file.missing)))
    priors = {}
    for typed, given in stated.items():
        place, label = f"{draft.source}, [classes.{as_key(typed)}]", counts.classes.find(typed)
        if label is None:
            raise InputError(f"{place}: {unknown('class', typed, counts.classes)}")
        require(given == StatedClass(given.prior), place, "beside a table, a class states its prior alone.")
        if given.prior is not None:
            priors[label] = given.prior
    return target, Model.counted(counts, priors), counts.notes


def _stated_model(
    target: str, stated: dict[str, StatedClass], described: dict[str, Feature], source: str
) -> tuple[str, Model, tuple[Note, ...]]:
    own = next((name for name in described if fold(name) == fold(target)), None)
    classes = Labels(stated, case_sensitive=own is not None and described[own].case_sensitive)
    require(
        len(classes) == len(stated),
        source,
        f"two classes differ only in case. Rename one, or set case_sensitive = true under [features.{as_key(target)}].",
    )
    found = read_statements(stated, {name: feature for name, feature in described.items() if name != own}, source)
    sizes = [given.count for given in stated.values()]
    priors = {label: given.prior for label, given in zip(classes, stated.values(), strict=True) if given.prior}
    model = Model(classes, None if None in sizes else exact_array(sizes), found.features, {**found.statements}, priors)
    return target, model, tuple(found.notes)


def _loss(data: Mapping[str, Any], classes: Labels, source: str) -> dict[str, list[Expr]]:
    loss = {}
    for decision, table in table_of(data, source).items():
        place, costs = f"{source}, [loss.{as_key(decision)}]", {}
        for typed, cost in table_of(table, place).items():
            require(classes.find(typed) is not None, place, unknown("class", typed, classes))
            require(classes.find(typed) not in costs, place, f'"{typed}" is there twice. Remove one.')
            costs[classes.find(typed)] = stated_number(cost, f"{place}, {typed}")
        for label in classes:
            require(label in costs, place, f"the cost when the class is {label} is missing. Add {as_key(label)} = 0.")
        loss[tidy(decision)] = [costs[label] for label in classes]
    return loss
