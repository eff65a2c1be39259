"""Whether what stands before a figure, as the P(No) of "P(No) = 9/14", names another quantity than the one asked."""

import re
import unicodedata
from functools import cached_property

from nbexplain.answers.figures import is_running_chain
from nbexplain.base.words import LETTER, folded, pattern
from nbexplain.exact.expr import Step
from nbexplain.marking.quantities import NamedQuantity, Observed, QuantityReader, query_of
from nbexplain.solver.roles import class_of, feature_of, role_of
from nbexplain.solver.sheet import Sheet

# The other roles by which a step may rightly be named.
_ALSO_NAMED_AS = {
    "score": {"posterior"},  # many books write a score as P(C | X)
    "log_score": {"score", "posterior"},
    "exact_mean": {"mean"},
    "covariance": {"variance", "sd"},  # it is written σ(x, y)
    "next": {"evidence"},  # P(heads), where the earlier tosses go without saying
    "marginal": {"evidence"},
    "joint": {"evidence", "likelihood"},
    "marginals": {"evidence", "likelihood"},
    "log_odds": {"odds"},
    "bayes_risk": {"risk"},
}
_ABOUT_THE_QUERY = {"score", "log_score", "evidence", "posterior"}
_BAYES_RULE = {"prior", "next", *_ABOUT_THE_QUERY}
_SIGN = r"[=≈≃≅∝~→⇒]|->|\\(?:approx|propto|simeq|sim|rightarrow)|:(?=\s|[-0-9.,(\\])"


class LeftSides:
    """Checks the left sides of the answers to one part."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet

    @cached_property
    def reader(self) -> QuantityReader:
        """It lists every value of the problem, so it is built only once an answer has a left side."""
        return QuantityReader(self.sheet)

    def name_another(self, typed: str, step: Step) -> bool:
        """Whether some left side cannot mean the step. P(Yes) = P(No) = 1/2 is let pass, since it names both."""
        if any(self._is_own_complement(side, step) for side in left_sides(typed)):
            return True
        sides = [meanings for side in left_sides(typed) if (meanings := self.reader.read(side))]
        fitting = [[quantity for quantity in meanings if self.may_mean(quantity, step)] for meanings in sides]
        if all(fitting) or any(one.role and one.label == _label(step) for meanings in fitting for one in meanings):
            return False
        return not is_running_chain(typed)  # whose left side names its first leg

    def _is_own_complement(self, side: str, step: Step) -> bool:
        """Whether the side is 1 minus the very step that is asked, as "1 - P(Yes)" is for the prior of Yes."""
        complement = re.fullmatch(r"1 ?[-−–] ?(.+)", side)
        meanings = self.reader.read(complement[1]) if complement else []
        asked = NamedQuantity(step.role, _label(step), self._observed(step))
        return bool(meanings) and all(quantity == asked for quantity in meanings)

    def may_mean(self, quantity: NamedQuantity, step: Step) -> bool:
        if _label(step) and quantity.label not in (None, _label(step)):
            return False
        # An update's prior is an earlier posterior, and with nothing observed a posterior is the prior.
        if (self.sheet.after or not self.sheet.factors) and {step.role, quantity.role} <= {*_BAYES_RULE, None}:
            return True
        if quantity.role not in (None, step.role, *_ALSO_NAMED_AS.get(step.role, ())):
            return False
        return _may_be_the_same(quantity.observed, self._observed(step))

    def _observed(self, step: Step) -> frozenset[Observed]:
        """What a step is about. It is empty where that is nothing, or cannot be compared."""
        feature, query = feature_of(step), query_of(self.sheet)
        if feature is None:
            return query if step.role in ("likelihood", *_ABOUT_THE_QUERY) else frozenset()
        if feature not in self.sheet.problem.model.features:  # one column of a joint feature
            return frozenset()
        subject = dict(zip(role_of(step).subject, step.subject, strict=False))
        if "value" in subject or role_of(step).is_parameter:
            return frozenset([Observed(feature, subject.get("value"))])
        return frozenset(seen for seen in query if seen.feature == feature)


def _label(step: Step) -> str | None:
    """Its class, or the action of a risk."""
    return step.subject[0] if step.role == "risk" else class_of(step)


def _may_be_the_same(named: frozenset[Observed], asked: frozenset[Observed]) -> bool:
    """A list of several observations may be cut short. A single one must be all that is asked."""

    def agree(one: Observed, other: Observed) -> bool:
        return one.feature == other.feature and (one.value == other.value or None in (one.value, other.value))

    if len(named) == 1:
        return all(agree(one, other) for one in named for other in asked)
    return not asked or all(any(agree(one, other) for other in asked) for one in named)


def left_sides(typed: str) -> list[str]:
    """The pieces with letters that stand before an equals sign, or a word for one, outside brackets."""
    if not re.search(LETTER, typed):
        return []
    text = unicodedata.normalize("NFC", typed)
    # Folded letter by letter, so that a position in it is a position in the text.
    searched = "".join(folded(character)[:1] or " " for character in text)
    sides, start = [], 0
    for sign in pattern(rf"{_SIGN}|<equals,about>").finditer(searched):
        before = searched[: sign.start()]
        if sum(map(before.count, "([{")) <= sum(map(before.count, ")]}")):
            sides.append(text[start : sign.start()].strip())
            start = sign.end()
    return [side for side in sides if re.search(LETTER, side)]
