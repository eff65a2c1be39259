"""From an error's place to the fields that it may be about."""

import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePath

import msgspec

from nbexplain.app.editing.asking import family_of, in_words
from nbexplain.app.editing.grid import read_grid
from nbexplain.app.editing.keys import KeyPath, KeyRef, anchor
from nbexplain.app.editing.mentions import tables_to_classify
from nbexplain.app.editing.stated_edits import WAYS
from nbexplain.app.phrases import AppPhrases, steps_of
from nbexplain.app.project import PROBLEM, PROBLEM_FILE
from nbexplain.base.errors import InputError, Phrase
from nbexplain.tables.labels import fold

# The key that an error is about, where its place is only the problem or a table of it.
_ABOUT = {
    ("unseen_value", "unstated_value"): "query",
    ("priors_over_one", "priors_over", "priors_short", "no_prior", "prior_range"): "prior",
    ("evidence_range", "posterior_over_one"): "evidence",
    ("open_without_text",): "text",
    ("no_target",): "target",
    ("asks_nothing",): "ask",
    ("no_item_file",): "file",
    ("ask_needs_loss",): "loss",
    ("boundary_needs_unknown", "boundary_one_unknown"): "unknowns",
    ("convention_p_range", "convention_p_alone"): "p",
    ("convention_floor",): "variance_floor",
    ("convention_rounding",): "round_parameters",
}


class FormError(msgspec.Struct, frozen=True):
    message: str  # with its place
    cause: str = ""  # without it
    anchors: list[str] = []  # the likeliest field first; the page shows it at the first that it has
    item: int | None = None  # of the assignment
    line: int | None = None  # of the problem file, if that is not TOML


@dataclass
class _ParsedPlace:
    """A place, taken apart."""

    item: KeyPath = ()
    keys: list[str] = field(default_factory=list)
    line: int | None = None
    column: str | None = None


def fault_of(error: InputError, top: KeyRef, folder: Path, wording: AppPhrases) -> FormError:
    trail = _trail(error, top)
    part = tuple(trail.keys[:2]) if trail.keys[:1] == ["parts"] else ()
    paths = list(_paths(error, trail, tuple(trail.keys[len(part) :])))
    # What a part does not set itself, it has from its problem.
    own = [path for path in paths if part and _find(top, (*trail.item, *part, *path[:1]))]
    found = [*((*part, *path) for path in own), *paths, *((*part, *path) for path in paths), part]
    cause = wording.error(error, placed=False)
    is_of_the_file = not top.content and not trail.keys
    if is_of_the_file or not paths:
        message = wording.error(error)
    elif "evaluate" in trail.keys:
        message = cause = wording.say("write.in_test_line", line=trail.line, cause=cause) if trail.line else cause
    elif trail.keys and family_of(trail.keys[-1]):
        message = f"{in_words(trail.keys[-1], wording)}. {cause}"
    else:
        row = _row(trail, top, folder)
        message = wording.say("write.in_row", row=row, cause=cause) if row else cause
    return FormError(
        message,
        cause,
        anchors=[anchor((*trail.item, *path)) for path in found if path],
        item=int(trail.item[1]) if trail.item else None,
        line=trail.line if is_of_the_file else None,
    )


def _paths(error: InputError, trail: _ParsedPlace, keys: KeyPath) -> Iterator[KeyPath]:
    details = error.cause.details if error.cause else {}
    feature = trail.column or details.get("feature")
    if keys[:1] == ("evaluate",) or error.key == "question_needs_evaluate":
        yield from [("evaluate", "table"), ("evaluate",)]
        return
    if keys[:1] in (("table",), ("data",)) and not trail.column:
        if trail.line and "column" in details:
            yield "table", trail.line, details["column"]
        if trail.line:
            yield "table", trail.line
        yield from [("target",)] if "target" in details else []
        yield ("table",)
        return
    about = next((key for errors, key in _ABOUT.items() if error.key in errors), None)
    if about:
        yield from [(*keys, about, feature)] if feature else []
        yield *keys, about
        yield (about,)
    if keys and (family := family_of(str(keys[-1]))):
        yield "ask", family
    if feature and "label" in details:
        yield from (("classes", details["label"], way, feature) for way in WAYS)
    if feature:
        yield "features", feature
    yield from ((*keys, details[name]) for name in ("typed", "name", "key") if isinstance(details.get(name), str))
    yield from (keys[:length] for length in range(len(keys), 0, -1))


def _row(trail: _ParsedPlace, top: KeyRef, folder: Path) -> int | None:
    """As the grid and the solution number them."""
    with suppress(InputError):
        if trail.line and (grid := read_grid(_find(top, trail.item), folder)) and trail.line in grid.lines:
            return grid.lines.index(trail.line) + 1
    return None


def _trail(error: InputError, top: KeyRef) -> _ParsedPlace:
    trail = _ParsedPlace()
    for step in steps_of(error.place):
        if isinstance(step, Phrase):
            if step.key == "place.item":
                trail.item = "items", step.details["number"] - 1
            elif step.key == "place.column":
                trail.column = step.details["name"]
            elif step.key in ("place.line", "place.row"):
                trail.line = step.details["number"]
        elif PurePath(step) == PurePath(PROBLEM, PROBLEM_FILE):
            continue
        elif naming := _key_naming(step, top):
            trail.item = naming.path[:2] if top["items"] else ()
            trail.keys = [fold(str(name)) for name in naming.path[len(trail.item) :]]
        else:
            trail.keys += _keys(step)
    return trail


def _key_naming(file: str, top: KeyRef) -> KeyRef | None:
    """An error in another file has that file as its place."""
    problems = [top, *top["items"]]
    holders = [*problems, *(rows for problem in problems for rows in tables_to_classify(problem))]
    keys = (holder[name] for holder in holders for name in ("data", "file"))
    return next((key for key in keys if key and PurePath(PROBLEM, key.text) == PurePath(file)), None)


def _keys(step: str) -> list[str]:
    """Of a heading, as in [classes."Sí"], or of a dotted key, as in likelihoods.Long."""
    keys: list[str] = []
    if step.startswith(("[", *(f"{way}." for way in WAYS))):
        with suppress(tomllib.TOMLDecodeError):
            table = tomllib.loads(step if step.startswith("[") else f"[{step}]")
            while isinstance(table, dict) and table:
                name, table = table.popitem()
                keys.append(name)
    return keys or [step]


def _find(top: KeyRef, path: KeyPath) -> KeyRef:
    for step in path:
        top = top[step]
    return top
