"""The likelihoods: categories first, then each numeric or text feature."""

from collections.abc import Iterator

from nbexplain.errors import listing
from nbexplain.exact.closed import rational
from nbexplain.exact.expr import Quotient, Step, operands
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
from nbexplain.typeset.document import Block, Cell, Equation, Section, Table, TableColumn, TableRow, Text
from nbexplain.typeset.language import named
from nbexplain.typeset.layout import lay_out
from nbexplain.typeset.maths import Digits, Fraction, Maths, Symbol, Word, row, slashed

_MOST_WORDS_LISTED = 60


def likelihoods(narrator: Narrator) -> list[Section]:
    factors = narrator.sheet.factors
    categories = [f for f in factors if isinstance(f, DiscreteFactor) and f.kind == "categorical"]
    numeric = [factor for factor in factors if isinstance(factor, GaussianFactor)]
    sections = [Section((), tuple(_categories(narrator, categories)))] if categories else []
    sections += _by_class(narrator, list(categories), "heading.class") if categories else []
    sections += _gaussians(narrator, numeric) if numeric else []
    for factor in factors:
        if isinstance(factor, DiscreteFactor) and factor.kind != "categorical":
            title = narrator.say("heading.text", feature=factor.feature)
            sections += [
                Section(title, tuple(_text(narrator, factor)), 2),
                *_by_class(narrator, [factor], "heading.feature"),
            ]
    if not sections:
        return []
    opening = (narrator.paragraph("likelihoods.lead"), *sections[0].blocks)
    return [Section(narrator.say("heading.likelihoods"), opening), *sections[1:]]


def _by_class(narrator: Narrator, factors: list[Factor], heading: str) -> Iterator[Section]:
    for position, label in enumerate(narrator.sheet.classes):
        steps = [step for factor in factors for step in factor_steps(narrator, factor, position)]
        title = narrator.say(heading, label=label, feature=factors[0].feature)
        counts_rows = all(f.kind != "gaussian" and not narrator.model.features[f.feature].columns for f in factors)
        yield Section(
            title, tuple(map(narrator.equation, steps)), 2, rows=narrator.rows_of(label) if counts_rows else ()
        )


def factor_steps(narrator: Narrator, factor: Factor, position: int) -> Iterator[Step]:
    if isinstance(factor, GaussianFactor):
        normal = factor.normals[position]
        yield from (step for step in normal.mean.inputs if step.role == "exact_mean")
        sd_first = normal.sd in narrator.abridged.stated_deviations
        yield from (normal.mean, *((normal.sd, normal.variance) if sd_first else (normal.variance, normal.sd)))
    yield from (factor.cells[position][at] for at in narrator.abridged.shown[factor.feature])
    if factor.feature in narrator.abridged.rests:
        yield narrator.abridged.rests[factor.feature][position]
    if not factor.is_single and len(narrator.sheet.factors) > 1:
        yield factor.likelihoods[position]


def _categories(narrator: Narrator, factors: list[DiscreteFactor]) -> Iterator[Block]:
    counted = [factor for factor in factors if isinstance(factor.table, CountedLikelihoods)]
    if not counted:
        return
    yield narrator.paragraph("likelihoods.counted")
    yield from _estimate(narrator, counted[0], Symbol("x"))
    if narrator.problem.conventions.smooths and narrator.problem.conventions.p is None:
        sizes = [
            narrator.say(
                "likelihoods.size",
                size=narrator.worked_out(len(f.table.values)),
                feature=named(f.feature),
                values=_values(narrator, f),
            )
            for f in counted
        ]
        yield narrator.paragraph("likelihoods.sizes", sizes=narrator.language.listed(sizes))
    yield from _table(narrator, counted)


def _values(narrator: Narrator, factor: DiscreteFactor) -> str:
    return listing((narrator.symbols.spelled(factor.feature, value) for value in factor.table.values), 8)


def _estimate(narrator: Narrator, factor: DiscreteFactor, event: Maths) -> Iterator[Block]:
    """The formula of a counted likelihood, and why it is smoothed."""
    conventions = narrator.problem.conventions
    if conventions.m:
        share = narrator.number(conventions.p) if conventions.p is not None else row(Digits("1"), "/", Symbol("M"))
        yield narrator.paragraph("likelihoods.m_estimate", weight=narrator.number(conventions.m), share=slashed(share))
    elif conventions.smooths:
        name = "laplace" if conventions.alpha == 1 else "lidstone"
        yield narrator.paragraph(f"likelihoods.{name}", amount=slashed(narrator.number(conventions.alpha)))
    if formula := next((narrator.working.formula(cell) for cells in factor.cells for cell in cells), None):
        yield Equation((probability(event, "∣", C), row("=", formula)))


def _table(narrator: Narrator, factors: list[DiscreteFactor]) -> Iterator[Block]:
    """Each value's fraction in each class; under smoothing, without and with it."""
    smooths = narrator.problem.conventions.smooths
    rows: list[TableRow] = []
    for factor in factors:
        asked = {seen.value for seen in factor.observations if seen.times}
        for at, value in enumerate(listed_values(narrator, factor)):
            steps = [factor.table.cell(position, value) for position in range(len(narrator.sheet.classes))]
            figures = [figure for step in steps for figure in _fractions(narrator, step, smooths)]
            texts: list[Text] = [(narrator.symbols.spelled(factor.feature, value),), *((figure,) for figure in figures)]
            cells = (Cell(("" if at else factor.feature,)), *(Cell(text, value in asked) for text in texts))
            rows.append(TableRow(cells, ruled=bool(rows) and not at))
    columns = narrator.class_columns()
    if smooths:
        headings = (
            narrator.say(f"column.{way}", label=c) for c in narrator.sheet.classes for way in ("unsmoothed", "smoothed")
        )
        columns = [TableColumn(heading, "right") for heading in headings]
    yield narrator.paragraph("likelihoods.table_smoothed" if smooths else "likelihoods.table")
    yield Table(
        (TableColumn(narrator.say("column.feature")), TableColumn(narrator.say("column.value")), *columns),
        tuple(rows),
        2,
    )
    yield from unlisted(narrator, factors)


def _fractions(narrator: Narrator, step: Step, smooths: bool) -> list[Maths]:
    shown = slashed(narrator.working.reference(step).maths)
    if not smooths or narrator.blank or not isinstance(step, Frequency):
        return [shown] * (1 + smooths)
    plain = Fraction(narrator.number(step.count), narrator.number(step.total))
    return [slashed(plain) if rational(step.total) else Word("–"), shown]


def _text(narrator: Narrator, factor: DiscreteFactor) -> Iterator[Block]:
    table, word = factor.table, Symbol("w")
    words = ", ".join(table.values) if len(table.values) <= _MOST_WORDS_LISTED else listing(table.values, 20)
    yield narrator.paragraph("text.vocabulary", size=narrator.number(len(table.values)), words=named(words))
    yield narrator.paragraph(f"text.{factor.kind}")
    if binarize := narrator.model.features[factor.feature].binarize:
        yield narrator.paragraph("text.binarized" if binarize is True else "text.binarized_training")
    if isinstance(table, CountedLikelihoods):
        yield narrator.paragraph(f"text.{factor.kind}_counts", w=word)
        yield from _estimate(narrator, factor, word)
        if factor.kind == "multinomial" and table.smoothing.alpha:
            denominators = [_denominator(narrator, cells[0]) for cells in factor.cells[:8]]
            yield narrator.paragraph("text.denominators", denominators=narrator.language.listed(denominators))
    if factor.feature in narrator.abridged.rests:
        shown = len(narrator.abridged.shown[factor.feature])
        key = "text.abridged_blank" if narrator.blank else "text.abridged"
        yield narrator.paragraph(key, shown=shown, others=len(factor.observations) - shown)
    if isinstance(table, CountedLikelihoods):
        yield from _table(narrator, [factor])


def _denominator(narrator: Narrator, cell: Step) -> Text:
    assert isinstance(cell.formula, Quotient)
    added = narrator.working.substituted(operands(without_unit_alpha(cell.formula))[1]).maths
    return narrator.say(
        "text.denominator", label=named(cell.subject[0]), sum=row(added, "=", narrator.worked_out(cell.formula.bottom))
    )


def _gaussians(narrator: Narrator, factors: list[GaussianFactor]) -> Iterator[Section]:
    conventions = narrator.problem.conventions
    formula = lay_out(factors[0].cells[0][0].formula, narrator.working.symbol, in_symbols=True)
    blocks: list[Block] = [
        narrator.paragraph("gaussian.lead"),
        Equation((probability(Symbol("x"), "∣", C, letter="f"), row("=", formula))),
    ]
    if any(factor.normals[0].stated is None for factor in factors):
        blocks.append(narrator.paragraph(f"gaussian.{conventions.variance}"))
        blocks += [narrator.paragraph("gaussian.epsilon")] if conventions.variance_smoothing else []
    yield Section(
        narrator.say("heading.gaussian"), (*blocks, narrator.paragraph("gaussian.not_probability", "aside")), 2
    )
    for factor in factors:
        yield from _by_class(narrator, [factor], "heading.feature")
        if pictures := tuple(bells(narrator, factor)):
            yield Section(narrator.say("heading.curves", feature=factor.feature), pictures, 2)
