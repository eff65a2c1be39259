"""Random exercises with parts, and students who work them with mpmath, apart from the product."""

import csv
import io
from math import prod

import mpmath
from support import random_problem, written

# Each mistake, and the kinds of step that it is made in.
MADE_IN = {
    "no-prior": ["score"],
    "uniform-prior": ["prior"],
    "smoothed-prior": ["prior"],
    "score-as-posterior": ["posterior"],
    "likelihood-as-posterior": ["posterior"],
    "prior-as-posterior": ["posterior"],
    "all-rows-denominator": ["cell"],
    "reversed-conditional": ["cell"],
    "no-smoothing": ["cell"],
    "unasked-smoothing": ["cell"],
    "smoothed-numerator-only": ["cell"],
    "smoothing-without-m": ["cell"],
    "classes-as-values": ["cell"],
    "class-vocabulary": ["cell"],
    "missing-factor": ["product"],
    "sum-for-product": ["product"],
    "evidence-as-product": ["evidence"],
    "other-variance-divisor": ["variance"],
    "variance-as-sd": ["sd"],
    "density-constant": ["density"],
    "log-base": ["log_score"],
}


def kind_of(name):
    _, role, *subject = name.split(".")
    if role != "likelihood":
        return role
    return "product" if len(subject) == 1 else "density" if subject[1] == "x" else "cell"


class Exercise:
    """Two or three parts on one table, with their own queries and smoothing. Each asks only some of its steps."""

    def __init__(self, random):
        problem = random_problem(random, gaussian=random.random() < 0.5)
        self.rows = list(csv.DictReader(io.StringIO(problem["table"])))
        self.classes = list(dict.fromkeys(row["y"] for row in self.rows))
        self.parts = {}
        for label in "abc"[: random.randint(2, 3)]:
            row = random.choice(self.rows)
            query = problem["query"] if label != "c" else {name: row[name] for name in problem["query"]}
            has_zero = any(not self.count(c, f, v) for c in self.classes for f, v in query.items() if f != "x")
            self.parts[label] = query, 1 if has_zero else random.randrange(2)
        self.key = self.worked()
        share = random.choice([0.25, 0.5, 1])
        self.asked = [name for name in self.key if random.random() < share or name.endswith(f"score.{self.classes[0]}")]
        self.problem = {"target": "y", "table": problem["table"], "parts": {}}
        for label, (query, alpha) in self.parts.items():
            ask = [name[2:] for name in self.asked if name[0] == label]
            self.problem["parts"][label] = {"query": query, "conventions": {"alpha": alpha}, "ask": ask}

    def count(self, label, feature, value):
        return sum(label in (row["y"], None) and row[feature] == value for row in self.rows)

    def worked(self, mistake=None, use=lambda name, value: value):
        """Every step by its name. `use` gives the figure that the student goes on with."""
        steps = {}
        for label, (query, alpha) in self.parts.items():
            steps |= _Part(self, label, query, alpha, mistake, use).steps
        return steps

    def script(self, steps, digits):
        return {name: steps[name] if "prediction" in name else written(steps[name], digits) for name in self.asked}


class _Part:
    def __init__(self, exercise, part, query, alpha, mistake, use):
        self.exercise, self.part, self.alpha, self.mistake, self.use = exercise, part, alpha, mistake, use
        self.steps = {}
        by_class = {label: self.score(label, query) for label in exercise.classes}
        scores = [score for _, _, score in by_class.values()]
        evidence = self.note("evidence", prod(scores) if mistake == "evidence-as-product" else sum(scores))
        posteriors = {}
        for label, (prior, likelihood, score) in by_class.items():
            instead = {"score-as-posterior": score, "likelihood-as-posterior": likelihood, "prior-as-posterior": prior}
            posteriors[label] = self.note(f"posterior.{label}", instead.get(mistake, score / evidence))
        self.steps[f"{part}.prediction"] = max(posteriors, key=posteriors.get)

    def note(self, name, value):
        self.steps[f"{self.part}.{name}"] = value = self.use(f"{self.part}.{name}", mpmath.mpf(value))
        return value

    def score(self, label, query):
        rows, classes = self.exercise.rows, len(self.exercise.classes)
        members = [row for row in rows if row["y"] == label]
        instead = {"uniform-prior": (1, classes), "smoothed-prior": (len(members) + 1, len(rows) + classes)}
        prior = self.note(f"prior.{label}", mpmath.fdiv(*instead.get(self.mistake, (len(members), len(rows)))))
        factors = []
        for feature, value in query.items():
            factor = (
                self.density(label, members, value) if feature == "x" else self.cell(label, members, feature, value)
            )
            factors.append(self.note(f"likelihood.{label}.{feature}", factor))
        instead = {"missing-factor": prod(factors[1:] or factors), "sum-for-product": sum(factors)}
        likelihood = self.note(f"likelihood.{label}", instead.get(self.mistake, prod(factors)))
        score = self.note(f"score.{label}", likelihood if self.mistake == "no-prior" else likelihood * prior)
        if score <= 0:
            raise ZeroDivisionError
        self.note(f"log_score.{label}", mpmath.log10(score) if self.mistake == "log-base" else mpmath.ln(score))
        return prior, likelihood, score

    def cell(self, label, members, feature, value):
        exercise, alpha = self.exercise, self.alpha
        k, n, m = exercise.count(label, feature, value), len(members), len({row[feature] for row in exercise.rows})
        instead = {
            "all-rows-denominator": (k + alpha, len(exercise.rows) + m * alpha),
            "reversed-conditional": (k + alpha, exercise.count(None, feature, value) + m * alpha),
            "no-smoothing": (k, n),
            "unasked-smoothing": (k + 1, n + m),
            "smoothed-numerator-only": (k + alpha, n),
            "smoothing-without-m": (k + alpha, n + alpha),
            "classes-as-values": (k + alpha, n + len(exercise.classes) * alpha),
            "class-vocabulary": (k + alpha, n + len({row[feature] for row in members}) * alpha),
        }
        return mpmath.fdiv(*instead.get(self.mistake, (k + alpha, n + m * alpha)))

    def density(self, label, members, value):
        xs = [mpmath.mpf(row["x"]) for row in members]
        mean = sum(xs) / len(xs)
        divisor = len(xs) if self.mistake == "other-variance-divisor" else len(xs) - 1
        variance = self.note(f"variance.{label}.x", sum((x - mean) ** 2 for x in xs) / divisor)
        mean = self.note(f"mean.{label}.x", mean)
        sd = self.note(f"sd.{label}.x", variance if self.mistake == "variance-as-sd" else mpmath.sqrt(variance))
        density = mpmath.npdf(mpmath.mpf(value), mean, sd)
        return density * sd if self.mistake == "density-constant" else density
