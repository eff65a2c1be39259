"""A marker for each variant of an exam."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from nbexplain.marking.marker import Marker
from nbexplain.solver.workbook import Workbook, WorkedExercise
from nbexplain.tables.labels import fold

MIXED = "+"  # between the variants of a script whose problems Moodle drew one by one: V03+V01
FINGERPRINT = re.compile(r"\bNB-[0-9A-F]{6}\b", re.IGNORECASE)


class VariantMarkers(Mapping[str, Marker]):
    """By variant. A problem that is no exam has the one variant ""."""

    def __init__(self, markers: Mapping[str, Marker], fingerprint: str | None = None) -> None:
        self._markers = markers
        self._mixed: dict[str, Marker] = {}
        self.first = next(iter(markers.values()))
        self.fingerprint = fingerprint
        self.is_exam = "" not in markers

    def __getitem__(self, id: str) -> Marker:
        if id in self._markers or MIXED not in id:
            return self._markers[id]
        if id not in self._mixed:
            self._mixed[id] = self._mix([self._markers[own] for own in id.split(MIXED)])
        return self._mixed[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._markers)

    def __len__(self) -> int:
        return len(self._markers)

    def only_asking(self, names: Collection[str]) -> "VariantMarkers":
        """For a class that was put only some of the paper's questions."""
        skipped = frozenset(name for name in self.first.scheme.asked if name not in names)
        shorter = {id: Marker(own.workbook, replace(own.scheme, skipped=skipped)) for id, own in self.items()}
        return VariantMarkers(shorter, self.fingerprint)

    def id_of(self, typed: str) -> str | None:
        """V07, also as v7, 7 or Variante V07."""
        if typed in self._markers:
            return typed
        ids = [self._one(piece) for piece in FINGERPRINT.sub("", typed).split(MIXED)]
        if None in ids or len(ids) not in (1, len(self.first.workbook.exercises)):
            return None
        return ids[0] if len(set(ids)) == 1 else MIXED.join(filter(None, ids))

    def _one(self, typed: str) -> str | None:
        text = fold(typed).strip(" .,:;-·/()")
        number = re.fullmatch(r"(?:variante?|versi[oó]n|modelo)?[\s.:#nº°-]*v?[\s.-]*0*([0-9]{1,9})", text)
        return next((id for id in self if fold(id) == text or (number and id.lstrip("V0") == number[1])), None)

    def _mix(self, by_problem: list[Marker]) -> Marker:
        items = [
            by_problem[(item.number or 1) - 1].workbook.items[at] if isinstance(item, WorkedExercise) else item
            for at, item in enumerate(self.first.workbook.items)
        ]
        marker = Marker(Workbook(self.first.workbook.assignment, items), self.first.scheme)
        for own in by_problem:
            marker.judges |= {part: judge for part, judge in own.judges.items() if part in marker.judges}
        return marker
