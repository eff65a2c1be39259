"""Points as a paper prints them. A total that is shared out gives fractions such as 5/39, which no one should add."""

from collections.abc import Iterable, Sequence

from sympy import Rational

from nbexplain.exams.items import Item
from nbexplain.report.locale import Locale
from nbexplain.typeset.document import Text

_HUNDREDTH = Rational(1, 100)


def total_points(items: Iterable[Item]) -> Rational:
    return Rational(sum(item.points for item in items))


def exact_points(locale: Locale, items: Iterable[Item]) -> Text:
    """The items' total, such as "2.5 points", or as a fraction if two decimals would not be exact."""
    total = total_points(items)
    return locale.worth(total) if _is_round(total) else locale.say("worth", count=total, points=str(total))


def rounded_points(locale: Locale, parts: Sequence[list[Item]]) -> list[Text]:
    """The points of each part of a problem, rounded so that they still add up to the problem's."""
    exact = [total_points(items) for items in parts]
    rounded = [total - total % _HUNDREDTH for total in exact]
    spare_hundredths = round((sum(exact) - sum(rounded)) / _HUNDREDTH)
    most_cut_first = sorted(range(len(parts)), key=lambda position: rounded[position] - exact[position])
    for position in most_cut_first[:spare_hundredths]:
        rounded[position] += _HUNDREDTH
    return [
        locale.worth(shown) if shown == total else ("≈\u00a0", *locale.worth(shown))
        for shown, total in zip(rounded, exact, strict=True)
    ]


def share_awkward_points(items: Sequence[Item]) -> bool:
    """Whether several items are each worth the same awkward fraction, so that a paper just says they count alike."""
    points = {item.points for item in items}
    return len(items) > 1 and len(points) == 1 and not _is_round(points.pop())


def _is_round(points: Rational) -> bool:
    return bool(points % _HUNDREDTH == 0)
