"""Variants of a problem that states its figures: round numbers near the original ones, and a new query."""

from typing import Any, NamedTuple

from sympy import Rational

from nbexplain.errors import require
from nbexplain.exact.closed import rational
from nbexplain.exact.decimals import as_text, significant
from nbexplain.exact.expr import Expr, Quotient
from nbexplain.exams.dice import Aim, Dice, resolution, round_figure, unit
from nbexplain.exams.queries import as_stated, point_between, repeats_varied
from nbexplain.exams.settings import Settings
from nbexplain.problem.counts import Frequencies
from nbexplain.problem.stated import Probabilities
from nbexplain.solver.factor import Factor
from nbexplain.solver.gaussian import GaussianFactor
from nbexplain.solver.sheet import Sheet


class _Feature(NamedTuple):
    way: str  # the key that a class states it under
    figures: list[dict[str, Any]]  # by class
    query: Any


class StatementSampler:
    def __init__(self, sheet: Sheet, settings: Settings, dice: Dice) -> None:
        self.sheet, self.problem, self.settings, self.dice = sheet, sheet.problem, settings, dice
        require(settings.rows is None, (self.problem.source, "[exam]"), "rows_without_table")
        self.keeps_figures = "table" in settings.fixed
        self.keeps_priors = self.keeps_figures or "priors" in settings.fixed

    def sample(self, aim: Aim) -> dict[str, Any]:
        """The keys of a problem file that vary. A feature that gives no factor is left out."""
        classes: list[dict[str, Any]] = [{} for _ in self.sheet.classes]
        sizes = self._sizes(aim)
        for own, prior, size in zip(classes, self._priors(aim), sizes, strict=True):
            own |= {key: value for key, value in [("prior", prior), ("count", size)] if value is not None}
        query = {}
        zeroed = self.dice.choice(self.sheet.factors or [None]) if aim.wants_zero else None
        zero_class = self.dice.randrange(len(classes)) if aim.wants_zero else None
        for factor in self.sheet.factors:
            name = factor.feature
            if isinstance(factor, GaussianFactor):
                way, figures, query[name] = self._gaussians(factor, aim)
            else:
                way, figures, query[name] = self._discrete(factor, aim, sizes, zero_class if factor is zeroed else None)
            for own, stated in zip(classes, figures, strict=True):
                own.setdefault(way, {})[name] = stated
        content: dict[str, Any] = {"classes": dict(zip(self.sheet.classes, classes, strict=True)), "query": query}
        if self.problem.evidence and self.sheet.outcome == "partial":
            content["evidence"] = self._like(self.problem.evidence, aim.spread, keep=self.keeps_figures)
        return content

    def _like(self, stated: Expr, spread: float, *, keep: bool) -> str:
        """A probability near a stated one, and written as that is: 1/50000 stays one in so many."""
        value = rational(stated)
        if keep:
            return f"{value.p}/{value.q}" if isinstance(stated, Quotient) else as_text(value)
        if value > 1:  # an evidence that is a density
            return as_text(round_figure(value * Rational(round(100 * self.dice.factor(spread)), 100)))
        moved = self.dice.probability(value, spread)
        in_so_many = isinstance(stated, Quotient) and value.p == 1 and value.q >= 20
        return f"1/{max(2, round(round_figure(1 / moved)))}" if in_so_many else as_text(moved)

    def _priors(self, aim: Aim) -> list[str | None]:
        stated = [self.problem.model.priors.get(label) for label in self.sheet.classes]
        if self.keeps_priors or self.sheet.outcome == "partial" or not any(stated):
            return [self._like(prior, aim.spread, keep=self.keeps_priors) if prior else None for prior in stated]
        moved = self.dice.distribution([rational(prior) for prior in self.sheet.priors], aim.spread / 1.5)
        return [as_text(share) if prior else None for prior, share in zip(stated, moved, strict=True)]

    def _sizes(self, aim: Aim) -> list[int | None]:
        sizes = self.problem.model.sizes
        if sizes is None:
            return [None] * len(self.sheet.classes)
        if self.keeps_priors:
            return [int(size) for size in sizes]
        step = 10 if all(size % 10 == 0 for size in sizes) and sizes.sum() >= 100 else 1
        shares = self.dice.shares(
            int(sizes.sum()) // step, self.dice.blend(sizes.tolist()), least=int(min(2, sizes.min() // step))
        )
        return [step * share for share in shares]

    def _discrete(self, factor: Factor, aim: Aim, sizes: list[int | None], zero_class: int | None) -> _Feature:
        known = self.problem.model.knowledge[factor.feature]
        asked, value = self._asked(factor)
        if isinstance(known, Probabilities):
            return _Feature("likelihoods", [self._likelihoods(listed, aim) for listed in known.by_class], asked)
        assert isinstance(known, Frequencies)
        counts = [
            self._counts(factor, known, at, size, value if at == zero_class else None) for at, size in enumerate(sizes)
        ]
        return _Feature("counts", counts, asked)

    def _asked(self, factor: Factor) -> tuple[Any, str]:
        """The query, and one value in it."""
        asked, name = self.problem.query[factor.feature], factor.feature
        value = self.dice.choice([seen.value for seen in factor.observations if seen.times] or [""])
        if self.settings.keeps_query(name) or self.problem.model.features[name].bins:
            return as_stated(asked), value
        if not factor.is_single:
            return repeats_varied(asked, factor, self.dice), value
        known = self.problem.model.knowledge[name]
        assert isinstance(known, Frequencies | Probabilities)
        listed = known.by_class if isinstance(known, Probabilities) else []
        choices = [other for other in known.values if all(other in own for own in listed)]
        value = self.dice.choice(choices) if value in choices else value
        return value, value

    def _likelihoods(self, listed: dict[str, Expr], aim: Aim) -> dict[str, str]:
        values = [rational(stated) for stated in listed.values()]
        if not self.keeps_figures and len(values) > 1 and sum(values) == 1:
            return dict(zip(listed, map(as_text, self.dice.distribution(values, aim.spread / 1.5)), strict=True))
        return {value: self._like(stated, aim.spread, keep=self.keeps_figures) for value, stated in listed.items()}

    def _counts(
        self, factor: Factor, known: Frequencies, at: int, size: int | None, zero: str | None
    ) -> dict[str, Any]:
        counts = known.counts[at].tolist()
        if self.keeps_figures:
            return {value: as_text(Rational(count)) for value, count in zip(known.values, counts, strict=True)}
        if factor.kind == "bernoulli":
            counts = [0 if value == zero else self.dice.randint(1, max(1, (size or 0) - 1)) for value in known.values]
        else:
            total = size if factor.kind == "categorical" and size is not None else int(known.totals[at])
            weights = [
                weight * (value != zero) + 1e-12
                for value, weight in zip(known.values, self.dice.blend(counts), strict=True)
            ]
            counts = self.dice.shares(total, weights)
        return dict(zip(known.values, counts, strict=True))

    def _gaussians(self, factor: GaussianFactor, aim: Aim) -> _Feature:
        means = [rational(normal.mean) for normal in factor.normals]
        sds = [significant(normal.sd, 2).value for normal in factor.normals]
        step = min(resolution([*means, *sds], min(sds)), unit(min(sds)) / (2 if min(sds) < 4 * unit(min(sds)) else 1))
        figures = []
        for at, normal in enumerate(factor.normals):
            assert normal.stated
            stated = {
                key: rational(value) for key in ("mean", "sd", "variance") if (value := getattr(normal.stated, key))
            }
            if not self.keeps_figures:
                means[at] = round((means[at] + sds[at] * Rational(self.dice.randint(-60, 60), 100)) / step) * step
                sds[at] = max(1, round(sds[at] * Rational(round(100 * self.dice.factor(1.5)), 100) / step)) * step
                stated = {"mean": means[at], **({"sd": sds[at]} if "sd" in stated else {"variance": sds[at] ** 2})}
            figures.append(
                {key: as_text(value) for key, value in stated.items()}
                | ({"count": normal.count} if normal.count else {})
            )
        if self.settings.keeps_query(factor.feature) or not factor.is_single:
            return _Feature("gaussians", figures, as_stated(self.problem.query[factor.feature]))
        return _Feature("gaussians", figures, as_text(point_between(means, sds, aim.winner, step, self.dice)))
