"""Variants of a problem that states its figures: round numbers near the original ones, and new queries."""

from fractions import Fraction
from typing import Any

from sympy import Rational

from nbexplain.base.errors import require
from nbexplain.exact.closed import rational
from nbexplain.exact.decimals import as_text, significant
from nbexplain.exact.expr import Expr
from nbexplain.exams.favoured_classes import as_shares
from nbexplain.exams.original import OriginalProblem
from nbexplain.exams.queries import new_points, new_values, permuted, point_between
from nbexplain.exams.round_random import RoundRandom, resolution, unit
from nbexplain.exams.sampler import Sampler, Shares, shares_of
from nbexplain.problem.counts import Frequencies
from nbexplain.problem.stated import Gaussians, Probabilities


class StatementSampler(Sampler):
    def __init__(self, original: OriginalProblem, rng: RoundRandom) -> None:
        super().__init__(original, rng)
        require(self.settings.rows is None, original.place, "rows_without_table")
        self.sheet = original.sheet
        self.model = original.sheet.problem.model
        self.features = list(self.model.features)
        self.keeps_priors = "table" in self.settings.fixed or "priors" in self.settings.fixed
        self.priors: list[str | None] = []
        self.sizes: list[int | None] = []
        self.figures: dict[str, tuple[str, list[dict[str, Any]]]] = {}  # the key that they are stated under, by class

    def data(self) -> dict[str, Any]:
        classes = {}
        for at, label in enumerate(self.model.classes):
            own: dict[str, Any] = {"prior": self.priors[at], "count": self.sizes[at]}
            for name, (way, figures) in self.figures.items():
                own.setdefault(way, {})[name] = figures[at]
            classes[label] = {key: value for key, value in own.items() if value is not None}
        return {"classes": classes}

    def draw(self) -> None:
        self.sizes, self.priors = self._sizes(), self._priors()
        for name in self.features:
            self.redraw(name)

    def redraw(self, name: str) -> None:
        known = self.model.knowledge[name]
        if isinstance(known, Gaussians):
            self.figures[name] = "gaussians", self._gaussians(name, known)
            return
        assert isinstance(known, Frequencies | Probabilities)
        listed = known.by_class if isinstance(known, Probabilities) else []
        in_every_class = [value for value in known.values if all(value in own for own in listed)]
        moves = {} if self.model.features[name].bins else permuted(self.original, name, in_every_class, self.rng)
        self.queries[name] = new_values(self.original, name, moves, str, self.rng)
        zeros = self.zeros(name, moves)
        lacking = [{value for label, value in zeros if label == at} for at in range(len(self.sizes))]
        if isinstance(known, Probabilities):
            way = "likelihoods"
            drawn = self.plausibly(name, lambda _: list(map(self._likelihoods, listed, lacking)), _as_numbers)
        else:
            way = "counts"
            totals = self.sizes if self.model.features[name].kind == "bernoulli" else [None] * len(self.sizes)
            drawn = self.plausibly(
                name,
                lambda boost: self._counts(name, known, lacking, boost),
                lambda counts: list(map(shares_of, counts, totals)),
            )
        self.figures[name] = way, drawn

    def _priors(self) -> list[str | None]:
        stated = [self.model.priors.get(label) for label in self.model.classes]
        is_partial = any(sheet.outcome == "partial" for sheet in self.original.worked.sheets)
        if self.keeps_priors or is_partial or not any(stated):
            return [self.like(prior, keep=self.keeps_priors) if prior else None for prior in stated]
        near = [rational(prior) for prior in self.sheet.priors]
        near[self.goal.winner] *= Rational(round(10 * self.goal.help), 10)
        moved = self.rng.distribution(near, self.goal.spread / 1.5)
        return [as_text(share) if prior else None for prior, share in zip(stated, moved, strict=True)]

    def _sizes(self) -> list[int | None]:
        sizes = self.model.sizes
        if sizes is None:
            return [None] * len(self.model.classes)
        if self.keeps_priors or self.keeps_figures:  # stated counts add up to these
            return [int(size) for size in sizes]
        step = 10 if all(size % 10 == 0 for size in sizes) and sizes.sum() >= 100 else 1
        weights = self.class_weights(sizes.tolist())
        shares = self.rng.shares(int(sizes.sum()) // step, weights, least=int(min(2, sizes.min() // step)))
        return [step * share for share in shares]

    def _likelihoods(self, listed: dict[str, Expr], lacking: set[str]) -> dict[str, Any]:
        if self.keeps_figures:
            return {value: self.like(stated, keep=True) for value, stated in listed.items()}
        # What is certain or impossible is part of the story, as a coin with two heads is.
        keeps_ends = not lacking and self.settings.zeros == "auto"
        ends = {value: as_text(own) for value in listed if keeps_ends and (own := rational(listed[value])) in (0, 1)}
        rest = {value: stated for value, stated in listed.items() if value not in lacking and value not in ends}
        if len(listed) > 1 and rest and sum(map(rational, listed.values())) == 1:
            shares = self.rng.distribution(list(map(rational, rest.values())), self.goal.spread / 1.5)
            moved = dict(zip(rest, map(as_text, shares), strict=True))
        else:
            moved = {value: self.like(stated, keep=False) for value, stated in rest.items()}
        return {value: (moved | ends).get(value, "0") for value in listed}

    def _counts(self, name: str, known: Frequencies, lacking: list[set[str]], boost: float) -> list[dict[str, Any]]:
        if self.keeps_figures:
            rows = ([as_text(Rational(count)) for count in own] for own in known.counts.tolist())
            return [dict(zip(known.values, own, strict=True)) for own in rows]
        kind, found = self.model.features[name].kind, []
        for at, (size, weights) in enumerate(zip(self.sizes, self.weights(name, boost), strict=True)):
            if kind == "bernoulli":
                counts = [
                    0 if value in lacking[at] else self.rng.randint(1, max(1, (size or 0) - 1)) for value in weights
                ]
            else:
                total = size if kind == "categorical" and size is not None else int(known.totals[at])
                counts = self.rng.shares(
                    total, [1e-12 if value in lacking[at] else weights[value] for value in weights]
                )
            found.append(dict(zip(known.values, counts, strict=True)))
        return found

    def _gaussians(self, name: str, known: Gaussians) -> list[dict[str, Any]]:
        normals = self.sheet.normals(name)
        means = [rational(normal.mean) for normal in normals]
        sds = [significant(normal.sd, 2).value for normal in normals]
        step = min(resolution([*means, *sds], min(sds)), unit(min(sds)) / (2 if min(sds) < 4 * unit(min(sds)) else 1))
        if not self.keeps_figures:
            old = list(zip(means, sds, strict=True))
            means = self.plausibly(
                name,
                lambda _: [
                    round((mean + sd * Rational(self.rng.randint(-60, 60), 100)) / step) * step for mean, sd in old
                ],
                lambda drawn: list(map(as_shares, drawn)),
            )
        figures = []
        for at, own in enumerate(known.by_class):
            stated = {key: rational(value) for key in ("mean", "sd", "variance") if (value := getattr(own, key))}
            if not self.keeps_figures:
                sds[at] = max(1, round(sds[at] * Rational(round(100 * self.rng.factor(1.5)), 100) / step)) * step
                stated = {"mean": means[at], **({"sd": sds[at]} if "sd" in stated else {"variance": sds[at] ** 2})}
            count = {"count": own.count} if own.count else {}
            figures.append({key: as_text(value) for key, value in stated.items()} | count)
        self.queries[name] = new_points(
            self.original, name, lambda: point_between(means, sds, self.goal.winner, step, self.rng)
        )
        return figures


def _as_numbers(stated: list[dict[str, Any]]) -> Shares:
    return [{value: Fraction(figure) for value, figure in own.items()} for own in stated]
