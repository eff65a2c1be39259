"""The quantity that a piece of text names, such as P(Sunny | Yes), σ²_No or "la probabilidad a priori de Sí".

Text that cannot be placed for sure names nothing. Text with several meanings names each of them.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import NamedTuple, TypeAlias

from sympy import Rational

from nbexplain.answers.target_words import TargetWords
from nbexplain.base.errors import InputError
from nbexplain.base.words import cached_by_vocabulary, entries, folded, pattern
from nbexplain.exact.numerals import numeral
from nbexplain.solver.sheet import Sheet

# The roles that each list of the language files may name. A list with None says only whose the figure is.
_ROLES_BY_LIST: dict[str, tuple[str | None, ...]] = {
    "names_prior": ("prior",),
    "names_likelihood": ("likelihood", "score"),  # some books call a score the likelihood of its class
    "names_score": ("score",),
    "names_log_score": ("log_score",),
    "names_evidence": ("evidence",),
    "names_posterior": ("posterior",),
    "names_mean": ("mean",),
    "names_variance": ("variance",),
    "names_sd": ("sd",),
    "names_risk": ("risk",),
    "names_odds": ("odds", "prior_odds", "bayes_factor"),
    "names_prior_odds": ("prior_odds",),
    "names_posterior_odds": ("odds",),
    "names_log_odds": ("log_odds",),
    "names_bayes_factor": ("bayes_factor",),
    "names_accuracy": ("accuracy",),
    "names_precision": ("precision",),
    "names_recall": ("recall",),
    "names_f1": ("f1",),
    "names_any": (None,),
}
_LOGARITHMS = {"score": "log_score", "posterior": "log_score", "odds": "log_odds"}
_MOST_READINGS = 64
_MOST_WORDS = 8  # in the name of a class, a feature or a value
_QUERY = "\ue100"  # stands for a capital X, which folding would confuse with the x of one feature
_TOKEN = re.compile(r"[^\W_]+|[^\s_]")
_MARKUP = [
    (r"^[a-z]\) |\*\*|[\"“”«»]", " "),
    (r"(?<!\w)'([^']+)'", r"\1"),
    (r"\\(?:text[a-z]*|math[a-z]+|operatorname|hat|widehat)\s?\{([^{}]*)\}", r" \1 "),
    (r"\\(?:left|right|bigg?|[,;:! ()\[\]])|[$\u0302]", " "),
    (r"\\(?:mid|vert)|[∣│¦]", "|"),
    (r"\\(?:cdot|times)(?!s)|[·⋅×∙]", "*"),
    (r"\\(?:cap|wedge|land)|[∩∧&;]", ","),
    (r"\\(?=[a-z])", " "),
    (r"[\[{]", "("),
    (r"[\]}]", ")"),
]
_INSIDE = r"((?:[^()]|\([^()]*+\))*+)"
_PROBABILITY = re.compile(rf" ?(p|pr|prob|f) ?\({_INSIDE}\) ?")
_LOGARITHM = re.compile(r"(?:ln|log) ?(.+)")


class Observed(NamedTuple):
    feature: str
    value: str | None = None  # None if only the feature is named


@dataclass(frozen=True)
class NamedQuantity:
    """What some text says of a figure. A field is empty where the text does not say."""

    role: str | None = None  # a key of solver/roles.py; or another logarithm, such as "log_prior"
    label: str | None = None  # the class, or the action of a risk
    observed: frozenset[Observed] = frozenset()


class _Meaning(NamedTuple):
    """One meaning of a word, or of one of the things that P(…) lists. With neither field, its meaning is unknown."""

    label: str | None = None
    observed: frozenset[Observed] = frozenset()
    is_class: bool = False  # also for C, which is any class
    is_observation: bool = False  # also for x, which is any observation


_Words: TypeAlias = tuple[str, ...]


def query_of(sheet: Sheet) -> frozenset[Observed]:
    """What is observed, without the words that a document lacks."""
    return frozenset(
        Observed(factor.feature, seen.value)
        for factor in sheet.factors
        for seen in factor.observations
        if seen.times != 0
    )


class QuantityReader:
    """Reads names in the words of one problem."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._target = TargetWords(sheet.problem.target, sheet.classes)
        self._meanings: dict[_Words, list[_Meaning]] = defaultdict(list)
        for name, term in self._named_terms():
            words = _words(_plain(name))
            if term not in self._meanings[words]:
                self._meanings[words].append(term)

    def read(self, text: str) -> list[NamedQuantity]:
        """Each quantity that the text may name. The list is empty if it cannot be placed."""
        lead_in = pattern(r"^(?:<names,therefore>,? )+(?=(?:ln |log )?pr?\()")  # "so the prior P(No)"
        quantities = self._read(lead_in.sub("", _plain(text)))
        return [] if NamedQuantity() in quantities else list(dict.fromkeys(quantities))

    def _named_terms(self) -> Iterator[tuple[str, _Meaning]]:
        problem, query = self.sheet.problem, query_of(self.sheet)
        variables = [problem.target, *entries("class_variables")]
        for variable in variables:
            yield variable, _Meaning(is_class=True)
        for label in [*self.sheet.classes, *problem.loss]:
            term = _Meaning(label, is_class=True)
            yield label, term
            yield from ((f"{variable}{link}{label}", term) for variable in variables for link in "= ")
        yield "X", _Meaning(observed=query, is_observation=True)
        for word in entries("query_variables"):
            yield word, _Meaning(is_observation=True)
        for feature, described in problem.model.features.items():
            yield feature, _observation(feature)
            values = [seen.value for seen in query if seen.feature == feature and seen.value]
            values += self.sheet.tables[feature].values if feature in self.sheet.tables else ()
            for value in values:
                term = _observation(feature, value)
                yield from ((name, term) for name in (value, f"{feature}={value}", f"{feature} {value}"))
            for column in described.query_columns:
                yield column, _Meaning(is_observation=True)

    def _read(self, text: str) -> list[NamedQuantity]:
        if (logarithm := _LOGARITHM.fullmatch(text)) and (inner := self._read(_unbracketed(logarithm[1]))):
            return [replace(one, role=one.role and _LOGARITHMS.get(one.role, f"log_{one.role}")) for one in inner]
        if re.fullmatch(rf"{_PROBABILITY.pattern}(?:[*x]?{_PROBABILITY.pattern})*", text):
            factors = [self._probability(letter, inside) for letter, inside in _PROBABILITY.findall(text)]
            return factors[0] if len(factors) == 1 else _product(factors)
        return list(self._in_words(_words(text)))

    # P(… | …)

    def _probability(self, letter: str, inside: str) -> list[NamedQuantity]:
        halves = pattern(r"\||<given>").split(inside)
        if len(halves) == 1 and not self._meanings.get(_words(inside)):
            halves = inside.split("/")
        if len(halves) > 2 or (letter == "f" and len(halves) == 1):
            return []
        events, conditions = self._terms(halves[0]), self._terms(halves[1]) if halves[1:] else []
        if prod(map(len, events + conditions)) > _MOST_READINGS:
            return []
        return [_conditional(event, condition) for event in product(*events) for condition in product(*conditions)]

    def _terms(self, listed: str) -> list[list[_Meaning]]:
        """The meanings of each thing in a list such as "Sunny, Wind = Weak"."""
        if whole := self._meanings.get(_words(listed)):
            return [whole]
        return [self._term(piece.strip()) for piece in pattern(r"(?<![0-9]),|,(?![0-9])| <and> ").split(listed)]

    def _term(self, text: str) -> list[_Meaning]:
        if meanings := self._meanings.get(_words(text)):
            return meanings
        if label := self._target.label(text):
            return [_Meaning(label, is_class=True)]
        name, _, value = text.partition("=")
        if _words(name) not in self._meanings and name.strip().isalnum():  # the student's own name, as in ω = No
            return self._meanings.get(_words(value)) or [_Meaning()]
        features = [seen.feature for term in self._meanings.get(_words(name), ()) for seen in term.observed]
        return [self._measurement(features[0], value.strip())] if len(features) == 1 else [_Meaning()]

    def _measurement(self, feature: str, value: str) -> _Meaning:
        """A value that is not spelled as the problem spells it. It is known to be another only if both are numbers."""
        factor = self.sheet.factor(feature)
        if factor and factor.kind == "gaussian" and factor.is_single:
            typed, queried = _number(value), _number(factor.observations[0].value)
            if typed is not None and queried is not None and typed != queried:
                return _observation(feature, value)
        return _observation(feature)

    # Words, step names, and symbols such as σ_No

    def _in_words(self, words: _Words) -> Iterator[NamedQuantity]:
        while words and words[0] in entries("determiners") and words[:1] not in self._meanings:
            words = words[1:]
        for length in range(1, min(len(words), _MOST_WORDS) + 1):
            if roles := _roles_by_name().get(words[:length]):
                for terms in self._subjects(words[length:]):
                    yield from (NamedQuantity(role, _first_label(terms), _observed(terms)) for role in roles)
        if len("".join(words)) > 1:  # "No: 0.36" says whose figure it is, but the A of "A: 0.36" may mean "answer"
            unnamed = (NamedQuantity(None, _first_label(terms), _observed(terms)) for terms in self._subjects(words))
            yield from (quantity for quantity in unnamed if quantity != NamedQuantity())

    def _subjects(self, words: _Words) -> list[tuple[_Meaning, ...]]:
        """Each way to read words as classes, features and values. There is none if a word is unknown."""
        meanings = []
        while words:
            lengths = range(min(len(words), _MOST_WORDS), 0, -1)
            length = next((length for length in lengths if words[:length] in self._meanings), 0)
            is_link = words[0] in "()|.,:" or words[0] in entries("prepositions", "determiners")
            is_link |= words[0] in entries("condition") and "".join(words[1:2]).isalnum()  # "si No", but not "Var(Sí)"
            if length:
                meanings.append(self._meanings[words[:length]] + [_Meaning()] * (is_link and length == 1))
            elif not is_link:
                return []
            words = words[length or 1 :]
        return list(product(*meanings)) if prod(map(len, meanings)) <= _MOST_READINGS else []


def _conditional(event: tuple[_Meaning, ...], condition: tuple[_Meaning, ...]) -> NamedQuantity:
    """P(event | condition), where the condition may be empty."""
    terms = event + condition
    if sum(term.is_class for term in terms) > 1:
        return NamedQuantity()
    observed = _observed(terms) if all(term.is_class or term.observed for term in terms) else frozenset()
    role = None
    match _kind(event), _kind(condition):
        case "class", "empty":
            role = "prior"
        case "class", "observations":
            role = "posterior"
        case "observations", "class":
            role = "likelihood"
        case "both", "empty":
            role = "score"
        case "observations", "empty" if observed:
            role = "evidence"
        case "observations", "observations":
            role, observed = "next", _observed(event)
    return NamedQuantity(role, _first_label(terms), observed if role else frozenset())


def _kind(terms: tuple[_Meaning, ...]) -> str:
    has_class, has_observation = any(term.is_class for term in terms), any(term.is_observation for term in terms)
    if has_observation:
        return "both" if has_class else "observations"
    if has_class and len(terms) == 1:
        return "class"
    return "unknown" if terms else "empty"


def _product(factors: list[list[NamedQuantity]]) -> list[NamedQuantity]:
    """Likelihoods of one class multiply to its likelihood, and with its prior to its score."""
    if prod(map(len, factors)) > _MOST_READINGS:
        return []
    quantities = []
    for reading in product(*factors):
        roles, labels = [factor.role for factor in reading], {factor.label for factor in reading}
        if set(roles) <= {"likelihood", "prior"} and roles.count("prior") <= 1 and len(labels) == 1:
            quantities.append(NamedQuantity("score" if "prior" in roles else "likelihood", labels.pop()))
        elif sorted(map(str, roles)) == ["likelihood", "prior"] and None not in labels:
            quantities.append(NamedQuantity("mixed_classes"))  # P(X | No) · P(Yes) is no step at all
    return quantities


def _observation(feature: str, value: str | None = None) -> _Meaning:
    return _Meaning(observed=frozenset([Observed(feature, value)]), is_observation=True)


def _first_label(terms: tuple[_Meaning, ...]) -> str | None:
    return next((term.label for term in terms if term.label), None)


def _observed(terms: tuple[_Meaning, ...]) -> frozenset[Observed]:
    return frozenset(seen for term in terms for seen in term.observed)


def _number(text: str) -> Rational | None:
    with suppress(InputError):
        if written := numeral(text, ".") or numeral(text, ","):
            return written.value
    return None


def _plain(text: str) -> str:
    """Folded, without LaTeX, and with one form of each sign."""
    text = folded(re.sub(r"(?<![^\W_])X(?!\w)", _QUERY, text))
    for markup, meaning in _MARKUP:
        text = re.sub(markup, meaning, text)
    text = re.sub(r"(σ|sigma|(?<!\w)s)(_\([^()]*\)|_[^\W\d]+)? ?\^? ?(?:2|\(2\))(?![0-9])", r"\g<1>2 \2", text)  # σ_No²
    return " ".join(text.split())


def _words(text: str) -> _Words:
    return tuple(_TOKEN.findall(text))


def _unbracketed(text: str) -> str:
    return inside[1].strip() if (inside := re.fullmatch(rf"\({_INSIDE}\)", text)) else text


@cached_by_vocabulary
def _roles_by_name() -> dict[_Words, tuple[str | None, ...]]:
    return {_words(name): roles for key, roles in _ROLES_BY_LIST.items() for name in entries(key)}
