"""The choices on which courses and tools differ, and the presets that name a tool's choices."""

from collections.abc import Mapping
from typing import Any, Literal

import msgspec
from sympy import Rational, S

from nbexplain import limits
from nbexplain.problem.schema import require, section, table_of
from nbexplain.tables.labels import fold

PRESETS: dict[str, dict[str, Any]] = {
    "textbook": {},
    "sklearn": {"alpha": S.One, "variance": "population", "variance_smoothing": Rational(1, 10**9)},
    "weka": {"alpha": S.One, "smooth_prior": True},
    "nltk": {"alpha": S.Half, "smooth_prior": True},
}


class Conventions(msgspec.Struct, frozen=True):
    alpha: Rational = S.Zero
    m: Rational | None = None
    p: Rational | None = None
    smooth_prior: bool = False
    priors: Literal["counted", "uniform"] = "counted"
    variance: Literal["sample", "population"] = "sample"
    variance_smoothing: Rational = S.Zero  # the share of the largest whole-column variance added to each variance
    variance_floor: Rational | None = None
    round_parameters: int | None = None
    unseen: Literal["error", "skip", "count"] = "error"
    preset: Literal["textbook", "sklearn", "weka", "nltk"] = "textbook"

    @property
    def smooths(self) -> bool:
        return bool(self.alpha if self.m is None else self.m)

    def but(self, **changes: Any) -> "Conventions":
        return msgspec.structs.replace(self, **changes)


def read_conventions(data: Mapping[str, Any], place: str) -> Conventions:
    stated = section(Conventions, data, place)
    keys = set(map(fold, table_of(data, place)))
    require(stated.m is None or not stated.alpha, place, "alpha and m are two ways to smooth. Keep one of them.")
    require(stated.p is None or stated.m is not None, place, "p belongs to the m-estimate. Set m too, or remove p.")
    require(stated.p is None or 0 <= stated.p <= 1, place, "p is a probability. Give one from 0 to 1.")
    for key in ("alpha", "m", "variance_smoothing"):
        require((getattr(stated, key) or 0) >= 0, place, f"{key} is negative. Give 0 or more.")
    floor, places = stated.variance_floor, stated.round_parameters or 0
    require(floor is None or floor > 0, place, "variance_floor must be above 0. Try 0.01.")
    require(0 <= places <= limits.DIGITS, place, f"round_parameters counts decimals. Give 0 to {limits.DIGITS}.")
    return stated.but(**{key: value for key, value in PRESETS[stated.preset].items() if key not in keys})
