"""NaiveBayes: an exact classifier with scikit-learn's interface, and no need of scikit-learn."""

import inspect
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np

from nbexplain.api.pickling import Pickled, UserObject
from nbexplain.api.solution import Solution
from nbexplain.base import files, limits
from nbexplain.base.errors import InputError, Phrase, fault, listing, placed, require, unknown_name
from nbexplain.problem.batches import FittedCounts, learn, table_like
from nbexplain.problem.conventions import Conventions, read_conventions
from nbexplain.problem.features import Kind, read_features
from nbexplain.problem.problem import Model, Presentation, Problem
from nbexplain.problem.query import left_out, read_query, relevant
from nbexplain.problem.rows import Queries
from nbexplain.problem.saved import SavedCounts, damaged, restored_counts, saved_counts
from nbexplain.problem.schema import LabelText, convert
from nbexplain.solver.predict import Predictions, predict
from nbexplain.solver.solve import solve
from nbexplain.tables.cells import unknown_cells
from nbexplain.tables.frames import as_one_row
from nbexplain.tables.labels import label_of

_FORMAT = 1  # of the JSON that `save` writes
_FITTED_ATTRIBUTES = ("_learned", "_model", "classes_", "n_features_in_", "feature_names_in_")


class _Version(msgspec.Struct):
    format: int


class _SavedModel(_Version, forbid_unknown_fields=True):
    parameters: dict[str, Any]
    target: str
    columns: list[str]
    named: bool
    classes: list[str | bool | int | float]
    counts: SavedCounts


class NaiveBayes(Pickled):
    """Naive Bayes over categories, numbers and words, whose every prediction can be explained.

    The conventions (alpha to preset) and `features` are those of a problem file; None leaves one to the preset.
    `kind` is for every column that has none of its own: "multinomial" or "bernoulli" reads numbers as word counts.
    `missing` lists the cells that mean unknown, besides None, NaN, "" and "?".
    """

    def __init__(
        self,
        alpha: Any = None,
        *,
        m: Any = None,
        p: Any = None,
        smooth_prior: bool | None = None,
        priors: str | None = None,
        variance: str | None = None,
        variance_smoothing: Any = None,
        variance_floor: Any = None,
        round_parameters: int | None = None,
        unseen: str | None = None,
        preset: str | None = None,
        features: Mapping[Any, Mapping[str, Any]] | None = None,
        kind: str | None = None,
        missing: Sequence[Any] = (),
    ) -> None:
        self.alpha = alpha
        self.m = m
        self.p = p
        self.smooth_prior = smooth_prior
        self.priors = priors
        self.variance = variance
        self.variance_smoothing = variance_smoothing
        self.variance_floor = variance_floor
        self.round_parameters = round_parameters
        self.unseen = unseen
        self.preset = preset
        self.features = features
        self.kind = kind
        self.missing = missing

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from a DataFrame, an array, a list of rows or a sparse matrix of counts, forgetting all before."""
        return self._learn(X, y, sample_weight, None, incremental=False)

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Learn from one more batch. `classes` is accepted and not needed: a class joins when it first has a row."""
        return self._learn(X, y, sample_weight, getattr(self, "_learned", None), incremental=True)

    def predict(self, X: Any) -> np.ndarray:
        """Each row's class, as `explain` gives it. On an exact tie it is the first in `classes_`."""
        winners = self._predictions(X).winners
        return self.classes_[winners]

    def predict_log_proba(self, X: Any) -> np.ndarray:
        return self._predictions(X).log_posteriors

    def predict_proba(self, X: Any) -> np.ndarray:
        return np.exp(self.predict_log_proba(X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows whose class is predicted."""
        predicted, truth = self.predict(X).astype(object), np.asarray(y, dtype=object).ravel()
        require(len(truth) == len(predicted) > 0, "y", "model_length", given=len(truth), rows=len(predicted))
        return float(np.average(predicted == truth, weights=sample_weight))

    def explain(self, row: Any, *, language: str = "en") -> Solution:
        """The worked solution of one row: a dict of the features that are known, or a whole row as X has them.

        It shows itself in `language`, "en" or "es".
        """
        problem = replace(self._problem(), wording=Presentation(language=language))
        notes = self._learned.counts.notes
        if isinstance(row, Mapping):
            notes = (*notes, *left_out([row], problem.model, notes))
            query = read_query([row], problem.model, problem.missing, "row")
        else:
            table = table_like(as_one_row(row), self._learned)
            require(len(table) == 1, "row", "model_one_row", rows=len(table))
            query = Queries(problem, table).checked()[0].query
        notes = relevant(notes, problem.model.features, query)
        return Solution(solve(replace(problem, query=query, notes=notes)), self._learned.classes)

    def save(self, path: str | Path) -> None:
        """Write the model as JSON."""
        learned = self._fitted()
        odd = [value for value in learned.classes if not isinstance(value, str | int | float)]
        require(not odd, str(path), "model_odd_classes", classes=listing(odd))
        parameters = {name: value for name, value in self.get_params().items() if value is not None}
        model = _SavedModel(
            _FORMAT,
            parameters,
            learned.target,
            learned.columns,
            learned.named,
            learned.classes,
            saved_counts(learned.counts),
        )
        files.write(Path(path), msgspec.json.encode(model, enc_hook=_plain) + b"\n")

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """A model that `save` wrote. It can go on learning."""
        content = files.read_bytes(Path(path), limits.TABLE_BYTES)
        try:
            version = msgspec.json.decode(content, type=_Version).format
            require(version == _FORMAT, "", "model_format", found=version, known=_FORMAT)
            saved = msgspec.json.decode(content, type=_SavedModel)
            counts = restored_counts(saved.counts)
            if len(saved.classes) != len(counts.classes):
                raise damaged("classes")
        except (msgspec.DecodeError, ValueError) as error:
            cause = getattr(error, "cause", None) or Phrase("error.model_damaged", damage=Phrase("model_damage.form"))
            raise placed(str(path), cause) from None
        model = cls().set_params(**saved.parameters)
        return model._adopt(FittedCounts(counts, saved.classes, saved.target, saved.columns, saved.named))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **parameters: Any) -> Self:
        for name in parameters:
            if name not in self.get_params():
                raise unknown_name("NaiveBayes", "parameter", name, self.get_params())
        vars(self).update(parameters)
        return self

    def __repr__(self) -> str:
        given = (f"{name}={value!r}" for name, value in self.get_params().items() if repr(value) not in ("None", "()"))
        return f"NaiveBayes({', '.join(given)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags  # only scikit-learn calls this

        inputs = InputTags(sparse=True, categorical=True, string=True, allow_nan=True)
        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags(), input_tags=inputs)

    def _stored(self) -> dict[str, Any]:
        attributes = {name: value for name, value in vars(self).items() if name not in _FITTED_ATTRIBUTES}
        stored: dict[str, Any] = {"attributes": UserObject(attributes)}
        if fitted := getattr(self, "_learned", None):
            stored |= {"counts": fitted.counts, "classes": UserObject(fitted.classes), "target": fitted.target}
            stored |= {"columns": fitted.columns, "named": fitted.named}
        return stored

    def _restore(self, stored: dict[str, Any]) -> None:
        vars(self).update(stored["attributes"])
        if "counts" in stored:
            self._adopt(FittedCounts(*(stored[key] for key in ("counts", "classes", "target", "columns", "named"))))

    def _learn(self, X: Any, y: Any, weights: Any, before: FittedCounts | None, *, incremental: bool) -> Self:
        self._conventions()  # a bad one is reported now, and not at the first prediction
        features = read_features(self.features or {}, "NaiveBayes")
        kind = None if self.kind is None else convert(self.kind, Kind, ("NaiveBayes", "kind"))
        return self._adopt(
            learn(X, y, weights, before, features=features, kind=kind, missing=self._missing(), incremental=incremental)
        )

    def _adopt(self, learned: FittedCounts) -> Self:
        self._learned, self._model = learned, Model.counted(learned.counts)
        alike = len({type(value) for value in learned.classes}) == 1 and np.ndim(learned.classes[0]) == 0
        self.classes_ = np.array(learned.classes) if alike else np.fromiter(learned.classes, object)
        self.n_features_in_ = len(learned.columns)
        vars(self).pop("feature_names_in_", None)
        if learned.named:
            self.feature_names_in_ = np.array(learned.columns, object)
        return self

    def _fitted(self) -> FittedCounts:
        if not hasattr(self, "_learned"):
            raise placed("NaiveBayes", Phrase("error.model_unfitted"), _not_fitted_error())
        return self._learned

    def _conventions(self) -> Conventions:
        given = {name: value for name in Conventions.__struct_fields__ if (value := getattr(self, name)) is not None}
        return read_conventions(given, "NaiveBayes")

    def _missing(self) -> frozenset[str]:
        return unknown_cells(convert(self.missing, list[LabelText], ("NaiveBayes", "missing")))

    def _problem(self) -> Problem:
        target = self._fitted().target
        return Problem("NaiveBayes", target, self._model, {}, self._conventions(), missing=self._missing())

    def _predictions(self, X: Any) -> Predictions:
        found = predict(Queries(self._problem(), table_like(X, self._learned)).checked())
        if len(undefined := np.flatnonzero(found.winners < 0)):
            raise fault(("X", Phrase("place.model_rows", numbers=listing(undefined))), "model_all_zero")
        return found


def _not_fitted_error() -> type[InputError]:
    """Where scikit-learn is in use, the error is also the one that its users catch."""
    sklearn_errors = sys.modules.get("sklearn.exceptions")
    if sklearn_errors is None:
        return InputError

    class NotFittedError(InputError, sklearn_errors.NotFittedError):  # type: ignore[name-defined, misc]
        def __reduce__(self) -> tuple[Any, ...]:
            """Pickled as a plain InputError, since this class has no name to be imported by."""
            return InputError, *super().__reduce__()[1:]

    return NotFittedError


def _plain(value: object) -> object:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else label_of(value)
