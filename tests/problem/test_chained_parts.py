"""Long chains of parts, each of which starts from the posteriors of the one before."""

import json
from math import exp, prod

import pytest
import sympy
from sympy import Rational

import nbexplain
from nbexplain.base import limits
from nbexplain.exact import expansion

SHARE = {"from": 0, "to": 1}
POINT = {"p": Rational(2, 7), "q": Rational(3, 13)}
# By class: its prior, and the probability of "y".
MODELS = {
    "numbers": {"a": ("3/10", "9/10"), "b": ("7/10", "1/5")},
    "unknown prior": {"a": ("p", "9/10"), "b": ("1 - p", "1/5")},
    "unknown likelihood": {"a": ("3/10", "q"), "b": ("7/10", "1/5")},
    "two unknowns": {"a": ("p", "q"), "b": ("1 - p", "1/5")},
    "three classes": {"a": ("p/2", "9/10"), "b": ("1/3", "1/5"), "c": ("2/3 - p/2", "3/7")},
}
NORMALS = {"a": (1, 2), "b": (2, 3), "c": (0, 1.5)}


def chain(classes, observations, **keys):
    parts = {
        f"p{at}": {"query": {"X": seen}} | ({"after": f"p{at - 1}"} if at else {})
        for at, seen in enumerate(observations)
    }
    return {"unknowns": {"p": SHARE, "q": SHARE}, "classes": classes, "parts": parts} | keys


def tosses(count):
    return ["yyn"[at % 3] for at in range(count)]


def discrete(name, count, **keys):
    classes = {
        label: {"prior": prior, "likelihoods": {"X": {"y": yes, "n": str(1 - sympy.sympify(yes))}}}
        for label, (prior, yes) in MODELS[name].items()
    }
    return chain(classes, tosses(count), **keys)


def joint_probabilities(name, count):
    """Of each class and all the tosses, at POINT."""
    at_point = {
        label: [sympy.sympify(figure).subs(POINT) for figure in figures] for label, figures in MODELS[name].items()
    }
    return {
        label: prior * prod(yes if toss == "y" else 1 - yes for toss in tosses(count))
        for label, (prior, yes) in at_point.items()
    }


@pytest.mark.slow
@pytest.mark.parametrize("name", MODELS)
def test_every_step_equals_bayes_rule_on_all_the_evidence(name):
    steps = nbexplain.solve(discrete(name, limits.PARTS)).steps
    for count in (2, 3, 9, limits.PARTS):
        joint = joint_probabilities(name, count)
        now, before = sum(joint.values()), sum(joint_probabilities(name, count - 1).values())
        assert steps[f"p{count - 1}.evidence"].subs(POINT) == now / before
        for label, probability in joint.items():
            assert steps[f"p{count - 1}.score.{label}"].subs(POINT) == probability / before
            assert steps[f"p{count - 1}.posterior.{label}"].subs(POINT) == probability / now


@pytest.mark.slow
@pytest.mark.parametrize("name", ["numbers", "unknown prior", "two unknowns"])
def test_twice_the_parts_make_about_twice_the_output(name):
    short, long = (nbexplain.solve(discrete(name, count)) for count in (12, 24))
    for format in ("text", "json", "html", "beamer"):
        assert len(long.render(format)) < 3 * len(short.render(format))


@pytest.mark.slow
@pytest.mark.parametrize(("first_prior", "last"), [("1/5", 1.4), ("p/2", 1.4), ("1/5", "q")])
def test_a_chain_of_densities(first_prior, last):
    priors = {"a": first_prior, "b": "1/3", "c": str(Rational(2, 3) - sympy.sympify(first_prior))}
    classes = {
        label: {"prior": priors[label], "gaussians": {"X": {"mean": mean, "sd": sd}}}
        for label, (mean, sd) in NORMALS.items()
    }
    observations = [*(at % 5 / 2 for at in range(limits.PARTS - 1)), last]
    values = [float(sympy.sympify(x).subs(POINT)) for x in observations]
    joint = {
        label: float(sympy.sympify(priors[label]).subs(POINT))
        * prod(exp(-((x - mean) ** 2) / (2 * sd**2)) / sd for x in values)
        for label, (mean, sd) in NORMALS.items()
    }
    solution = nbexplain.solve(chain(classes, observations))
    posterior = solution.steps[f"p{limits.PARTS - 1}.posterior.c"]
    assert float(posterior.subs(POINT)) == pytest.approx(joint["c"] / sum(joint.values()), rel=1e-9)
    assert len(solution.render()) < 5000 * limits.PARTS


def test_the_last_formula_is_marked():
    solution = nbexplain.solve(discrete("unknown prior", limits.PARTS))
    step = f"p{limits.PARTS - 1}.posterior.b"
    for heads, verdict in [(27, "correct"), (26, "wrong")]:
        typed = f"(1-p) (1/5)^27 (4/5)^13 / ((1-p) (1/5)^27 (4/5)^13 + p (9/10)^{heads} (1/10)^13)"
        assert json.loads(solution.check({step: typed}).render("json"))["answers"][step]["verdict"] == verdict


def test_a_boundary_is_found_with_equal_work_in_every_part(monkeypatch):
    multiplications = []
    multiply = expansion.times
    monkeypatch.setattr(expansion, "times", lambda *factors: multiplications.append(1) or multiply(*factors))
    steps = nbexplain.solve(discrete("unknown prior", limits.PARTS, ask=["boundary.*"])).steps
    ratio = Rational(9, 2) ** 27 * Rational(1, 8) ** 13  # of the likelihoods of 27 y and 13 n
    assert steps[f"p{limits.PARTS - 1}.boundary.1"] == 1 / (1 + ratio)
    assert len(multiplications) < 50 * limits.PARTS


@pytest.mark.slow
def test_a_class_that_every_observation_favours_wins_in_every_part():
    classes = {"a": {"prior": 0.3, "likelihoods": {"X": {"y": "p/2"}}}, "b": {"likelihoods": {"X": {"y": "(1 + q)/2"}}}}
    solution = json.loads(nbexplain.solve(chain(classes, "y" * limits.PARTS)).render("json"))
    assert list(solution["choices"].values()) == [["b"]] * limits.PARTS
