"""Each further question on seeded random problems, against a calculation that shares no code with the product."""

import csv
import io
import itertools
import math
from fractions import Fraction
from random import Random
from statistics import NormalDist

import numpy as np
import pytest
import sympy
from scipy import integrate, stats
from sklearn import metrics
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB, MultinomialNB
from support import as_csv, naive_steps, random_problem

import nbexplain
from nbexplain.api.opening import open_problem
from nbexplain.problem.rows import QueryRows
from nbexplain.questions import QUESTION_TYPES, evaluation
from nbexplain.questions.evaluation.held_out import HeldOut
from nbexplain.solver.workbook import work

SEEDS = range(8)


def rows_of(problem):
    return list(csv.DictReader(io.StringIO(problem["table"])))


def answers(problem, *ask, **changes):
    return nbexplain.solve({**problem, "ask": list(ask), **changes})


@pytest.mark.parametrize("seed", SEEDS)
def test_odds_and_the_next_observation(seed):
    problem = random_problem(Random(seed), alpha=1)
    naive, rows = naive_steps(problem), rows_of(problem)
    classes = list(dict.fromkeys(row["y"] for row in rows))
    steps = answers(problem, "odds.*", "odds.*.*", "prior_odds.*", "bayes_factor.*", "log_odds.*.*", "next.f0.*").steps
    for c in classes:
        assert steps[f"odds.{c}"] == naive[f"posterior.{c}"] / (1 - naive[f"posterior.{c}"])
        assert steps[f"prior_odds.{c}"] == naive[f"prior.{c}"] / (1 - naive[f"prior.{c}"])
    for c, d in itertools.permutations(classes, 2):
        assert steps[f"odds.{c}.{d}"] == naive[f"score.{c}"] / naive[f"score.{d}"]
        assert steps[f"bayes_factor.{c}.{d}"] == naive[f"likelihood.{c}"] / naive[f"likelihood.{d}"]
        assert float(steps[f"log_odds.{c}.{d}"]) == pytest.approx(math.log(naive[f"score.{c}"] / naive[f"score.{d}"]))
    for value in {row["f0"] for row in rows}:
        cells = naive_steps(problem | {"query": {"f0": value}})
        assert steps[f"next.f0.{value}"] == sum(naive[f"posterior.{c}"] * cells[f"likelihood.{c}.f0"] for c in classes)


def test_a_wildcard_takes_the_shortest_form_of_a_question():
    steps = answers(random_problem(Random(0), alpha=1), "prior_odds.*").steps
    assert {name.count(".") for name in steps if name.startswith("prior_odds")} == {1}


@pytest.mark.parametrize("seed", SEEDS)
def test_parameters_and_shares(seed):
    problem = random_problem(Random(seed), unknown=0.15)
    rows, query = rows_of(problem), problem["query"]
    sizes, classes = [len({row[name] for row in rows} - {"?"}) for name in query], {row["y"] for row in rows}
    solution = answers(problem, "parameters.*", "joint", "joint.*", "marginals", "independent")
    steps = solution.steps
    assert steps["parameters.naive"] == len(classes) - 1 + len(classes) * sum(size - 1 for size in sizes)
    assert steps["parameters.joint"] == len(classes) * math.prod(sizes) - 1

    def share(names, among):
        knowing = [row for row in among if all(row[name] != "?" for name in names)]
        return Fraction(sum(all(row[name] == query[name] for name in names) for row in knowing), len(knowing))

    marginals = math.prod(share([name], rows) for name in query)
    assert (steps["joint"], steps["marginals"]) == (share(query, rows), marginals)
    assert solution.choices["independent"] == ["yes" if share(query, rows) == marginals else "no"]
    assert all(steps[f"joint.{c}"] == share(query, [row for row in rows if row["y"] == c]) for c in classes)


def test_independence_within_a_class_is_judged_without_smoothing():
    table = "A,B,y\n" + "".join(f"{a},{b},c\n" for a in "xxy" for b in "uv") + "x,u,d\ny,v,d\n"
    problem = {"target": "y", "table": table, "query": {"A": "x", "B": "u"}, "conventions": {"alpha": 1}}
    choices = answers(problem, "independent.*").choices
    assert (choices["independent.c"], choices["independent.d"]) == (["yes"], ["no"])


def measurements(random, columns, rows=24):
    mixing = np.array([[random.uniform(-1, 1) for _ in range(columns)] for _ in range(columns)]) + np.eye(columns)
    y = np.arange(rows) % 2
    x = np.round(np.array([[random.gauss(0, 1) for _ in range(columns)] for _ in y]) @ mixing + y[:, None], 2)
    names = [f"x{i}" for i in range(columns)]
    return (
        x,
        y,
        names,
        {"target": "y", "table": as_csv([[*names, "y"], *([*point, c] for point, c in zip(x, y, strict=True))])},
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_a_joint_gaussian_is_scipys_multivariate_normal(seed):
    x, y, names, problem = measurements(Random(seed), columns=2 + seed % 4)
    point, queried = np.round(x[0] + 0.3, 2), slice(seed % 2, None)  # every other query lacks a column
    problem |= {"features": {"all": {"joint": names}}, "query": dict(list(zip(names, point, strict=True))[queried])}
    steps = answers(
        problem, "likelihood.*.all", "covariance.*", conventions={"variance": ["sample", "population"][seed > 3]}
    ).steps
    for c in (0, 1):
        covariance = np.cov(x[y == c].T, ddof=int(seed <= 3))
        density = stats.multivariate_normal(x[y == c].mean(axis=0)[queried], covariance[queried, queried]).pdf(
            point[queried]
        )
        assert float(steps[f"likelihood.{c}.all"]) == pytest.approx(density)
        assert float(steps[f"covariance.{c}.x0.x1"]) == pytest.approx(covariance[0, 1])


@pytest.mark.parametrize("second", ["u", "?"])
def test_joint_categories_are_one_table_of_every_combination(second):
    table = "A,B,y\nx,u,c\nx,u,c\nx,v,c\nz,v,c\nw,u,d\n"
    problem = {"target": "y", "table": table, "features": {"AB": {"joint": ["a", "B"]}}, "conventions": {"alpha": 1}}
    likelihood = nbexplain.solve(problem, {"A": "X", "B": second}).steps["likelihood.c.AB"]
    assert likelihood == (Fraction(2 + 1, 4 + 6) if second == "u" else Fraction(3 + 2, 4 + 6))


def model_and_table(kind, random):
    rows, y = 40, np.arange(40) % 3
    if kind == "gaussian":
        x = np.round([[random.gauss(c, 1.5) for _ in range(3)] for c in y], 2)
        peer, keys = GaussianNB(), {"conventions": {"preset": "sklearn"}}
    elif kind == "categorical":
        x = np.array([[min(random.randrange(3 + c), 3) for _ in range(4)] for c in y])
        peer = CategoricalNB(alpha=0.37, min_categories=4)
        features = {f"x{i}": {"values": [0, 1, 2, 3]} for i in range(4)}
        keys = {"conventions": {"alpha": 0.37}, "features": features}
    else:
        x = np.array([[random.randrange(2 + (i % 3 == c)) for i in range(7)] for c in y])
        peer = {"multinomial": MultinomialNB, "bernoulli": BernoulliNB}[kind](alpha=0.37)
        keys = {
            "conventions": {"alpha": 0.37},
            "features": {"w": {"kind": kind, "columns": [f"x{i}" for i in range(7)]}},
        }
    names = [f"x{i}" for i in range(x.shape[1])]
    table = as_csv([[*names, "y"], *([*x[row], y[row]] for row in range(rows))])
    return x, y, peer, {"target": "y", "table": table, **keys}


@pytest.mark.parametrize("way", ["training", "leave-one-out", "test"])
@pytest.mark.parametrize("kind", ["categorical", "gaussian", "multinomial", "bernoulli"])
@pytest.mark.parametrize("seed", range(2))
def test_evaluation_is_scikit_learns(seed, kind, way):
    x, y, peer, problem = model_and_table(kind, Random(seed))
    if way == "test":
        test_x, test_y, _, test = model_and_table(kind, Random(seed + 100))
        predicted, y, evaluate = peer.fit(x, y).predict(test_x), test_y, {"table": test["table"]}
    else:
        predicted = peer.fit(x, y).predict(x) if way == "training" else cross_val_predict(peer, x, y, cv=LeaveOneOut())
        evaluate = way
    solution = answers(
        problem, "predicted.*", "confusion.*", "accuracy", "precision.*", "recall.*", "f1.*", evaluate=evaluate
    )
    steps = solution.steps
    assert [solution.choices[f"predicted.{row + 1}"] for row in range(len(y))] == [[str(c)] for c in predicted]
    assert [[steps[f"confusion.{c}.{d}"] for d in range(3)] for c in range(3)] == metrics.confusion_matrix(
        y, predicted
    ).tolist()
    assert float(steps["accuracy"]) == pytest.approx(metrics.accuracy_score(y, predicted))
    measures = metrics.precision_recall_fscore_support(y, predicted)
    for name, wanted in zip(("precision", "recall", "f1"), measures, strict=False):
        assert [float(steps[f"{name}.{c}"]) for c in range(3)] == pytest.approx(wanted)


@pytest.mark.parametrize("seed", range(12))
def test_leaving_a_row_out_is_solving_without_it(seed):
    """Ties, zeros, unknown cells and joint features, where scikit-learn is no guide."""
    problem = random_problem(Random(seed), gaussian=seed % 3 == 0, unknown=0.1, alpha=seed % 2)
    rows = rows_of(problem)
    names = [name for name in rows[0] if name != "y"]
    features = {
        name: {"values": list(dict.fromkeys(row[name] for row in rows if row[name] != "?"))}
        for name in [*names, "y"]
        if name != "x"
    }
    if seed % 4 == 1 and "f1" in names:
        features["pair"] = {"joint": ["f0", "f1"]}
    problem = {**problem, "features": features, "query": {}}
    choices = answers(problem, "predicted.*", evaluate="leave-one-out").choices
    for i, row in enumerate(rows):
        table = as_csv([[*names, "y"], *(other.values() for other in rows[:i] + rows[i + 1 :])])
        alone = nbexplain.solve(problem | {"table": table}, {name: row[name] for name in names})
        assert choices[f"predicted.{i + 1}"] == alone.prediction[:1]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("way", ["joint", "rounded"])
def test_leave_one_out_with_joint_or_rounded_normals(way, seed):
    random, labels = np.random.default_rng(seed), np.repeat(["a", "b", "c"], 12)
    points = (random.normal(size=(36, 3)) @ random.normal(size=(3, 3)) + (labels == "b")[:, None]).round(3)
    table = as_csv([["u", "v", "w", "y"], *([*point, label] for point, label in zip(points, labels, strict=True))])
    problem = {"target": "y", "table": table, "evaluate": "leave-one-out"}
    if way == "joint":
        problem["features"] = {"all": {"joint": ["u", "v", "w"]}}
    else:
        problem["conventions"] = {"round_parameters": 1}
    choices = answers(problem, "predicted.*").choices

    def score(point, others):
        if way == "joint":
            return len(others) * stats.multivariate_normal(others.mean(0), np.cov(others.T)).pdf(point)
        return len(others) * stats.norm(others.mean(0).round(1), others.std(0, ddof=1).round(1)).pdf(point).prod()

    for row, point in enumerate(points):
        scores = {label: score(point, points[(labels == label) & (np.arange(36) != row)]) for label in "abc"}
        assert choices[f"predicted.{row + 1}"] == [max(scores, key=scores.get)]


def test_a_weighted_line_is_as_many_rows():
    lines = [("a", "c", 3), ("b", "c", 1), ("a", "d", 2), ("b", "d", 4), ("b", "e", 1)]
    weighted = {"target": "y", "weight": "n", "table": as_csv([["f", "y", "n"], *lines])}
    spelled = {"target": "y", "table": as_csv([["f", "y"], *(line[:2] for line in lines for _ in range(line[2]))])}
    by_weight, by_rows = (
        dict(answers(problem, "confusion.*", "f1.c", evaluate="leave-one-out").steps) for problem in (weighted, spelled)
    )
    assert by_weight == by_rows
    assert by_weight["confusion.e.e"] == 0  # its only row is gone


def test_a_line_that_weighs_less_than_one_row_is_left_out_whole():
    """Without its own half, the first line's value is only in class d."""
    lines = [("a", "c", 0.5), ("b", "c", 3), ("a", "d", 0.25), ("b", "d", 2)]
    problem = {"target": "y", "weight": "n", "table": as_csv([["f", "y", "n"], *lines])}
    choices = answers(problem, "predicted.*", evaluate="leave-one-out").choices
    assert (choices["predicted.1"], choices["predicted.3"]) == (["d"], ["c"])


@pytest.mark.parametrize("kind", ["categorical", "gaussian", "multinomial", "bernoulli"])
def test_holding_out_several_rows_is_fitting_without_them(kind):
    x, y, peer, problem = model_and_table(kind, Random(0))
    sheet = work(open_problem(problem | {"evaluate": "leave-one-out"}).load(), QUESTION_TYPES).lone_sheet
    records = sheet.question_steps(evaluation.QUESTION_TYPE).records
    fold = np.arange(len(y)) % 4 == 1
    winners, _ = HeldOut(records, QueryRows(records.problem, records.table)).classify(np.flatnonzero(fold).tolist())
    assert [int(sheet.classes[winner]) for winner in winners] == list(peer.fit(x[~fold], y[~fold]).predict(x[fold]))


def losses(random, classes):
    return {f"do{i}": {c: random.randint(0, 9) for c in classes} for i in range(random.randint(2, 3))}


@pytest.mark.parametrize("seed", SEEDS)
def test_error_and_risk_over_every_input(seed):
    random = Random(seed)
    problem = random_problem(random, alpha=seed % 2)
    rows = rows_of(problem)
    classes, names = list(dict.fromkeys(row["y"] for row in rows)), list(problem["query"])
    loss, error, risk = losses(random, classes), 0, 0
    for values in itertools.product(*({row[name] for row in rows} for name in names)):
        naive = naive_steps(problem | {"query": dict(zip(names, values, strict=True))})
        error += naive["evidence"] - max(naive[f"score.{c}"] for c in classes)
        risk += min(sum(costs[c] * naive[f"score.{c}"] for c in classes) for costs in loss.values())
    steps = answers(problem, "error", "bayes_risk", loss=loss).steps
    assert (steps["error"], steps["bayes_risk"]) == (error, risk)


def gaussian_classes(random):
    count = random.randint(2, 3)
    priors = [Fraction(share, 10) for share in ([3, 7], [2, 5, 3])[count - 2]]
    figures = [(prior, random.randint(-30, 30) / 10, random.choice([1, 1, 0.5, 1.7, 2.5])) for prior in priors]
    classes = {
        f"c{i}": {"prior": str(p), "gaussians": {"d": {"mean": m, "sd": s}}} for i, (p, m, s) in enumerate(figures)
    }
    return {"classes": classes}, lambda x: [float(p) * NormalDist(m, s).pdf(x) for p, m, s in figures]


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_error_and_risk_through_phi_are_scipys_integrals(seed):
    random = Random(seed)
    problem, scores = gaussian_classes(random)
    loss = losses(random, problem["classes"])
    steps = answers(problem, "error", "bayes_risk", loss=loss).steps

    def integral(height):
        return sum(integrate.quad(height, low, low + 2, epsabs=1e-9)[0] for low in range(-20, 20, 2))

    costs = np.array([list(row.values()) for row in loss.values()])
    assert float(steps["error"]) == pytest.approx(integral(lambda x: sum(scores(x)) - max(scores(x))), abs=1e-6)
    assert float(steps["bayes_risk"]) == pytest.approx(integral(lambda x: min(costs @ scores(x))), abs=1e-6)


def with_unknown(random, kind):
    """A problem as a function of the text that stands for its unknown, and that unknown's range."""
    if kind == "value":
        problem, _ = gaussian_classes(random)
        loss = {"loss": losses(random, problem["classes"])} if random.random() < 0.6 else {}
        return lambda u: problem | loss | {"query": {"d": u}}, {}, np.linspace(-12, 12, 25)
    table = random_problem(random, gaussian=random.random() < 0.4, alpha=1)
    if kind == "alpha":
        return lambda u: table | {"conventions": {"alpha": u}}, {"from": 0}, np.geomspace(0.01, 300, 16)
    classes = list(dict.fromkeys(row["y"] for row in rows_of(table)))
    if kind == "cost":
        loss = losses(random, classes)
        return (
            lambda u: table | {"loss": loss | {"new": dict.fromkeys(classes, 0) | {classes[0]: u}}},
            {"from": 0},
            np.geomspace(0.01, 300, 16),
        )
    heads = [random.randint(1, 9) / 10 for _ in range(3)]

    def coins(u):
        chances = [u if kind == "likelihood" else heads[0], *heads[1:]]
        priors = [u, None] if kind == "prior" else [0.02, 0.3, None]
        stated = (
            {"likelihoods": {"T": {"h": h}}} | ({"prior": p} if p else {})
            for h, p in zip(chances, priors, strict=False)
        )
        query = {"T": {"h": u if kind == "repeats" else 3, "t": 2}}
        return {
            "classes": dict(zip("abc", stated, strict=False)),
            "features": {"T": {"values": ["h", "t"]}},
            "query": query,
        }

    return (
        (coins, {"from": 0}, np.linspace(0.1, 30, 16))
        if kind == "repeats"
        else (coins, {"from": 0, "to": 1}, np.linspace(0.01, 0.99, 16))
    )


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["value", "alpha", "cost", "prior", "likelihood", "repeats"])
@pytest.mark.parametrize("seed", range(5))
def test_the_winner_changes_at_each_boundary_and_nowhere_else(seed, kind):
    problem, span, grid = with_unknown(Random(seed), kind)
    solution = answers(problem("u"), "boundaries", "boundary.*", "posterior.*", unknowns={"u": span})
    steps = solution.steps
    cuts = [float(steps[f"boundary.{i + 1}"]) for i in range(steps["boundaries"])]

    def solved(u):
        return nbexplain.solve(problem(f"{u:.12g}"))

    def winner(u):
        solution = solved(u)
        return tuple(solution.decision or solution.prediction)

    assert cuts == sorted(cuts)
    assert all(winner(cut - 1e-7 * max(abs(cut), 1e-3)) != winner(cut + 1e-7 * max(abs(cut), 1e-3)) for cut in cuts)
    by_stretch = {}
    for u in grid + 1e-4:
        best = winner(u)
        assert by_stretch.setdefault(sum(cut < u for cut in cuts), best) == best
    for label, value in solved(grid[9]).posterior.items():
        formula = solution.posterior[label].subs(sympy.Symbol("u"), f"{grid[9]:.12g}")
        assert float(formula) == pytest.approx(float(value))
    solution.render()
