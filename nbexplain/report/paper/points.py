"""Points as a paper prints them. A total that is shared out gives fractions such as 5/39, which no one should add."""

from sympy import Rational

from nbexplain.marking.scheme import Scheme
from nbexplain.report.locale import Locale
from nbexplain.typeset.document import Text

_HUNDREDTH = Rational(1, 100)


class Points:
    def __init__(self, scheme: Scheme, locale: Locale) -> None:
        self.scheme = scheme
        self.locale = locale

    def total(self, names: list[str]) -> Rational:
        return Rational(sum(map(self.scheme.worth, names)))

    def exactly(self, names: list[str]) -> Text:
        total = self.total(names)
        return (
            self.locale.worth(total) if _is_round(total) else self.locale.say("worth", count=total, points=str(total))
        )

    def of_parts(self, labels: list[str]) -> dict[str, Text]:
        """Of one problem. They are rounded so that they add up to its points."""
        exact = {label: self.total(self.scheme.questions[label]) for label in labels}
        shown = {label: total - total % _HUNDREDTH for label, total in exact.items()}
        left = round((sum(exact.values()) - sum(shown.values())) / _HUNDREDTH)
        for label in sorted(labels, key=lambda label: shown[label] - exact[label])[:left]:
            shown[label] += _HUNDREDTH
        return {
            label: self.locale.worth(total) if total == exact[label] else ("≈\u00a0", *self.locale.worth(total))
            for label, total in shown.items()
        }

    def are_shared(self, names: list[str]) -> bool:
        """Whether it reads better to say that some answers count alike than to give each its points."""
        worths = set(map(self.scheme.worth, names))
        return len(names) > 1 and len(worths) == 1 and not _is_round(worths.pop())


def _is_round(points: Rational) -> bool:
    return bool(points % _HUNDREDTH == 0)
