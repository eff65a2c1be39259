"""`explain`: the derivation behind a scikit-learn model's prediction. It reads attributes, and imports no sklearn."""

from typing import Any

import numpy as np
from sympy import Rational

from nbexplain.api.estimator import NaiveBayes
from nbexplain.api.solution import Solution
from nbexplain.base.errors import Note, fault, listing, require
from nbexplain.base.phrases import Phrases
from nbexplain.exact.closed import rational
from nbexplain.exact.expr import Expr, number, total
from nbexplain.exact.numerals import read_number
from nbexplain.problem.batches import WORDS
from nbexplain.problem.conventions import Conventions
from nbexplain.problem.counts import Frequencies, exact_array
from nbexplain.problem.features import Feature
from nbexplain.problem.problem import Asked, Model, Presentation, Problem
from nbexplain.problem.stated import Gaussians, StatedGaussian
from nbexplain.solver.solve import solve
from nbexplain.tables.frames import as_frame, as_one_row, is_sparse, positional_names
from nbexplain.tables.labels import Labels, label_of, tidy
from nbexplain.tables.numbers import array_numbers

_MODELS = ("MultinomialNB", "GaussianNB", "CategoricalNB", "BernoulliNB")
_ENCODERS = ("CountVectorizer", "TfidfTransformer", "OrdinalEncoder")
_PIPELINES = ((), _ENCODERS[:1], _ENCODERS[:2], _ENCODERS[2:])
_PLACE = "explain"
_LEAST_ALPHA = 1e-10  # to which scikit-learn raises alpha, unless force_alpha is set

Parts = dict[str, tuple[Feature, Any, Asked]]  # by feature: its settings, what is known of it, and the row's value


def explain(model: Any, row: Any, *, language: str = "en") -> Solution:
    """Derive a fitted model's prediction for one row, from the model's own counts and settings.

    The model is scikit-learn's MultinomialNB, GaussianNB, CategoricalNB or BernoulliNB: alone, or in a pipeline after
    a CountVectorizer (with or without tf-idf) or an OrdinalEncoder. The solution shows itself in `language`.
    """
    if isinstance(model, NaiveBayes):
        return model.explain(row, language=language)
    steps = (
        [step for _, step in model.steps if step not in (None, "passthrough")] if _is(model, "Pipeline") else [model]
    )
    *before, last = steps
    sort = _is(last, *_MODELS)
    if sort is None or tuple(_is(step, *_ENCODERS) for step in before) not in _PIPELINES:
        given = " → ".join(type(step).__name__ for step in steps)
        raise fault(_PLACE, "model_unsupported", given=given, models=listing(_MODELS))
    require(hasattr(last, "class_count_"), _PLACE, "model_unfitted")
    notes: list[Note] = []
    names, x = _encoded(before, last, row, notes)
    if sort == "GaussianNB":
        parts = _gaussian(last, names, x)
        notes.append(Note("fitted_variances"))
    elif sort == "CategoricalNB":
        parts = _categorical(last, names, x, before[0] if before and _is(before[0], "OrdinalEncoder") else None)
    else:
        parts = _words(last, names, x, bernoulli=sort == "BernoulliNB")

    classes = _distinct(map(label_of, last.classes_))
    stated = last.priors if sort == "GaussianNB" else last.class_prior
    priors = {} if stated is None else dict(zip(classes, _shares(stated), strict=True))
    uniform = stated is None and not getattr(last, "fit_prior", True)
    features, knowledge, query = (dict(zip(parts, column, strict=True)) for column in zip(*parts.values(), strict=True))
    known = Model(classes, _exact(last.class_count_), features, knowledge, priors)
    conventions = Conventions(alpha=_alpha(last), priors="uniform" if uniform else "counted")
    _check_unchanged(last, conventions.alpha)
    target = Phrases(language).phrase("noun.model_target")
    problem = Problem(
        sort, target, known, query, conventions, wording=Presentation(language=language), notes=tuple(notes)
    )
    return Solution(solve(problem), last.classes_.tolist())


def _is(model: Any, *names: str) -> str | None:
    own = (kind.__name__ for kind in type(model).__mro__ if kind.__module__.startswith("sklearn."))
    return next((name for name in own if name in names), None)


def _encoded(before: list[Any], last: Any, row: Any, notes: list[Note]) -> tuple[Labels, np.ndarray]:
    """The names of the model's features, and the row as the model sees it."""
    if before and _is(before[0], "CountVectorizer"):
        X: Any = [row] if isinstance(row, str) else list(row)
        require(len(X) == 1 and isinstance(X[0], str), _PLACE, "model_one_document")
        names = list(before[0].get_feature_names_out())
        if dropped := [
            word for word in dict.fromkeys(before[0].build_analyzer()(X[0])) if word not in before[0].vocabulary_
        ]:
            notes.append(Note("dropped_words", feature=WORDS, count=len(dropped), words=listing(dropped)))
    else:
        first = [*before, last][0]
        names = list(getattr(first, "feature_names_in_", positional_names(first.n_features_in_)))
        X = _ordered(row, names, type(first).__name__, by_name=hasattr(first, "feature_names_in_"))
    try:
        for step in before:
            X = step.transform(X)
        x = np.asarray(X.toarray() if is_sparse(X) else X, float)[0]
    except (ValueError, TypeError) as error:
        raise fault(_PLACE, "model_refuses_row", reason=str(error)) from None
    if (faulty := ~np.isfinite(x)).any():
        raise fault(_PLACE, "model_needs_value", name=names[faulty.argmax()])
    return _distinct(names), x


def _ordered(row: Any, names: list[str], model: str, *, by_name: bool) -> Any:
    one = as_one_row(row)
    frame = as_frame(one.toarray() if is_sparse(one) else one, names, model)
    require(len(frame) == 1, _PLACE, "model_one_row", rows=len(frame))
    if by_name or not set(frame.columns).isdisjoint(names):
        for name in names:
            require(name in frame.columns, _PLACE, "model_row_lacks", name=name, names=listing(names))
        frame = frame[names]
    require(frame.shape[1] == len(names), _PLACE, "model_row_width", given=frame.shape[1], wanted=len(names))
    return frame if by_name else frame.to_numpy()


def _gaussian(model: Any, names: Labels, x: np.ndarray) -> Parts:
    return {
        name: (
            Feature("gaussian"),
            Gaussians(
                [StatedGaussian(_number(mean), variance=_number(v)) for mean, v in zip(means, variances, strict=True)]
            ),
            label_of(value),
        )
        for name, means, variances, value in zip(names, model.theta_.T, model.var_.T, x, strict=True)
    }


def _categorical(model: Any, names: Labels, x: np.ndarray, encoder: Any) -> Parts:
    parts: Parts = {}
    for at, (name, counts) in enumerate(zip(names, model.category_count_, strict=True)):
        labels = [] if encoder is None else _categories(encoder, at)
        values = _distinct(labels[code] if code < len(labels) else str(code) for code in range(counts.shape[1]))
        require(0 <= x[at] < len(values), _PLACE, "model_unseen", name=name, values=listing(values))
        parts[name] = (
            Feature("categorical"),
            Frequencies(values, _exact(counts), _exact(counts).sum(axis=1)),
            values[int(x[at])],
        )
    return parts


def _categories(encoder: Any, at: int) -> list[str]:
    """By code. An encoder gives all its infrequent categories one last code."""
    rare = getattr(encoder, "infrequent_categories_", [None] * (at + 1))[at]
    common = [label_of(value) or "?" for value in encoder.categories_[at] if rare is None or value not in rare]
    return common if rare is None else [*common, " / ".join(map(label_of, rare))]


def _words(model: Any, names: Labels, x: np.ndarray, *, bernoulli: bool) -> Parts:
    if bernoulli and model.binarize is not None:
        x = (x > model.binarize).astype(float)
    allowed = np.isin(x, (0, 1)) if bernoulli else x >= 0
    if not allowed.all():
        raise fault(_PLACE, "model_binary" if bernoulli else "model_negative", name=names[int(allowed.argmin())])
    counts = _exact(model.feature_count_)
    totals = _exact(model.class_count_) if bernoulli else counts.sum(axis=1)
    asked = {names[at]: rational(_number(x[at])) for at in np.flatnonzero(x).tolist()}
    return {WORDS: (Feature("bernoulli" if bernoulli else "multinomial"), Frequencies(names, counts, totals), asked)}


def _alpha(model: Any) -> Rational:
    alphas = np.unique(getattr(model, "alpha", 0))
    require(len(alphas) == 1, _PLACE, "model_many_alphas")
    return rational(_number(alphas[0] if getattr(model, "force_alpha", True) else max(alphas[0], _LEAST_ALPHA)))


def _shares(weights: Any) -> list[Expr]:
    """scikit-learn takes a class_prior that does not add up to 1."""
    stated = list(map(_number, weights))
    return stated if np.isclose(sum(weights), 1) else [weight / number(rational(total(stated))) for weight in stated]


def _check_unchanged(model: Any, alpha: Rational) -> None:
    """After set_params and no refit, the model predicts with an alpha that it no longer shows."""
    if hasattr(model, "alpha") and alpha:
        counts = np.vstack(model.category_count_[0] if _is(model, "CategoricalNB") else model.feature_count_) + float(
            alpha
        )
        totals = model.class_count_ + 2 * float(alpha) if _is(model, "BernoulliNB") else counts.sum(axis=1)
        own = model.feature_log_prob_[0] if _is(model, "CategoricalNB") else model.feature_log_prob_
        same = np.allclose(np.log(counts / totals[:, None]), own, atol=1e-5)
        require(same, _PLACE, "model_alpha_changed")


def _number(value: Any) -> Expr:
    return read_number(repr(float(value)))


def _exact(array: np.ndarray) -> np.ndarray:
    numbers = array_numbers(np.asarray(array, float).ravel(), _PLACE)
    if numbers.denominator == 1:
        return numbers.units.reshape(array.shape)
    return exact_array(
        Rational(units, numbers.denominator) if units else 0 for units in numbers.units.tolist()
    ).reshape(array.shape)


def _distinct(names: Any) -> Labels:
    """The model tells apart what we would merge, such as "a" and "a ", so a twin is numbered."""
    labels = Labels(case_sensitive=True)
    for at, name in enumerate(names):
        labels.add(f"{tidy(name)} ({at})" if name in labels or not tidy(name) else name)
    return labels
