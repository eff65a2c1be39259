"""What the problem gives: its rows, or else its counts and stated figures."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from nbexplain.exact.expr import Expr
from nbexplain.problem.counts import DataRow, Frequencies, Moments
from nbexplain.problem.stated import Gaussians, Probabilities
from nbexplain.report.document import (
    CLASS_COLUMN,
    Block,
    Cell,
    Inline,
    Paragraph,
    Section,
    Table,
    TableColumn,
    TableRow,
    Text,
    table_row,
)
from nbexplain.report.language import named
from nbexplain.report.layout import lay_out
from nbexplain.report.maths import Maths, Word, row, slashed
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.symbols import LETTERS, C, probability
from nbexplain.solver.discrete import DiscreteFactor
from nbexplain.solver.factor import Factor
from nbexplain.tables.numbers import is_number

MOST_VALUES = 15  # of one feature, in a table


def data(teller: Narrator) -> Section:
    blocks = [*(_rows(teller) if teller.working.shows_rows else _summary(teller)), *_extras(teller)]
    return Section(teller.say("heading.data"), tuple(blocks))


def listed_values(teller: Narrator, factor: DiscreteFactor) -> list[str]:
    """The values that a table shows: all of a few, or else those that are worked."""
    values = factor.table.values
    worked = [factor.observations[at].value for at in teller.abridged.shown[factor.feature]]
    if len(values) <= MOST_VALUES:
        return list(values)
    return list(dict.fromkeys([*worked, *(islice(values, 6) if factor.kind == "categorical" else ())]))


def unlisted(teller: Narrator, factors: list[DiscreteFactor]) -> Iterator[Block]:
    for factor in factors:
        if left_out := len(factor.table.values) - len(listed_values(teller, factor)):
            yield teller.paragraph("data.unlisted", "aside", count=left_out, feature=named(factor.feature))


def _rows(teller: Narrator) -> Iterator[Block]:
    rows, target = teller.model.rows or (), teller.problem.target
    names = [name for name in rows[0].cells if name != target] + [target] * (target in rows[0].cells)
    pooled = {column.casefold() for feature in teller.model.features.values() for column in feature.columns or ()}
    wanted = {
        factor.feature: {factor.table.values.key(seen.value) for seen in factor.observations}
        for factor in teller.sheet.factors
        if isinstance(factor, DiscreteFactor) and factor.kind == "categorical" and not teller.blank
    }

    def column(name: str) -> TableColumn:
        numeric = all(is_number(row.cells[name]) or len(row.cells[name]) < 2 for row in rows)
        own = name in teller.model.features or name.casefold() in pooled
        return TableColumn((name,), "right" if numeric else "left", name=name if own else CLASS_COLUMN)

    def cell(row: DataRow, name: str) -> Cell:
        return Cell((row.cells[name] or "?",), name in wanted and not wanted[name].isdisjoint(row.observed[name] or ()))

    body = tuple(
        TableRow((Cell((str(at + 1),)), *(cell(row, name) for name in names)), number=at) for at, row in enumerate(rows)
    )
    sentence = teller.say("data.weighted" if any(row.weight != 1 for row in rows) else "data.rows", count=len(rows))
    yield Paragraph(sentence + ((" ", *teller.say("data.marked")) if wanted else ()))
    yield Table((TableColumn(("#",), "right"), *map(column, names)), body, is_data=True)


def _summary(teller: Narrator) -> Iterator[Block]:
    model = teller.model
    rows = []
    if model.sizes is not None:
        rows.append(table_row(teller.say("data.class_rows"), "", *map(teller.number, model.sizes)))
    if model.priors and not model.from_table and teller.problem.conventions.priors != "uniform":
        rows.append(table_row(probability(C), "", *(_stated(teller, model.priors.get(c)) for c in model.classes)))
    for factor in teller.sheet.factors:
        for at, (name, cells) in enumerate(_feature_rows(teller, factor)):
            rows.append(table_row("" if at else factor.feature, name, *cells, ruled=bool(rows) and not at))
    if model.from_table and model.sizes is not None:
        yield teller.paragraph("data.counts", total=teller.number(model.sizes.sum()))
    else:
        ways = {type(model.knowledge[factor.feature]) for factor in teller.sheet.factors}
        yield teller.paragraph("data.stated_likelihoods" if Probabilities in ways else "data.stated")
    if rows:
        yield Table((TableColumn(()), TableColumn(()), *teller.class_columns()), tuple(rows), keys=2)
    yield from unlisted(teller, [factor for factor in teller.sheet.factors if isinstance(factor, DiscreteFactor)])


def _feature_rows(teller: Narrator, factor: Factor) -> Iterator[tuple[Inline | Text, list[Any]]]:
    known = teller.model.knowledge[factor.feature]
    if isinstance(known, Moments):
        for symbol, sums in [("total", known.totals), ("sum", known.sums), ("squares", known.squares)]:
            yield LETTERS[symbol], [slashed(teller.number(amount)) for amount in sums]
    elif isinstance(known, Gaussians):
        for symbol in ("mean", "sd", "variance"):
            if any(figures := [getattr(stated, symbol) for stated in known.by_class]):
                yield LETTERS[symbol], [_stated(teller, figure) for figure in figures]
    elif isinstance(factor, DiscreteFactor):
        for value in listed_values(teller, factor):
            name = teller.symbols.spelled(factor.feature, value)
            if isinstance(known, Probabilities):
                yield name, [_stated(teller, listed.get(value)) for listed in known.by_class]
            elif value in known.values:
                yield name, list(map(teller.number, known.counts[:, known.values.position(value)]))
        if isinstance(known, Frequencies) and (len(known.values) > MOST_VALUES or factor.kind == "bernoulli"):
            yield LETTERS["total"], list(map(teller.number, known.totals))


def _stated(teller: Narrator, figure: Expr | None) -> Maths:
    return Word("–") if figure is None else slashed(lay_out(figure, teller.number))


def _extras(teller: Narrator) -> Iterator[Block]:
    problem = teller.problem
    given = [
        (probability(teller.symbols.event(c)), prior)
        for c, prior in teller.model.priors.items()
        if teller.model.from_table
    ]
    given += [(teller.symbols.of(teller.sheet.evidence), problem.evidence)] if problem.evidence else []
    if given:
        statements: list[Text] = [(row(symbol, "=", _stated(teller, figure)),) for symbol, figure in given]
        yield teller.paragraph("data.also_given", figures=teller.language.listed(statements))
    if problem.loss:
        yield teller.paragraph("data.loss")
        rows = (
            table_row(decision, *(_stated(teller, cost) for cost in costs)) for decision, costs in problem.loss.items()
        )
        yield Table((TableColumn(teller.say("column.decision")), *teller.class_columns()), tuple(rows))
