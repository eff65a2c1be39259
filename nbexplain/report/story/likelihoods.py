"""The likelihoods: categories first, then each numeric or text feature."""

from collections.abc import Collection, Iterator

from nbexplain.errors import listing
from nbexplain.exact.closed import rational
from nbexplain.exact.expr import Quotient, Step, operands
from nbexplain.problem.features import TEXT_KINDS
from nbexplain.report.story.charts import bells
from nbexplain.report.story.data import listed_values, unlisted
from nbexplain.report.story.narrator import Narrator
from nbexplain.report.story.scope import Scope
from nbexplain.report.symbols import C, probability
from nbexplain.report.working import without_unit_alpha
from nbexplain.solver.estimates import Frequency, given
from nbexplain.solver.gaussian import GaussianFactor, density
from nbexplain.solver.likelihoods import CountedLikelihoods
from nbexplain.typeset.document import (
    Block,
    Cell,
    Columns,
    Equation,
    Paragraph,
    Section,
    Table,
    TableColumn,
    TableRow,
    Text,
)
from nbexplain.typeset.language import named
from nbexplain.typeset.layout import MINUS, applied, lay_out
from nbexplain.typeset.maths import Digits, Fenced, Fraction, Maths, Root, Script, Symbol, Word, row, slashed

_MOST_WORDS_LISTED = 60


def likelihoods(scope: Scope) -> list[Section]:
    narrator, positions = scope.narrator, range(len(scope.sheet.classes))
    kinds = {
        feature: narrator.model.features[feature].kind
        for feature in scope.features
        if any(scope.wants(step) for at in positions for step in scope.estimates(feature, at))
    }
    lead = [*narrator.theory("likelihoods.lead"), *abridgement(narrator)] if kinds else []
    sections = []
    if categories := [feature for feature, kind in kinds.items() if kind == "categorical"]:
        sections += [Section((), tuple(_categories(narrator, categories))), _by_class(scope, categories)]
    measured = [feature for feature, kind in kinds.items() if kind == "gaussian"]
    if numeric := list(filter(scope.sheet.has_normals, measured)):
        sections.append(Section(narrator.say("heading.gaussian"), tuple(_gaussians(narrator, numeric)), 2))
        sections += [_by_class(scope, [feature], "heading.feature") for feature in numeric]
    for feature in (feature for feature in measured if feature not in numeric):
        title = narrator.say("heading.joint", columns=narrator.names(narrator.model.features[feature].joint or ()))
        sections += [Section(title, tuple(_multivariate(narrator)), 2), _by_class(scope, [feature], "heading.feature")]
    for feature in (feature for feature, kind in kinds.items() if kind in TEXT_KINDS):
        title = narrator.say("heading.text", feature=feature)
        sections += [Section(title, tuple(_text(narrator, feature)), 2), _by_class(scope, [feature], "heading.feature")]
    if sections:
        sections[0] = Section(narrator.say("heading.likelihoods"), (*lead, *sections[0].content))
    for factor in narrator.abridged.factors if scope.shows("charts") else ():
        if isinstance(factor, GaussianFactor) and scope.needed.issuperset(factor.likelihoods):
            curves = tuple(bells(narrator, factor))
            sections.append(Section(narrator.say("heading.curves", feature=factor.feature), curves, 2))
    return [section for at, section in enumerate(sections) if section.blocks or (at == 0 and kinds)]


def abridgement(narrator: Narrator) -> Iterator[Paragraph]:
    if narrator.abridged.left_out:
        key = "likelihoods.abridged_blank" if narrator.blank else "likelihoods.abridged"
        yield narrator.paragraph(key, shown=len(narrator.abridged.factors), others=len(narrator.abridged.left_out))


def _by_class(scope: Scope, features: list[str], heading: str = "heading.class") -> Section:
    narrator, columns = scope.narrator, list[tuple[Block, ...]]()
    for position, label in enumerate(scope.sheet.classes):
        if equations := scope.equations(step for feature in features for step in scope.estimates(feature, position)):
            title = narrator.say(heading, label=label, feature=features[0])
            columns.append((Paragraph.heading(title, narrator.tint(label)), *equations))
    return Section((), (Columns(tuple(columns)),), 2, rows=narrator.all_rows if scope.counts_rows(features) else ())


def _categories(narrator: Narrator, features: list[str]) -> Iterator[Block]:
    yield from _notes(narrator, "unseen_", narrator.problem.query)
    tables = (narrator.sheet.tables[feature] for feature in features)
    counted = [table for table in tables if isinstance(table, CountedLikelihoods)]
    if not counted:
        return
    yield from narrator.theory("likelihoods.counted")
    for table in counted:
        if columns := narrator.model.features[table.feature].joint:
            yield from narrator.theory(
                "likelihoods.together", columns=narrator.names(columns), feature=named(table.feature)
            )
    yield from _estimate(narrator, counted[0], Symbol("x"))
    if narrator.problem.conventions.smooths and narrator.problem.conventions.p is None:
        sizes = [
            narrator.say(
                "likelihoods.size",
                size=narrator.worked_out(len(table.values)),
                feature=named(table.feature),
                values=listing((narrator.symbols.spelled(table.feature, value) for value in table.values), 8),
            )
            for table in counted
        ]
        yield from narrator.theory("likelihoods.sizes", sizes=narrator.language.listed(sizes))
    yield from _table(narrator, counted)


def _notes(narrator: Narrator, kind: str, features: Collection[str]) -> Iterator[Block]:
    """What was dropped from the query is said where it would have been used."""
    for note in narrator.sheet.notes:
        if note.key.startswith(kind) and note.details["feature"] in features:
            narrator.said.theory.add(text := narrator.note(note))
            yield Paragraph(text)


def _estimate(narrator: Narrator, table: CountedLikelihoods, event: Maths) -> Iterator[Block]:
    """The formula of a counted likelihood, and why it is smoothed."""
    conventions = narrator.problem.conventions
    if conventions.m:
        share = narrator.number(conventions.p) if conventions.p is not None else row(Digits("1"), "/", Symbol("M"))
        yield from narrator.theory(
            "likelihoods.m_estimate", weight=narrator.number(conventions.m), share=slashed(share)
        )
    elif conventions.smooths:
        name = "laplace" if conventions.alpha == 1 else "lidstone"
        yield from narrator.theory(f"likelihoods.{name}", amount=slashed(narrator.number(conventions.alpha)))
    formula = narrator.working.formula(table.cell(0, table.values[0]))
    if formula and formula not in narrator.said.theory:
        narrator.said.theory.add(formula)
        yield Equation((probability(event, "∣", C), row("=", formula)))


def _table(narrator: Narrator, tables: list[CountedLikelihoods]) -> Iterator[Block]:
    """Each value's fraction in each class; under smoothing, without and with it."""
    sheet, smooths = narrator.sheet, narrator.problem.conventions.smooths
    tables = [table for table in tables if ("table", table.cell(0, table.values[0])) not in narrator.said.theory]
    rows: list[TableRow] = []
    for table in tables:
        narrator.said.theory.add(("table", table.cell(0, table.values[0])))
        factor = sheet.factor(table.feature)
        asked = {seen.value for seen in factor.observations if seen.times} if factor else set()
        for at, value in enumerate(listed_values([narrator], table)):
            cells = [
                Cell(("" if at else table.feature,)),
                Cell((narrator.symbols.spelled(table.feature, value),), value in asked),
            ]
            for position, label in enumerate(sheet.classes):
                figures = _fractions(narrator, table.cell(position, value), smooths)
                cells += (Cell((figure,), value in asked, tint=narrator.tint(label)) for figure in figures)
            rows.append(TableRow(tuple(cells), ruled=bool(rows) and not at))
    if not rows:
        return
    columns = narrator.class_columns()
    if smooths:
        columns = [
            TableColumn(narrator.say(f"column.{way}", label=label), "right", tint=narrator.tint(label))
            for label in sheet.classes
            for way in ("unsmoothed", "smoothed")
        ]
    key = "table_smoothed" if smooths else "table"
    yield narrator.paragraph(f"likelihoods.{key}" if narrator.problem.query else "likelihoods.whole_table")
    names = (TableColumn(narrator.say("column.feature")), TableColumn(narrator.say("column.value")))
    yield Table((*names, *columns), tuple(rows), keys=2)
    yield from unlisted([narrator], list(tables))


def _fractions(narrator: Narrator, step: Step, smooths: bool) -> list[Maths]:
    shown = slashed(narrator.working.reference(step).maths)
    if not smooths or narrator.blank or not isinstance(step, Frequency):
        return [shown] * (1 + smooths)
    plain = Fraction(narrator.number(step.count), narrator.number(step.total))
    return [slashed(plain) if rational(step.total) else Word("–"), shown]


def _text(narrator: Narrator, feature: str) -> Iterator[Block]:
    table, factor, word = narrator.sheet.tables[feature], narrator.sheet.factor(feature), Symbol("w")
    words = ", ".join(table.values) if len(table.values) <= _MOST_WORDS_LISTED else listing(table.values, 20)
    yield from narrator.theory("text.vocabulary", size=narrator.number(len(table.values)), words=named(words))
    yield from _notes(narrator, "dropped_words", [feature])
    yield from narrator.theory(f"text.{table.kind}")
    if binarize := narrator.model.features[feature].binarize:
        yield from narrator.theory("text.binarized" if binarize is True else "text.binarized_training")
    if isinstance(table, CountedLikelihoods):
        yield from narrator.theory(f"text.{table.kind}_counts", w=word)
        yield from _estimate(narrator, table, word)
        if table.kind == "multinomial" and table.smoothing.alpha:
            cells = (table.cell(position, table.values[0]) for position in range(min(len(narrator.sheet.classes), 8)))
            denominators = narrator.language.listed([_denominator(narrator, cell) for cell in cells])
            yield from narrator.theory("text.denominators", denominators=denominators)
    if factor and feature in narrator.abridged.rests:
        shown = len(narrator.abridged.shown[feature])
        key = "text.abridged_blank" if narrator.blank else "text.abridged"
        yield narrator.paragraph(key, shown=shown, others=len(factor.observations) - shown)
    if isinstance(table, CountedLikelihoods):
        yield from _table(narrator, [table])


def _denominator(narrator: Narrator, cell: Step) -> Text:
    assert isinstance(cell.formula, Quotient)
    added = narrator.working.substituted(operands(without_unit_alpha(cell.formula))[1]).maths
    return narrator.say(
        "text.denominator", label=named(cell.subject[0]), sum=row(added, "=", narrator.worked_out(cell.formula.bottom))
    )


def _gaussians(narrator: Narrator, features: list[str]) -> Iterator[Block]:
    conventions, normals = narrator.problem.conventions, [narrator.sheet.normals(feature)[0] for feature in features]
    curve = density(given("x", 0, features[0]), normals[0].mean, normals[0].sd)
    formula = lay_out(curve, narrator.working.symbol, in_symbols=True)
    yield from narrator.theory(
        "gaussian.lead", Equation((probability(Symbol("x"), "∣", C, letter="f"), row("=", formula)))
    )
    if any(normal.stated is None for normal in normals):
        yield from narrator.theory(f"gaussian.{conventions.variance}")
        if conventions.variance_smoothing:
            yield from narrator.theory("gaussian.epsilon")
    yield from narrator.theory("gaussian.not_probability", tone="aside")


def _multivariate(narrator: Narrator) -> Iterator[Block]:
    x, matrix, d = Symbol("x"), Symbol("Σ"), Symbol("d")
    gap, squared = Fenced(row(x, "−", Symbol("μ"))), Script(Symbol("D"), above=Digits("2"))
    scale = Root(row(Script(Fenced(row(Digits("2"), Symbol("π"))), above=d), "·", Word("det"), Fenced(matrix)))
    height = row("=", Fraction(Digits("1"), scale), "·", applied("exp", row(MINUS, Fraction(squared, Digits("2")))))
    inverse = Script(matrix, above=Digits("−1"))
    formulas = (
        Equation((probability(x, "∣", C, letter="f"), height)),
        Equation((squared, row("=", Script(gap, above=Word("T")), "·", inverse, "·", gap))),
    )
    yield from narrator.theory("gaussian.multivariate", *formulas, d=d, matrix=matrix)
    yield from narrator.theory(f"gaussian.{narrator.problem.conventions.variance}")
    yield from narrator.theory("gaussian.not_probability", tone="aside")
