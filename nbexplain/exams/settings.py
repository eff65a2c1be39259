"""The [exam] table."""

from typing import Literal

import msgspec
from sympy import Rational

from nbexplain.errors import require, unknown_name
from nbexplain.problem.problem import Problem
from nbexplain.problem.schema import Text, section
from nbexplain.tables.labels import Labels

MOST_ROWS = 1_000
USUAL_DIGITS = 3  # that a paper asks for, unless [marking] has its own
_PARTS = ("table", "query", "priors")


class Settings(msgspec.Struct, frozen=True):
    rows: int | None = None
    fixed: list[Text] = []  # table, query, priors, or a feature, whose queried value then stays
    margin: Rational = Rational(1, 10)  # by which the winner's posterior leads
    zeros: Literal["auto", "none", "some", "any"] = "auto"
    balance: bool = True
    separate_mistakes: bool = True
    attempts: int = 1_000  # in a row, before the search gives up

    def keeps_query(self, feature: str) -> bool:
        return "query" in self.fixed or feature in self.fixed


def read_settings(data: object, problem: Problem) -> Settings:
    place = problem.source, "[exam]"
    settings = section(Settings, data, place)
    names = Labels([*_PARTS, *problem.query])
    for name in settings.fixed:
        if name not in names:
            raise unknown_name((place, "fixed"), "fixed", name, names)
    require(0 <= settings.margin < 1, place, "margin_range")
    require(settings.rows is None or settings.rows > 0, place, "at_least_one", key="rows")
    require(1 <= settings.attempts <= 1_000_000, place, "attempts_range")
    return msgspec.structs.replace(settings, fixed=[Text(names.find(name)) for name in settings.fixed])
