"""The symbol that stands for each step in a formula."""

from nbexplain.exact.expr import Step
from nbexplain.solver.gaussian import GaussianFactor
from nbexplain.solver.sheet import Sheet
from nbexplain.tables.numbers import is_number
from nbexplain.typeset.figures import Figures
from nbexplain.typeset.layout import applied
from nbexplain.typeset.maths import (
    Digits,
    Fenced,
    Function,
    Group,
    Maths,
    Operator,
    Script,
    Symbol,
    Word,
    label,
    row,
    text_width,
    together,
)

C, X = Symbol("C"), Symbol("X")
SIGMA, PRODUCT = Operator("Σ", unary=True), Operator("Π", unary=True)
_SQUARED = Digits("2")
LETTERS: dict[str, Maths] = {
    "count": Symbol("k"),
    "total": Symbol("n"),
    "values": Symbol("M"),
    "alpha": Symbol("α"),
    "m": Symbol("m"),
    "p": Symbol("p"),
    "rows": Symbol("N"),
    "classes": Symbol("K"),
    "class_rows": Script(Symbol("N"), below=C),
    "x": Symbol("x"),
    "sum": row(SIGMA, Symbol("x")),
    "squares": row(SIGMA, Script(Symbol("x"), above=_SQUARED)),
    "deviations": row(SIGMA, Script(Fenced(row(Symbol("x"), "−", Symbol("μ"))), above=_SQUARED)),
    "epsilon": Symbol("ε"),
    "floor": Script(Symbol("σ"), below=Function("min"), above=_SQUARED),
    "stated_sd": Symbol("σ"),
    "exact_mean": Symbol("μ"),
    "mean": Symbol("μ"),
    "sd": Symbol("σ"),
    "variance": Script(Symbol("σ"), above=_SQUARED),
    "rest": Symbol("R"),
}


def probability(*inside: Maths | str, letter: str = "P") -> Maths:
    return together(Symbol(letter), "(", *inside, ")")


class Symbols:
    def __init__(self, sheet: Sheet, figures: Figures) -> None:
        self.sheet = sheet
        self.figures = figures
        self.letter = "f" if any(isinstance(factor, GaussianFactor) for factor in sheet.factors) else "P"

    def of(self, step: Step) -> Maths:
        if step.role in LETTERS:
            return LETTERS[step.role]
        if step.role == "evidence":
            return probability(X, letter=self.letter)
        if step.role == "risk":
            return probability(label(step.subject[0]), "∣", X, letter="R")
        event = self.event(step.subject[0])
        match step.role:
            case "prior":
                return probability(event)
            case "posterior":
                return probability(event, "∣", X)
            case "score":
                return self.score(event)
            case "log_score":
                return applied("ln", self.score(event))
        if len(step.subject) == 1:
            return probability(X, "∣", event, letter=self.letter)
        gaussian = isinstance(self.sheet.factor(step.subject[1]), GaussianFactor)
        return probability(self.observed(step), "∣", event, letter="f" if gaussian else "P")

    def heading(self, step: Step) -> Maths:
        """The left side of a step's own equation, where a parameter says whose it is."""
        symbol = self.of(step)
        if step.role not in ("mean", "exact_mean", "sd", "variance", "rest") or text_width(step.subject[0]) > 8:
            return symbol
        base, above = (symbol.base, symbol.above) if isinstance(symbol, Script) else (symbol, None)
        return Script(base, Word(step.subject[0]), above)

    def score(self, event: Maths) -> Maths:
        return row(probability(X, "∣", event, letter=self.letter), "·", probability(event))

    def independence(self, event: Maths) -> Maths:
        index = Symbol("i")
        return row(Script(PRODUCT, index), probability(Script(Symbol("x"), index), "∣", event, letter=self.letter))

    def event(self, name: str) -> Maths:
        """P(1) would look like a slip, so a class that is a number says what it is."""
        return Group(row(C, "=", Word(name))) if is_number(name) and len(name) < 12 else label(name)

    def observed(self, step: Step) -> Maths:
        feature, *value = step.subject[1:]
        factor, kind = self.sheet.factor(feature), self.sheet.problem.model.features[feature].kind
        if not value and factor and factor.is_single:
            value = [factor.observations[0].value]
        if not value:
            return label(feature)
        if kind in ("multinomial", "bernoulli"):
            return label(value[0])
        return self.equality(feature, value[0])

    def equality(self, feature: str, value: str) -> Maths:
        shown = label(self.spelled(feature, value))
        if self.sheet.problem.model.features[feature].bins:  # a bin is named "< 30", "[30, 40)" or "≥ 40"
            return row(label(feature), "∈" if value.startswith("[") else Word(" "), shown)
        return row(label(feature), "=", shown)

    def spelled(self, feature: str, value: str) -> str:
        """Labels stay as typed; numbers and bins, which we name, take the report's decimal sign."""
        settings = self.sheet.problem.model.features[feature]
        if self.figures.decimal_sign == "." or not settings.is_numeric:
            return value
        return value.replace(",", ";").replace(".", ",")
