"""The share of rows that have every queried value, beside the product that independence would give."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from nbexplain.base.errors import Note, fault, require
from nbexplain.base.toml_file import as_key
from nbexplain.exact.expr import Step, product
from nbexplain.problem.counts import MOST_ROWS_KEPT
from nbexplain.problem.observations import Categories
from nbexplain.problem.records import Records
from nbexplain.solver.choice import Choice, Equality
from nbexplain.solver.estimates import Frequency, given
from nbexplain.solver.question_steps import Mistakes, QuestionSteps, Subject


class Dependence(QuestionSteps):
    def subjects(self, role: str) -> Iterator[Subject]:
        require(self.problem.training, self.place(role), "question_needs_table")
        require(self.sheet.factors, self.place(role), "question_needs_query")
        if role == "marginal":
            yield from ((feature,) for feature in self.features)
        else:
            yield from [(), *((label,) for label in self.model.classes)]

    @cached_property
    def features(self) -> list[str]:
        return [factor.feature for factor in self.sheet.factors]

    @cached_property
    def records(self) -> Records:
        assert self.problem.training
        return Records.of(self.problem, self.problem.training, labelled_only=True)

    def work(self, role: str, subject: Subject) -> Step | Choice:
        if role == "marginal":
            return self._share(role, subject, subject)
        if role == "joint":
            return self._share(role, subject, self.features, *subject)
        if role == "independent":
            return Equality.of(role, subject, self.step("joint", *subject), self.naive(subject))
        if subject:
            shares = (self._share(role, subject, [feature], *subject).formula for feature in self.features)
            return self.derived(role, subject, product(shares))
        return self.derived(role, subject, product(self.step("marginal", feature) for feature in self.features))

    def naive(self, subject: Subject) -> Step:
        """What the joint share would be under independence, with no smoothing."""
        if subject and not self.problem.conventions.smooths:
            return self.sheet.likelihoods[self.position(subject[0])]
        return self.step("marginals", *subject)

    def _share(self, role: str, subject: Subject, features: Iterable[str], label: str | None = None) -> Step:
        """Among the rows that know those features."""
        records, place = self.records, self.place(role, *subject)
        among = records.actual >= 0 if label is None else records.actual == self.position(label)
        matching = among.copy()
        for feature in features:
            seen, factor = records.observed(feature), self.sheet.factor(feature)
            assert factor
            if not (isinstance(seen, Categories) and isinstance(factor.likelihoods[0], Frequency)):
                raise fault(place, "question_needs_categories", feature=as_key(feature))
            code = seen.values.position(factor.observations[0].value)
            if (seen.codes[among] < 0).any():
                self.note(Note("shares_of_known", feature=feature))
            among &= seen.codes >= 0
            matching &= seen.codes == (len(seen.values) if code is None else code)
        require(records.weighed(among), place, "joint_no_rows")
        rows = tuple(np.flatnonzero(matching).tolist()) if len(records) <= MOST_ROWS_KEPT else ()
        count, known = given("count", records.weighed(matching)), given("total", records.weighed(among))
        step = Frequency(role, subject, count / known, rows, count=count, total=known)
        return self.problem.shared(step, repr([(name, self.problem.query[name]) for name in features]))

    def mistakes(self, step: Step) -> Mistakes:
        if step.role == "joint":
            return {"independence-assumed": {0: self.step("marginals", *step.subject).formula}}
        return {}


KIND = Dependence
