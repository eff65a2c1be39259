"""The id of each answer and each row of a class's responses."""

from collections import Counter
from collections.abc import Iterator

from nbexplain.grading.item_ids import ItemId, digest
from nbexplain.grading.problem_digest import key_text, problem_digest
from nbexplain.grading.responses import Response
from nbexplain.grading.variant_markers import VariantMarkers
from nbexplain.tables.labels import fold, tidy


class ItemIds:
    """A row is given by its position among the responses, though no id depends on that position."""

    def __init__(self, responses: list[Response], markers: VariantMarkers) -> None:
        self._responses = responses
        self._markers = markers
        self._papers: dict[str | None, str] = {}
        self._keys: dict[tuple[str, str], str] = {}
        self._names = [fold(response.student) for response in responses]
        self._rows = list(self._row_digests())
        self._namesakes = list(self._namesake_digests())

    @property
    def exam(self) -> str:
        """A digest of the exam as a whole."""
        return self._paper(None)

    def of_answer(self, row: int, student: str, variant: str, step: str) -> ItemId:
        """`student` is the name under which the row is listed, and `variant` the one that it is marked against."""
        if (variant, step) not in self._keys:
            self._keys[variant, step] = key_text(self._markers[variant].askable(step))
        text = tidy(self._responses[row].answers.get(step, ""))
        return self._id(row, student, step, (self._paper(variant), fold(step), self._keys[variant, step], text))

    def of_row(self, row: int, student: str, reason: str) -> ItemId:
        """The text of a whole row is all its answers."""
        response = self._responses[row]
        paper = self._paper(self._markers.id_of(response.variant))
        return self._id(row, student, "", (paper, self._stated_variant(response), reason, _answers(response)))

    def _id(self, row: int, student: str, step: str, about: tuple[object, ...]) -> ItemId:
        return ItemId(digest(self._names[row], about), self._rows[row], self._namesakes[row], student, step)

    def _row_digests(self) -> Iterator[str]:
        """Rows that are alike in everything are numbered, so that each has its own digest."""
        copies: Counter[tuple[str, str]] = Counter()
        for name, response in zip(self._names, self._responses, strict=True):
            content = digest(self._stated_variant(response), _answers(response), sorted(response.contacts.values()))
            copies[name, content] += 1
            yield digest(content, copies[name, content])

    def _namesake_digests(self) -> Iterator[str]:
        """For each row, a digest of the other rows of its name. A row with no name is known by its answers alone."""
        sums: Counter[str] = Counter()  # a sum does not depend on the order of the rows
        for name, row in zip(self._names, self._rows, strict=True):
            sums[name] += int(row, 16)
        for name, row in zip(self._names, self._rows, strict=True):
            yield digest(sums[name] - int(row, 16)) if name else row

    def _paper(self, variant: str | None) -> str:
        """A digest of the exam and of one of its variants, or of the exam alone if the variant is unknown."""
        if variant not in self._papers:
            marker = self._markers.first if variant is None else self._markers[variant]
            self._papers[variant] = digest(self._markers.fingerprint, variant, problem_digest(marker.workbook))
        return self._papers[variant]

    def _stated_variant(self, response: Response) -> str:
        return self._markers.id_of(response.variant) or fold(response.variant)


def _answers(response: Response) -> list[tuple[str, str]]:
    """Neither the order of the columns nor an empty column makes a difference."""
    return sorted((fold(step), tidy(typed)) for step, typed in response.answers.items() if typed)
