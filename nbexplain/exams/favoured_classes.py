"""Which values speak for which class. A plausible variant tells the same story as its original."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from nbexplain.exact.closed import rational
from nbexplain.problem.counts import Frequencies, Moments
from nbexplain.problem.problem import Model
from nbexplain.problem.stated import Gaussians, Probabilities

_HIGH, _LOW = "high", "low"  # the values of a measurement
_MOST_TIED = 3


class FavouredClass(NamedTuple):
    value: str
    favoured: int  # the position of a class


def favoured_classes(model: Model, feature: str) -> list[FavouredClass]:
    """For each class, the value with the greatest likelihood ratio against its nearest rival."""
    known = model.knowledge[feature]
    values = list(known.values) if isinstance(known, Frequencies | Probabilities) else [_HIGH, _LOW]
    shares = {value: _by_class(model, feature, value) for value in values}
    found = []
    for at in range(len(model.classes)):
        ratios = {value: _rival_ratio(own, at) for value, own in shares.items() if leads(own, at)}
        strongest = min(ratios.values(), default=None)
        tied = sorted((value for value in ratios if ratios[value] == strongest), key=lambda value: -shares[value][at])
        most = _MOST_TIED if model.features[feature].kind == "categorical" else 1
        found += [FavouredClass(value, at) for value in tied[:most]]
    return found


def holds(favoured_class: FavouredClass, model: Model, feature: str) -> bool:
    return leads(_by_class(model, feature, favoured_class.value), favoured_class.favoured)


def would_hold(found: list[FavouredClass], shares: Sequence[Mapping[str, Any]]) -> bool:
    """Of figures that are only proposed: for each class, each value's share."""
    return all(leads([own.get(value, 0) for own in shares], favoured) for value, favoured in found)


def as_shares(mean: Any) -> dict[str, Any]:
    return {_HIGH: mean, _LOW: -mean}


def leads(shares: Sequence[Any], position: int) -> bool:
    rivals = [*shares[:position], *shares[position + 1 :]]
    return bool(rivals) and shares[position] > max(rivals)


def _rival_ratio(shares: list[Fraction], position: int) -> Fraction:
    return max(shares[:position] + shares[position + 1 :]) / (shares[position] or 1)


def _by_class(model: Model, feature: str, value: str) -> list[Fraction]:
    """A value's share of each class, or a measurement's mean. Empty if there is nothing to compare."""
    known = model.knowledge[feature]
    if isinstance(known, Probabilities):
        listed = [own.get(value) for own in known.by_class]
        return [_ratio(rational(stated), 1) for stated in listed if stated] if all(listed) else []
    if isinstance(known, Frequencies):
        column = known.values.position(value)
        return [] if column is None else list(map(_ratio, known.counts[:, column].tolist(), known.totals.tolist()))
    if isinstance(known, Moments):
        means = list(map(_ratio, known.sums.tolist(), known.totals.tolist()))
    else:
        assert isinstance(known, Gaussians)
        means = [_ratio(rational(own.mean), 1) for own in known.by_class if own.mean]
    return [as_shares(mean)[value] for mean in means]


def _ratio(top: Any, bottom: Any) -> Fraction:
    return Fraction(top.numerator * bottom.denominator, top.denominator * bottom.numerator) if bottom else Fraction(0)
