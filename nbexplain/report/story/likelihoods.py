"""The likelihoods: categories first, then each numeric or text feature."""

from collections.abc import Iterator

from nbexplain.errors import listing
from nbexplain.exact.closed import rational
from nbexplain.exact.expr import Quotient, Step, operands
from nbexplain.report.document import Block, Cell, Equation, Section, Table, TableColumn, TableRow, Text
from nbexplain.report.language import named
from nbexplain.report.layout import lay_out
from nbexplain.report.maths import Digits, Fraction, Maths, Symbol, Word, row, slashed
from nbexplain.report.story.charts import bells
from nbexplain.report.story.data import listed_values, unlisted
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.symbols import C, probability
from nbexplain.report.working import without_unit_alpha
from nbexplain.solver.discrete import DiscreteFactor
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.factor import Factor
from nbexplain.solver.gaussian import GaussianFactor
from nbexplain.solver.likelihoods import CountedLikelihoods

_MOST_WORDS_LISTED = 60


def likelihoods(teller: Narrator) -> list[Section]:
    factors = teller.sheet.factors
    categories = [f for f in factors if isinstance(f, DiscreteFactor) and f.kind == "categorical"]
    numeric = [factor for factor in factors if isinstance(factor, GaussianFactor)]
    sections = [Section((), tuple(_categories(teller, categories)))] if categories else []
    sections += _by_class(teller, list(categories), "heading.class") if categories else []
    sections += _gaussians(teller, numeric) if numeric else []
    for factor in factors:
        if isinstance(factor, DiscreteFactor) and factor.kind != "categorical":
            title = teller.say("heading.text", feature=factor.feature)
            sections += [
                Section(title, tuple(_text(teller, factor)), 2),
                *_by_class(teller, [factor], "heading.feature"),
            ]
    if not sections:
        return []
    opening = (teller.paragraph("likelihoods.lead"), *sections[0].blocks)
    return [Section(teller.say("heading.likelihoods"), opening), *sections[1:]]


def _by_class(teller: Narrator, factors: list[Factor], heading: str) -> Iterator[Section]:
    for position, label in enumerate(teller.sheet.classes):
        steps = [step for factor in factors for step in factor_steps(teller, factor, position)]
        title = teller.say(heading, label=label, feature=factors[0].feature)
        counts_rows = all(f.kind != "gaussian" and not teller.model.features[f.feature].columns for f in factors)
        yield Section(title, tuple(map(teller.equation, steps)), 2, rows=teller.rows_of(label) if counts_rows else ())


def factor_steps(teller: Narrator, factor: Factor, position: int) -> Iterator[Step]:
    if isinstance(factor, GaussianFactor):
        normal = factor.normals[position]
        yield from (step for step in normal.mean.inputs if step.role == "exact_mean")
        sd_first = normal.sd in teller.abridged.stated_deviations
        yield from (normal.mean, *((normal.sd, normal.variance) if sd_first else (normal.variance, normal.sd)))
    yield from (factor.cells[position][at] for at in teller.abridged.shown[factor.feature])
    if factor.feature in teller.abridged.rests:
        yield teller.abridged.rests[factor.feature][position]
    if not factor.is_single and len(teller.sheet.factors) > 1:
        yield factor.likelihoods[position]


def _categories(teller: Narrator, factors: list[DiscreteFactor]) -> Iterator[Block]:
    counted = [factor for factor in factors if isinstance(factor.table, CountedLikelihoods)]
    if not counted:
        return
    yield teller.paragraph("likelihoods.counted")
    yield from _estimate(teller, counted[0], Symbol("x"))
    if teller.problem.conventions.smooths and teller.problem.conventions.p is None:
        sizes = [
            teller.say(
                "likelihoods.size",
                size=teller.worked_out(len(f.table.values)),
                feature=named(f.feature),
                values=_values(teller, f),
            )
            for f in counted
        ]
        yield teller.paragraph("likelihoods.sizes", sizes=teller.language.listed(sizes))
    yield from _table(teller, counted)


def _values(teller: Narrator, factor: DiscreteFactor) -> str:
    return listing((teller.symbols.spelled(factor.feature, value) for value in factor.table.values), 8)


def _estimate(teller: Narrator, factor: DiscreteFactor, event: Maths) -> Iterator[Block]:
    """The formula of a counted likelihood, and why it is smoothed."""
    conventions = teller.problem.conventions
    if conventions.m:
        share = teller.number(conventions.p) if conventions.p is not None else row(Digits("1"), "/", Symbol("M"))
        yield teller.paragraph("likelihoods.m_estimate", weight=teller.number(conventions.m), share=slashed(share))
    elif conventions.smooths:
        name = "laplace" if conventions.alpha == 1 else "lidstone"
        yield teller.paragraph(f"likelihoods.{name}", amount=slashed(teller.number(conventions.alpha)))
    if formula := next((teller.working.formula(cell) for cells in factor.cells for cell in cells), None):
        yield Equation((probability(event, "∣", C), row("=", formula)))


def _table(teller: Narrator, factors: list[DiscreteFactor]) -> Iterator[Block]:
    """Each value's fraction in each class; under smoothing, without and with it."""
    smooths = teller.problem.conventions.smooths
    rows: list[TableRow] = []
    for factor in factors:
        asked = {seen.value for seen in factor.observations if seen.times}
        for at, value in enumerate(listed_values(teller, factor)):
            steps = [factor.table.cell(position, value) for position in range(len(teller.sheet.classes))]
            figures = [figure for step in steps for figure in _fractions(teller, step, smooths)]
            texts: list[Text] = [(teller.symbols.spelled(factor.feature, value),), *((figure,) for figure in figures)]
            cells = (Cell(("" if at else factor.feature,)), *(Cell(text, value in asked) for text in texts))
            rows.append(TableRow(cells, ruled=bool(rows) and not at))
    columns = teller.class_columns()
    if smooths:
        headings = (
            teller.say(f"column.{way}", label=c) for c in teller.sheet.classes for way in ("unsmoothed", "smoothed")
        )
        columns = [TableColumn(heading, "right") for heading in headings]
    yield teller.paragraph("likelihoods.table_smoothed" if smooths else "likelihoods.table")
    yield Table(
        (TableColumn(teller.say("column.feature")), TableColumn(teller.say("column.value")), *columns), tuple(rows), 2
    )
    yield from unlisted(teller, factors)


def _fractions(teller: Narrator, step: Step, smooths: bool) -> list[Maths]:
    shown = slashed(teller.working.reference(step).maths)
    if not smooths or teller.blank or not isinstance(step, Frequency):
        return [shown] * (1 + smooths)
    plain = Fraction(teller.number(step.count), teller.number(step.total))
    return [slashed(plain) if rational(step.total) else Word("–"), shown]


def _text(teller: Narrator, factor: DiscreteFactor) -> Iterator[Block]:
    table, word = factor.table, Symbol("w")
    words = ", ".join(table.values) if len(table.values) <= _MOST_WORDS_LISTED else listing(table.values, 20)
    yield teller.paragraph("text.vocabulary", size=teller.number(len(table.values)), words=named(words))
    yield teller.paragraph(f"text.{factor.kind}")
    if binarize := teller.model.features[factor.feature].binarize:
        yield teller.paragraph("text.binarized" if binarize is True else "text.binarized_training")
    if isinstance(table, CountedLikelihoods):
        yield teller.paragraph(f"text.{factor.kind}_counts", w=word)
        yield from _estimate(teller, factor, word)
        if factor.kind == "multinomial" and table.smoothing.alpha:
            denominators = [_denominator(teller, cells[0]) for cells in factor.cells[:8]]
            yield teller.paragraph("text.denominators", denominators=teller.language.listed(denominators))
    if factor.feature in teller.abridged.rests:
        shown = len(teller.abridged.shown[factor.feature])
        key = "text.abridged_blank" if teller.blank else "text.abridged"
        yield teller.paragraph(key, shown=shown, others=len(factor.observations) - shown)
    if isinstance(table, CountedLikelihoods):
        yield from _table(teller, [factor])


def _denominator(teller: Narrator, cell: Step) -> Text:
    assert isinstance(cell.formula, Quotient)
    added = teller.working.substituted(operands(without_unit_alpha(cell.formula))[1]).maths
    return teller.say(
        "text.denominator", label=named(cell.subject[0]), sum=row(added, "=", teller.worked_out(cell.formula.bottom))
    )


def _gaussians(teller: Narrator, factors: list[GaussianFactor]) -> Iterator[Section]:
    conventions = teller.problem.conventions
    formula = lay_out(factors[0].cells[0][0].formula, teller.working.symbol, in_symbols=True)
    blocks: list[Block] = [
        teller.paragraph("gaussian.lead"),
        Equation((probability(Symbol("x"), "∣", C, letter="f"), row("=", formula))),
    ]
    if any(factor.normals[0].stated is None for factor in factors):
        blocks.append(teller.paragraph(f"gaussian.{conventions.variance}"))
        blocks += [teller.paragraph("gaussian.epsilon")] if conventions.variance_smoothing else []
    yield Section(teller.say("heading.gaussian"), (*blocks, teller.paragraph("gaussian.not_probability", "aside")), 2)
    for factor in factors:
        yield from _by_class(teller, [factor], "heading.feature")
        if pictures := tuple(bells(teller, factor)):
            yield Section(teller.say("heading.curves", feature=factor.feature), pictures, 2)
