"""Closing the gap that a removed part leaves in a, b, c, where nothing can then name the wrong part."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from nbexplain.app.editing.edit import EditTarget
from nbexplain.app.editing.keys import KeyRef, problem_of, problems_in
from nbexplain.app.editing.references import with_parts
from nbexplain.app.project import Project

_PLACEHOLDER = re.compile(r"(?<!\\)\{([a-z]\.[^{}]+)\}", re.IGNORECASE)
_PROSE_KEYS = ("title", "text", "answer")


def reletter_parts(target: EditTarget) -> None:
    """Reletter the parts after `target.key`, which has just been removed."""
    problem, removed, project = problem_of(target.key), target.key.name, Project(target.folder.parent)
    names = problem["parts"].names
    letters = list(ascii_lowercase[: len(names) + 1])
    if removed not in letters[:-1] or names != [letter for letter in letters if letter != removed]:
        return
    if project.exam.exists() or project.grades.exists() or project.responses:  # these name parts by their letters
        return
    position = letters.index(removed)
    moves = dict(zip(names[position:], letters[position:], strict=False))
    if removed in _parts_named(problem) or _is_named_otherwise(problem, removed, "".join(moves)):
        return
    del target.ids("parts")[position]
    for old, new in moves.items():
        problem["parts"][old].rename(new)
    _follow(problem, moves)
    target.note("relettered")


def _follow(problem: KeyRef, moves: dict[str, str]) -> None:
    def moved(name: str) -> str:
        letter, dot, rest = name.partition(".")
        return moves.get(letter.strip().lower(), letter) + dot + rest

    for holder in with_parts(problem):
        marking = holder["marking"]
        for key in filter(None, [holder["after"], *marking["columns"]]):
            key.set(moved(key.text))
        if marking["steps"]:
            marking["steps"].set(list(map(moved, marking["steps"].texts)))
        if isinstance(points := marking["points"].value, dict):
            marking["points"].set({moved(name): value for name, value in points.items()})
    for key in _prose(problem):
        key.set(_PLACEHOLDER.sub(lambda placeholder: f"{{{moved(placeholder[1])}}}", key.text))


def _parts_named(problem: KeyRef) -> set[str]:
    """The first segment of each name that `_follow` would change."""
    names = [name for key in _prose(problem) for name in _PLACEHOLDER.findall(key.text)]
    for holder in with_parts(problem):
        marking = holder["marking"]
        names += [holder["after"].text, *marking["steps"].texts, *marking["points"].names]
        names += [column.text for column in marking["columns"]]
    return {name.partition(".")[0].strip().lower() for name in names}


def _is_named_otherwise(problem: KeyRef, removed: str, moving: str) -> bool:
    """Whether a letter is in the wording, as in "use (b)", or in a name with more before it, such as 2.b.score.No."""
    wording = " ".join(_PLACEHOLDER.sub("", key.text) for key in _prose(problem))
    root = KeyRef(problem.content)
    others = [key.text for each in (root, *problems_in(root)) for key in _prose(each)]
    others += [repr(holder["marking"].value) for each in (root, *problems_in(root)) for holder in with_parts(each)]
    in_wording = re.search(rf"\b[{moving}]\b|\b{removed}\)", wording)
    return bool(in_wording or re.search(rf"[\d*]\.[{removed}{moving}]\b", " ".join(others), re.IGNORECASE))


def _prose(problem: KeyRef) -> Iterator[KeyRef]:
    return filter(None, (holder[name] for holder in with_parts(problem) for name in _PROSE_KEYS))
