"""The query: which features are observed, and at what."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from sympy import Rational

from nbexplain.base import limits
from nbexplain.base.errors import Note, Phrase, Place, listing, require, unknown_name
from nbexplain.exact.expr import Expr, Unknown
from nbexplain.exact.unknown import stays_within
from nbexplain.problem.features import TEXT_KINDS, Feature
from nbexplain.problem.problem import Asked, JointObservation, Model
from nbexplain.problem.schema import LabelText, convert, misplaced, table_of
from nbexplain.problem.unknowns import with_formulas
from nbexplain.tables.cells import UNKNOWN_NUMBER, is_unknown
from nbexplain.tables.labels import Labels, fold, label_of, tidy


def query_names(features: Mapping[str, Feature]) -> Labels:
    """What a query may name: the features, each count column, and a joint feature's columns in its place."""
    columns = (column for feature in features.values() for column in feature.query_columns)
    return Labels([*(name for name in features if not features[name].joint), *columns], case_sensitive=True)


def split_assignment(text: str, is_known: Callable[[str], object], place: Place) -> tuple[str, str]:
    """NAME=VALUE, where both sides may hold =: the name is the longest known one that fits."""
    cuts = [at for at, character in enumerate(text[:2000]) if character == "="]
    require(cuts, place, "no_equals", text=text)
    cut = next((at for at in reversed(cuts) if is_known(text[:at])), cuts[0])
    return text[:cut], text[cut + 1 :]


def assigned(assignments: Iterable[str], features: Mapping[str, Feature]) -> dict[str, Any]:
    """NAME=VALUE texts as a query. A name that is repeated has several observations."""
    names, found = query_names(features), defaultdict(list)
    for assignment in assignments:
        name, value = split_assignment(assignment, names.find, Phrase("place.query"))
        found[names.find(name) or name].append(value)
    return {name: values if len(values) > 1 else values[0] for name, values in found.items()}


def read_query(
    layers: Iterable[Mapping[Any, Any]],
    model: Model,
    missing: Collection[str],
    place: Place,
    unknowns: Sequence[Unknown] = (),
) -> dict[str, Asked]:
    """The observed features. Each layer overrides those before it, as flags override a file."""
    features, names, given = model.features, query_names(model.features), {}
    described = features | model.joint_columns
    for layer in layers:
        seen = set()
        for typed, value in _undotted(table_of(layer, place), names):
            name = names.find(typed)
            if name is None:
                raise unknown_name(place, "feature", typed, names, misplaced(typed))
            require(name not in seen, place, "query_twice", name=name)
            seen.add(name)
            numeric = name in described and described[name].is_numeric
            given[name] = (
                model.scale(name).read(value, (place, name))
                if numeric and not is_unknown(label_of(value), missing)
                else value
            )
    for name, feature in features.items():
        columns = (tidy(column) for column in feature.columns or ())
        if counts := {column: given.pop(column) for column in columns if column in given}:
            given[name] = counts
    asked: dict[str, Asked] = {}
    for name, value in given.items():
        if isinstance(value, Mapping):
            value = with_formulas(value, unknowns, (place, name))
        found = _asked(value, described[name], missing, (place, name))
        if found is not None and name in features:
            asked[name] = found
        elif found is not None:
            require(isinstance(found, str), (place, name), "joint_one_value")
            together = asked.setdefault(model.feature_with(name), JointObservation({}))
            assert isinstance(together, JointObservation)
            together.values[name] = str(found)
    return asked


def _undotted(table: dict[str, Any], names: Labels) -> Iterator[tuple[str, Any]]:
    """TOML reads Sepal.Length = 5, unquoted, as a table."""
    for name, value in table.items():
        if isinstance(value, Mapping) and value and names.find(name) is None:
            yield from _undotted({f"{name}.{key}": inner for key, inner in value.items()}, names)
        else:
            yield name, value


def _asked(value: object, feature: Feature, missing: Collection[str], place: Place) -> Asked | None:
    def is_known(text: str) -> bool:
        numeric = feature.is_numeric or feature.columns
        declared = feature.values and text in feature.declared_values()
        return bool(declared) or not (is_unknown(text, missing) or (numeric and fold(text) in UNKNOWN_NUMBER))

    if isinstance(value, Mapping):
        require(feature.kind != "gaussian", place, "query_gaussian")
        formulas = {word: n for word, n in table_of(value, place).items() if isinstance(n, Expr)}
        require(all(stays_within(n, 0, None) for n in formulas.values()), place, "unknown_negative")
        texts = {
            word: convert(n, LabelText, place) for word, n in table_of(value, place).items() if word not in formulas
        }
        counts = {word: convert(n, Rational, (place, word)) for word, n in texts.items() if is_known(n)}
        require(all(n >= 0 for n in counts.values()), place, "query_negative")
        limits.within(limits.OBSERVATIONS, sum(counts.values()), "observations", place)
        if formulas:
            return {word: (counts | formulas)[word] for word in table_of(value, place) if word in counts | formulas}
        return None if texts and not counts else counts if feature.kind in TEXT_KINDS else counts or None
    if isinstance(value, list | tuple):
        limits.within(limits.OBSERVATIONS, len(value), "observations", place)
        return [tidy(text) for text in convert(value, list[LabelText], place) if is_known(text)] or None
    text = convert(value, LabelText, place)
    return tidy(text) if is_known(text) else None


def left_out(layers: Iterable[Mapping[Any, Any]], model: Model, notes: Iterable[Note]) -> tuple[Note, ...]:
    """A note on the features that a query does not mention, since one forgotten can change the class."""
    names = query_names(model.features)
    given = {names.find(typed) for layer in layers for typed, _ in _undotted(table_of(layer, ""), names)}
    useless = {note.details.get("feature") for note in notes if note.key.startswith("looks_like_")}
    lacking = [
        name
        for name, feature in model.features.items()
        if name not in useless and given.isdisjoint([name, *map(tidy, feature.query_columns)])
    ]
    return (Note("not_queried", count=len(lacking), features=listing(lacking)),) if given and lacking else ()


def relevant(notes: Iterable[Note], features: Collection[str], query: Collection[str]) -> tuple[Note, ...]:
    """Without the notes on how a column was read, where the query does not use it."""
    unused = set(features) - set(query)
    return tuple(
        note for note in notes if note.key.startswith("looks_like_") or note.details.get("feature") not in unused
    )
