"""`explain`: the derivation behind a scikit-learn model's prediction. It reads attributes, and imports no sklearn."""

from typing import Any, NamedTuple

import numpy as np
from sympy import Rational

from nbexplain.api.estimator import NaiveBayes
from nbexplain.api.solution import Solution
from nbexplain.base.errors import Note, input_error, join_names, require
from nbexplain.base.phrases import Phrases
from nbexplain.exact.closed import rational
from nbexplain.exact.expr import Expr, number, total
from nbexplain.exact.numerals import read_number
from nbexplain.problem.batches import WORDS
from nbexplain.problem.conventions import Conventions
from nbexplain.problem.counts import Frequencies, exact_array
from nbexplain.problem.features import Feature
from nbexplain.problem.problem import Model, Presentation, Problem, QueryValue
from nbexplain.problem.stated import Gaussians, StatedGaussian
from nbexplain.solver.solve import solve
from nbexplain.tables.frames import as_frame, as_one_row, is_sparse, positional_names
from nbexplain.tables.labels import Labels, label_of, tidy
from nbexplain.tables.numbers import array_numbers

_MODELS = ("MultinomialNB", "GaussianNB", "CategoricalNB", "BernoulliNB")
_ENCODERS = ("CountVectorizer", "TfidfTransformer", "OrdinalEncoder")
_ALLOWED_PREFIXES = ((), ("CountVectorizer",), ("CountVectorizer", "TfidfTransformer"), ("OrdinalEncoder",))
_PLACE = "explain"
_LEAST_ALPHA = 1e-10  # to which scikit-learn raises alpha, unless force_alpha is set
_LOG_TOLERANCE = 1e-5  # between a log-probability that the model holds and the one that its counts give


class _ModelFeature(NamedTuple):
    """One feature of a fitted model, and its value in the row that is explained."""

    settings: Feature
    statistics: Frequencies | Gaussians
    value: QueryValue


def explain(model: Any, row: Any, *, language: str = "en") -> Solution:
    """Derive a fitted model's prediction for one row, from the model's own counts and settings.

    The model is scikit-learn's MultinomialNB, GaussianNB, CategoricalNB or BernoulliNB: alone, or in a pipeline after
    a CountVectorizer (with or without tf-idf) or an OrdinalEncoder. The solution is displayed in `language`.
    """
    if isinstance(model, NaiveBayes):
        return model.explain(row, language=language)
    encoders, classifier, model_name = _pipeline_steps(model)
    notes: list[Note] = []
    names, x = _encode_row(encoders, classifier, row, notes)
    if model_name == "GaussianNB":
        features = _gaussian_features(classifier, names, x)
        notes.append(Note("fitted_variances"))
    elif model_name == "CategoricalNB":
        has_labels = encoders and _sklearn_class(encoders[0], "OrdinalEncoder")
        features = _categorical_features(classifier, names, x, encoders[0] if has_labels else None)
    else:
        features = _word_features(classifier, names, x, bernoulli=model_name == "BernoulliNB")

    classes = _distinct_labels(map(label_of, classifier.classes_))
    stated = classifier.priors if model_name == "GaussianNB" else classifier.class_prior
    is_uniform = stated is None and not getattr(classifier, "fit_prior", True)
    conventions = Conventions(alpha=_alpha(classifier), priors="uniform" if is_uniform else "counted")
    _check_unchanged(classifier, conventions.alpha)
    problem = Problem(
        model_name,
        Phrases(language).phrase("noun.model_target"),
        Model(
            classes,
            _exact_counts(classifier.class_count_),
            {name: feature.settings for name, feature in features.items()},
            {name: feature.statistics for name, feature in features.items()},
            {} if stated is None else dict(zip(classes, _stated_priors(stated), strict=True)),
        ),
        {name: feature.value for name, feature in features.items()},
        conventions,
        presentation=Presentation(language=language),
        notes=tuple(notes),
    )
    return Solution(solve(problem), classifier.classes_.tolist())


def _pipeline_steps(model: Any) -> tuple[list[Any], Any, str]:
    """A supported model's encoders, its fitted classifier, and which of _MODELS that is."""
    steps = [model]
    if _sklearn_class(model, "Pipeline"):
        steps = [step for _, step in model.steps if step not in (None, "passthrough")]
    *encoders, classifier = steps
    model_name = _sklearn_class(classifier, *_MODELS)
    if model_name is None or tuple(_sklearn_class(step, *_ENCODERS) for step in encoders) not in _ALLOWED_PREFIXES:
        given = " → ".join(type(step).__name__ for step in steps)
        raise input_error(_PLACE, "model_unsupported", given=given, models=join_names(_MODELS))
    require(hasattr(classifier, "class_count_"), _PLACE, "model_unfitted")
    return encoders, classifier, model_name


def _sklearn_class(model: Any, *names: str) -> str | None:
    """Which of these scikit-learn classes the model is an instance of, if any."""
    ancestors = (cls.__name__ for cls in type(model).__mro__ if cls.__module__.startswith("sklearn."))
    return next((name for name in ancestors if name in names), None)


def _encode_row(encoders: list[Any], classifier: Any, row: Any, notes: list[Note]) -> tuple[Labels, np.ndarray]:
    """The names of the model's features, and the row as the model sees it."""
    if encoders and _sklearn_class(encoders[0], "CountVectorizer"):
        X: Any = [row] if isinstance(row, str) else list(row)
        require(len(X) == 1 and isinstance(X[0], str), _PLACE, "model_one_document")
        names = list(encoders[0].get_feature_names_out())
        words = dict.fromkeys(encoders[0].build_analyzer()(X[0]))
        if dropped := [word for word in words if word not in encoders[0].vocabulary_]:
            notes.append(Note("dropped_words", feature=WORDS, count=len(dropped), words=join_names(dropped)))
    else:
        first = [*encoders, classifier][0]
        names = list(getattr(first, "feature_names_in_", positional_names(first.n_features_in_)))
        X = _row_in_model_order(row, names, type(first).__name__, by_name=hasattr(first, "feature_names_in_"))
    try:
        for step in encoders:
            X = step.transform(X)
        x = np.asarray(X.toarray() if is_sparse(X) else X, float)[0]
    except (ValueError, TypeError) as error:
        raise input_error(_PLACE, "model_refuses_row", reason=str(error)) from None
    if (faulty := ~np.isfinite(x)).any():
        raise input_error(_PLACE, "model_needs_value", name=names[faulty.argmax()])
    return _distinct_labels(names), x


def _row_in_model_order(row: Any, names: list[str], model: str, *, by_name: bool) -> Any:
    table = as_one_row(row)
    frame = as_frame(table.toarray() if is_sparse(table) else table, names, model)
    require(len(frame) == 1, _PLACE, "model_one_row", rows=len(frame))
    if by_name or not set(frame.columns).isdisjoint(names):
        for name in names:
            require(name in frame.columns, _PLACE, "model_row_lacks", name=name, names=join_names(names))
        frame = frame[names]
    require(frame.shape[1] == len(names), _PLACE, "model_row_width", given=frame.shape[1], wanted=len(names))
    return frame if by_name else frame.to_numpy()


def _gaussian_features(model: Any, names: Labels, x: np.ndarray) -> dict[str, _ModelFeature]:
    features = {}
    for name, means, variances, value in zip(names, model.theta_.T, model.var_.T, x, strict=True):
        normals = [
            StatedGaussian(_number(mean), variance=_number(variance))
            for mean, variance in zip(means, variances, strict=True)
        ]
        features[name] = _ModelFeature(Feature("gaussian"), Gaussians(normals), label_of(value))
    return features


def _categorical_features(model: Any, names: Labels, x: np.ndarray, encoder: Any) -> dict[str, _ModelFeature]:
    features = {}
    for column, (name, counts) in enumerate(zip(names, model.category_count_, strict=True)):
        labels = [] if encoder is None else _categories(encoder, column)
        values = _distinct_labels(labels[code] if code < len(labels) else str(code) for code in range(counts.shape[1]))
        require(0 <= x[column] < len(values), _PLACE, "model_unseen", name=name, values=join_names(values))
        exact = _exact_counts(counts)
        frequencies = Frequencies(values, exact, exact.sum(axis=1))
        features[name] = _ModelFeature(Feature("categorical"), frequencies, values[int(x[column])])
    return features


def _categories(encoder: Any, column: int) -> list[str]:
    """The label of each code in one column. An encoder gives all its infrequent categories one last code."""
    rare = getattr(encoder, "infrequent_categories_", [None] * (column + 1))[column]
    common = [label_of(value) or "?" for value in encoder.categories_[column] if rare is None or value not in rare]
    return common if rare is None else [*common, " / ".join(map(label_of, rare))]


def _word_features(model: Any, names: Labels, x: np.ndarray, *, bernoulli: bool) -> dict[str, _ModelFeature]:
    if bernoulli and model.binarize is not None:
        x = (x > model.binarize).astype(float)
    allowed = np.isin(x, (0, 1)) if bernoulli else x >= 0
    if not allowed.all():
        raise input_error(_PLACE, "model_binary" if bernoulli else "model_negative", name=names[int(allowed.argmin())])
    counts = _exact_counts(model.feature_count_)
    totals = _exact_counts(model.class_count_) if bernoulli else counts.sum(axis=1)
    document = {names[column]: rational(_number(x[column])) for column in np.flatnonzero(x).tolist()}
    settings = Feature("bernoulli" if bernoulli else "multinomial")
    return {WORDS: _ModelFeature(settings, Frequencies(names, counts, totals), document)}


def _alpha(model: Any) -> Rational:
    alphas = np.unique(getattr(model, "alpha", 0))
    require(len(alphas) == 1, _PLACE, "model_many_alphas")
    return rational(_number(alphas[0] if getattr(model, "force_alpha", True) else max(alphas[0], _LEAST_ALPHA)))


def _stated_priors(weights: Any) -> list[Expr]:
    """A model's stated priors, scaled to add up to 1 if they do not: scikit-learn allows that."""
    stated = list(map(_number, weights))
    return stated if np.isclose(sum(weights), 1) else [weight / number(rational(total(stated))) for weight in stated]


def _check_unchanged(model: Any, alpha: Rational) -> None:
    """Refuse a model whose alpha was set after it was fitted, since it still predicts with the old one."""
    if not alpha:
        return
    if _sklearn_class(model, "CategoricalNB"):
        counts, fitted_logs = model.category_count_[0], model.feature_log_prob_[0]
    else:
        counts, fitted_logs = model.feature_count_, model.feature_log_prob_
    smoothed = counts + float(alpha)
    totals = model.class_count_ + 2 * float(alpha) if _sklearn_class(model, "BernoulliNB") else smoothed.sum(axis=1)
    is_unchanged = np.allclose(np.log(smoothed / totals[:, None]), fitted_logs, atol=_LOG_TOLERANCE)
    require(is_unchanged, _PLACE, "model_alpha_changed")


def _number(value: Any) -> Expr:
    """A float as its shortest decimal."""
    return read_number(repr(float(value)))


def _exact_counts(array: np.ndarray) -> np.ndarray:
    numbers = array_numbers(np.asarray(array, float).ravel(), _PLACE)
    if numbers.denominator == 1:
        return numbers.units.reshape(array.shape)
    fractions = (Rational(units, numbers.denominator) if units else 0 for units in numbers.units.tolist())
    return exact_array(fractions).reshape(array.shape)


def _distinct_labels(names: Any) -> Labels:
    """One label for each name. The model tells "a" from "a ", which we would merge, so the second is numbered."""
    labels = Labels(case_sensitive=True)
    for position, name in enumerate(names):
        labels.add(f"{tidy(name)} ({position})" if name in labels or not tidy(name) else name)
    return labels
