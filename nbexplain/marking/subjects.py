"""The id of each answer and each row of a class's responses."""

from collections import Counter, defaultdict

from nbexplain.marking.item_ids import ItemId, digest
from nbexplain.marking.markers import Markers
from nbexplain.marking.problem_digest import key_text, problem_digest
from nbexplain.marking.responses import Response
from nbexplain.tables.labels import fold, tidy


class Subjects:
    """A row is given by its position among the responses, though no id depends on that position."""

    def __init__(self, responses: list[Response], markers: Markers) -> None:
        self._responses = responses
        self._markers = markers
        self._papers: dict[str | None, str] = {}
        self._keys: dict[tuple[str, str], str] = {}
        self._rows: list[str] = []
        self._sum_by_name: dict[str, int] = defaultdict(int)  # of the digests of the rows that have the name
        copies: Counter[tuple[str, str]] = Counter()
        for response in responses:
            content = digest(self._stated_variant(response), _answers(response), sorted(response.contacts.values()))
            copies[content, fold(response.student)] += 1
            self._rows.append(digest(content, copies[content, fold(response.student)]))
            self._sum_by_name[fold(response.student)] += int(self._rows[-1], 16)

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
        name, row_digest = fold(self._responses[row].student), self._rows[row]
        # A row with no name is known by its answers alone.
        namesakes = digest(self._sum_by_name[name] - int(row_digest, 16)) if name else row_digest
        return ItemId(digest(name, about), row_digest, namesakes, student, step)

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
