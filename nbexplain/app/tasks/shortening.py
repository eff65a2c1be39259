"""Marking a class that was given only some of the paper's questions, as by a short form."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property

from nbexplain.marking.marker import Marker
from nbexplain.marking.markers import Markers
from nbexplain.marking.scheme import Scheme


@dataclass(frozen=True)
class _Shortened(Scheme):
    """The questions that remain keep their numbers and their points."""

    given: frozenset[str]

    @property
    def asked(self) -> list[str]:
        return [name for name in self.numbers if name in self.given]

    @cached_property
    def subtotals(self) -> dict[str, list[str]]:
        groups = {label: [name for name in names if name in self.given] for label, names in super().subtotals.items()}
        return {label: names for label, names in groups.items() if names}


def lenient(markers: Markers) -> Markers:
    """To read responses that lack columns."""
    return _with_schemes(markers, lambda scheme: replace(scheme, is_fixed=False))


def shortened(markers: Markers, given: Iterable[str]) -> Markers:
    names = frozenset(given)
    return _with_schemes(markers, lambda whole: _Shortened(*(getattr(whole, f.name) for f in fields(Scheme)), names))


def _with_schemes(markers: Markers, changed: Callable[[Scheme], Scheme]) -> Markers:
    by_variant = {id: Marker(marker.workbook, changed(marker.scheme)) for id, marker in markers.items()}
    return Markers(by_variant, markers.fingerprint)
