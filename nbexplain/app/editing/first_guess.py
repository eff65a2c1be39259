"""The first guess at what a table holds: whether it has a header, and which columns are the class, ids and texts."""

import re
from contextlib import suppress
from statistics import fmean

from nbexplain.app.editing.edit import EditTarget
from nbexplain.app.editing.grid import TABLE_KEYS, Grid
from nbexplain.app.editing.keys import KeyRef
from nbexplain.app.editing.roles import NON_FEATURE_KEYS, role_of, row_as_query
from nbexplain.base.errors import InputError
from nbexplain.problem.draft import Draft
from nbexplain.problem.identifiers import identifier_note
from nbexplain.tables.cells import read_amount
from nbexplain.tables.labels import Labels

_FEW_CLASSES = 4
_ROWS_LOOKED_AT = 200
_SENTENCE_WORDS = 3
# The weight of each sign that a column's first cell is a heading, or else data.
_UNLIKE_THE_REST, _NEW_LABEL, _ONE_MORE_NUMBER, _LIKE_THE_REST = 10, 2, -1, -5
_WORD = re.compile(r"[^\W\d_]+")
_DIGITS = re.compile(r"\d+")


def header_votes(rows: list[list[str]]) -> int:
    """Above 0 if the first row looks like a header, and below 0 if it looks like data."""
    return sum(_header_vote(column[0].strip(), _known(list(column[1:]))) for column in zip(*rows, strict=False))


def _header_vote(first: str, cells: list[str]) -> int:
    if not first or not cells:
        return 0
    if all(map(read_amount, cells)):
        return _ONE_MORE_NUMBER if read_amount(first) else _UNLIKE_THE_REST
    shapes = set(map(_shape, cells))
    if _shape(first) in shapes:
        return _LIKE_THE_REST
    if len(shapes) <= len(cells) / 2:
        return _NEW_LABEL
    if _mean_words(cells) >= 2 and _mean_words([first]) < 2:
        return _UNLIKE_THE_REST
    return _LIKE_THE_REST if min(_mean_words(cells), _mean_words([first])) >= _SENTENCE_WORDS else 0


def likely_target(grid: Grid) -> str:
    """The last column, unless its values seldom repeat. In that case, the first column with the fewest values."""
    counts = [len(grid.values(column)) for column in range(len(grid.names))]
    is_text = counts[-1] > min(counts) and _holds_text(_cells(grid, -1), is_only_feature=len(counts) == 2)
    most = len(grid.rows) - 1 if is_text else len(grid.rows) / 2
    repeating = [count for count in counts if 2 <= count <= most]
    is_too_varied = is_text or counts[-1] > max(_FEW_CLASSES, len(grid.rows) / 2)
    return grid.names[counts.index(min(repeating)) if is_too_varied and repeating else -1]


def guess_roles(target: EditTarget, grid: Grid, settled: list[str]) -> None:
    """Leave out ids and dates, read sentences as text, and query the first row. `settled` columns stay as they are."""
    problem = target.key
    suspects = _ids_and_dates(target)
    free = [name for name in grid.names if name not in Labels(settled) and not role_of(problem, name)]
    features = [name for name in grid.names if role_of(problem, name) not in NON_FEATURE_KEYS]
    ids = [name for name in free if name in suspects or _counts_from_one(_cells(grid, grid.names.index(name)))]
    ids = [name for name in ids if not _holds_text(_cells(grid, grid.names.index(name)), is_only_feature=False)]
    if ids == features:  # the last may be short documents, all different
        ids.pop()
    for name in ids:
        problem["ignore"].set([*problem["ignore"].texts, name])
        target.note("left_out", name=name)
    for name in text_columns(problem, grid):
        if name in free:
            problem["features"][name]["kind"].set("multinomial")
            if problem["conventions"]:
                target.note("read_as_text", name=name)
            else:  # with no smoothing, almost any new message scores 0 in every class
                problem["conventions"]["alpha"].set(1)
                target.note("read_as_smoothed_text", name=name)
    if not problem["query"].value and not problem["parts"]:
        problem["query"].set(row_as_query(problem, grid, 0))


def text_columns(problem: KeyRef, grid: Grid) -> list[str]:
    """The features that have no kind, and whose cells are messages and not labels."""
    roles = [role_of(problem, name) for name in grid.names]
    is_only_feature = sum(role not in NON_FEATURE_KEYS for role in roles) == 1
    return [
        name
        for column, name in enumerate(grid.names)
        if not (roles[column] or problem["features"][name]["values"])
        and _holds_text(_cells(grid, column), is_only_feature=is_only_feature)
    ]


def _holds_text(cells: list[str], *, is_only_feature: bool) -> bool:
    """Whether the cells seldom repeat, and have several words. Beside other features, names are not text."""
    if len(cells) < 2 or _mean_words(cells) < (1.5 if is_only_feature else 2):
        return False
    if len(Labels(cells)) <= len(cells) * 2 / 3 or all(map(read_amount, cells)):
        return False
    if is_only_feature:
        return True
    words = [word for cell in cells for word in _WORD.findall(cell)]
    are_names = sum(word[0].isupper() for word in words) > len(words) * 2 / 3
    shapes = set(map(_shape, cells))
    return not are_names and len(shapes) > len(cells) * 2 / 3 and _mean_words(cells) >= _SENTENCE_WORDS - 0.5


def _ids_and_dates(target: EditTarget) -> list[str]:
    keys = {name: target.key[name].value for name in (*TABLE_KEYS, "target") if target.key[name]}
    with suppress(InputError):
        if table := Draft("", keys, target.folder).with_table().table:
            return [name for name, column in table.columns.items() if identifier_note(table, column)]
    return []


def _counts_from_one(cells: list[str]) -> bool:
    """Whether the cells are D1, D2, D3 or the like, which the library takes for ids only in a longer table."""
    prefix = cells[0].removesuffix("1") if len(cells) > 2 else ""
    return prefix.isalpha() and cells == [f"{prefix}{number}" for number in range(1, len(cells) + 1)]


def _shape(cell: str) -> str:
    """The cell without its numbers, so that D1 and D2 are alike, and so are dates."""
    return _DIGITS.sub("0", cell)


def _cells(grid: Grid, column: int) -> list[str]:
    return _known([row[column] for row in grid.rows[:_ROWS_LOOKED_AT]])


def _known(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip() not in ("", "?")]


def _mean_words(cells: list[str]) -> float:
    return fmean(sum(bool(_WORD.search(word)) for word in cell.split()) for cell in cells)
