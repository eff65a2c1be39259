"""The symbol that stands for each step in a formula."""

import re
from collections.abc import Iterator, Mapping

from nbexplain.base.phrases import Phrases
from nbexplain.exact.expr import Step, Unknown
from nbexplain.solver.roles import GENERAL_ROLES, Role, class_of, feature_of, role_of
from nbexplain.solver.sheet import Sheet
from nbexplain.tables.cells import is_number
from nbexplain.typeset.figures import Figures, letter
from nbexplain.typeset.layout import applied
from nbexplain.typeset.maths import (
    Digits,
    Fenced,
    Function,
    Group,
    Maths,
    Operator,
    Scripted,
    Symbol,
    Word,
    label,
    row,
    text_width,
    together,
)

C, X = Symbol("C"), Symbol("X")
SIGMA, PRODUCT = Operator("Σ", unary=True), Operator("Π", unary=True)
_TOKEN = re.compile(r"\{\w+\}|(?<!_)(?:ln|[PRfOBn])\(|ln |min|.")
_WIDEST_SUBSCRIPT = 8  # ems


def probability(*inside: Maths | str, letter: str = "P") -> Maths:
    return together(Symbol(letter), "(", *inside, ")")


def symbol_of(role: str, places: Mapping[str, Maths] | None = None, *, density: str = "P") -> Maths:
    """The symbol of a role of Bayes' rule, such as "score"."""
    return role_symbol(GENERAL_ROLES[role], places or {}, density=density)


def role_symbol(role: Role, places: Mapping[str, Maths], *, density: str = "P") -> Maths:
    """A role's symbol, with each {place} filled in. `density` is the letter that its f( stands for."""
    return _read(iter(_TOKEN.findall(role.symbol)), places, density)


def _read(tokens: Iterator[str], places: Mapping[str, Maths], density: str) -> Maths:
    """Up to the bracket that closes."""
    items: list[Maths] = []
    for token in tokens:
        if token == ")":
            break
        if token == "²":
            last = items.pop()
            items.append(
                Scripted(last.base, last.below, Digits("2"))
                if isinstance(last, Scripted)
                else Scripted(last, above=Digits("2"))
            )
        elif token == "_":
            items.append(Scripted(items.pop(), below=_atom(next(tokens), places)))
        elif token == "(":
            items.append(Fenced(_read(tokens, places, density)))
        elif token == "ln(":
            items.append(applied("ln", _read(tokens, places, density)))
        elif token == "ln ":
            items.append(Word(token))
        elif token.endswith("("):
            items.append(probability(_read(tokens, places, density), letter=density if token == "f(" else token[0]))
        else:
            items.append(_atom(token, places))
    return items[0] if len(items) == 1 else row(*items)


def _atom(token: str, places: Mapping[str, Maths]) -> Maths:
    if token.startswith("{"):
        return places[token.strip("{}")]
    if token in ("Σ", "Π"):
        return Operator(token, unary=True)
    if token == "min" or token.isdigit():
        return Digits(token) if token.isdigit() else Function(token)
    return Symbol(token) if token.isalpha() else Operator(token)


class Symbols:
    def __init__(self, sheet: Sheet, figures: Figures, phrases: Phrases) -> None:
        self.sheet = sheet
        self.phrases = phrases
        self.figures = figures
        self.letter = "f" if any(factor.kind == "gaussian" for factor in sheet.factors) else "P"
        self._written: dict[Step, Maths] = {}

    def of(self, step: Step) -> Maths:
        if step not in self._written:
            self._written[step] = self._symbol(step)
        return self._written[step]

    def _symbol(self, step: Step) -> Maths:
        role, feature = role_of(step), feature_of(step)
        if isinstance(step, Unknown):
            return letter(step.letter)
        if step.role == "next" and not self.sheet.factors:  # TRANSITION
            return together(role_symbol(Role("P({observed})"), {"observed": self._place(step, "observed")}))
        if role.is_further or step.role in ("covariance", "determinant", "distance"):
            places = {name: self._place(step, name) for name in re.findall(r"\{(\w+)\}", role.symbol)}
            return together(role_symbol(role, places))
        if feature in self.sheet.problem.model.joint_columns and step.role in ("mean", "x"):
            column, owner = label(feature), class_of(step)
            return together(Scripted(symbol_of(step.role), label(owner)), Fenced(column)) if owner else column
        if "{" not in role.symbol:
            return symbol_of(step.role, density=self.letter)
        places = {"class": self.event(step.subject[0]), "decision": label(step.subject[0])}
        if feature is None:
            return symbol_of(step.role, places | {"observed": X}, density=self.letter)
        is_gaussian = self.sheet.problem.model.features[feature].kind == "gaussian"
        return symbol_of(step.role, places | {"observed": self.observed(step)}, density="f" if is_gaussian else "P")

    def _place(self, step: Step, name: str) -> Maths:
        """Of a further question's symbol. What its subject does not fill is a word of the language."""
        subject = dict(zip(role_of(step).subject, step.subject, strict=False))
        match name:
            case "class" | "rival":
                return self.event(subject[name]) if "_{class}" not in role_of(step).symbol else label(subject[name])
            case "feature" | "other":
                return label(subject[name])
            case "number":
                return Digits(subject[name])
            case "observed":
                return self.event_of(step)
            case "unknown":
                return letter(self.sheet.unknowns[0].letter.rstrip("0123456789"))
            case "matrix":
                return Symbol("Σ")
        return Word(self.phrases.phrase(f"symbol.{subject.get(name, name)}"))

    def heading(self, step: Step) -> Maths:
        """The left side of a step's own equation, where a bare letter says whose it is."""
        symbol, owner = self.of(step), class_of(step)
        says_whose = "{" in role_of(step).symbol or feature_of(step) in self.sheet.problem.model.joint_columns
        if owner is None or says_whose or text_width(owner) > _WIDEST_SUBSCRIPT:
            return symbol
        base, above = (symbol.base, symbol.above) if isinstance(symbol, Scripted) else (symbol, None)
        return Scripted(base, Word(owner), above)

    def score(self, event: Maths) -> Maths:
        return symbol_of("score", {"class": event}, density=self.letter)

    def independence(self, event: Maths) -> Maths:
        index = Symbol("i")
        return row(Scripted(PRODUCT, index), probability(Scripted(Symbol("x"), index), "∣", event, letter=self.letter))

    def event(self, name: str) -> Maths:
        """P(1) would look like a slip, so a class that is a number says what it is."""
        return Group(row(C, "=", Word(name))) if is_number(name) and len(name) < 12 else label(name)

    def observed(self, step: Step) -> Maths:
        feature, *value = step.subject[1:]
        return self.value_of(feature, value[0]) if value else label(feature)

    def event_of(self, step: Step) -> Maths:
        """Of a further question about a feature: the value that it names, or else the queried one."""
        feature, *value = step.subject
        factor = self.sheet.factor(feature)
        return self.value_of(feature, value[0] if value or not factor else factor.observations[0].value)

    def value_of(self, feature: str, value: str) -> Maths:
        is_word = self.sheet.problem.model.features[feature].kind in ("multinomial", "bernoulli")
        return label(value) if is_word else self.equality(feature, value)

    def equality(self, feature: str, value: str) -> Maths:
        shown = label(self.spelled(feature, value))
        if columns := self.sheet.problem.model.features[feature].joint:
            return row(label(f"({', '.join(columns)})"), "=", label(f"({self.spelled(feature, value)})"))
        if any(value == one.letter for one in self.sheet.unknowns) and self.sheet.has_normals(feature):
            shown = letter(value)
        if self.sheet.problem.model.features[feature].bins:  # a bin is named "< 30", "[30, 40)" or "≥ 40"
            return row(label(feature), "∈" if value.startswith("[") else Word(" "), shown)
        return row(label(feature), "=", shown)

    def spelled(self, feature: str, value: str) -> str:
        """Labels stay as typed; numbers and bins, which we name, take the report's decimal sign."""
        settings = self.sheet.problem.model.features[feature]
        if self.figures.decimal_sign == "." or not settings.is_numeric:
            return value
        return value.replace(",", ";").replace(".", ",")
