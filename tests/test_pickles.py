"""Pickles hold plain data, and those of earlier releases open whole.

tests/stored has the pickles of 708bde8 (NAME-1.pickle), of 9095f1f (pickles-2) and of the plain format (pickles-3).
The last two hold the same objects. None of them is ever written again.
"""

import copy
import io
import json
import pickle
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from statistics import NormalDist

import joblib
import pandas as pd
import pytest
import sympy
from sklearn.base import clone
from support import EXAMPLES, content, naive_steps

import nbexplain

STORED = Path(__file__).parent / "stored"
OLD_SAMPLES = sorted([*STORED.glob("*-1.pickle"), *STORED.glob("pickles-2/*.pickle")])
TENNIS = naive_steps(content("tennis"))
WEATHER = pd.DataFrame({"sky": ["sun", "sun", "rain", "sun", "rain", "rain"], "heat": [20.5, 25, 18, 11, 9.5, 14]})
WENT = [1, 1, 1, 0, 0, 0]


class ModelWithNickname(nbexplain.NaiveBayes):
    nickname = None


@pytest.fixture(params=["pickles-2", "pickles-3"])
def sample(request):
    return lambda name: pickle.loads((STORED / request.param / f"{name}.pickle").read_bytes())


def first_release_sample(name):
    return pickle.loads((STORED / f"{name}-1.pickle").read_bytes())


def reloaded(value):
    return pickle.loads(pickle.dumps(value))


def globals_named(value):
    names = set()

    class Recorder(pickle.Unpickler):
        def find_class(self, module, name):
            names.add(f"{module}.{name}")
            return super().find_class(module, name)

    Recorder(io.BytesIO(pickle.dumps(value))).load()
    return names


def edited(value, edit):
    """The value, loaded from a pickle whose plain data has been changed by `edit`."""
    make, arguments, state = value.__reduce_ex__(pickle.DEFAULT_PROTOCOL)[:3]
    edit(state)
    twin = make(*arguments)
    twin.__setstate__(state)
    return twin


def run_python(code, *arguments):
    result = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def chance_of_going(*, alpha):
    """For WEATHER, with sun and a heat of 17."""
    go = (2 + alpha) * NormalDist.from_samples([20.5, 25, 18]).pdf(17)
    stay = (1 + alpha) * NormalDist.from_samples([11, 9.5, 14]).pdf(17)
    return go / (go + stay)


def first_release_chance_of_going():
    """For that release's model, with sun, a heat of 17 and "go out out", from its six rows and with α = 1."""
    go = 4 / 6 * NormalDist.from_samples([20.5, 25, 18]).pdf(17) * 4 / 10 * (3 / 10) ** 2
    stay = 1 / 6 * NormalDist.from_samples([11, 9.5, 14]).pdf(17) * 1 / 10 * (2 / 10) ** 2
    return go / (go + stay)


@pytest.mark.parametrize(
    ("name", "label", "posterior"),
    [("solution", "No", 243 / 368), ("explanation", "go", first_release_chance_of_going())],
)
def test_a_solution_of_the_first_release(name, label, posterior):
    solution = first_release_sample(name)
    assert (solution.outcome, solution.prediction) == ("winner", [label])
    assert float(solution.posterior[label]) == pytest.approx(posterior)
    assert f"{posterior:.4f}" in solution.render("text", decimal_sign=".")
    assert solution.check({f"posterior.{label}": f"{posterior:.4f}", "prediction": label}).points == 2
    assert reloaded(solution).render("html") == solution.render("html")


def test_marks_of_the_first_release():
    marks = first_release_sample("marks")
    assert (marks.points, marks.out_of) == (2, 4)
    assert [answer.verdict for answer in marks.answers.values()] == ["wrong", "carried", "unreadable", "correct"]
    assert marks["likelihood.Sí.Clima"].mistakes == ["all-rows-denominator"]
    assert "no sé" in marks.render("html")


def test_a_model_of_the_first_release_predicts_explains_and_goes_on_learning(tmp_path):
    model, rows = first_release_sample("model"), pd.DataFrame([{"sky": "sun", "heat": 17, "note": "go out out"}])
    assert model.predict_proba(rows)[0, 0] == pytest.approx(first_release_chance_of_going())
    assert "heat holds numbers" in model.explain(rows.iloc[0]).notes[0]
    model.partial_fit(rows, ["stay"]).save(tmp_path / "model.json")
    assert nbexplain.NaiveBayes.load(tmp_path / "model.json").explain({}).prior["stay"] == Fraction(4, 7)


@pytest.mark.parametrize(
    ("name", "starter"),
    [
        ("solution", "tennis"),
        ("parts", "parts"),
        ("assignment", "assignment"),
        ("unknowns", "unknowns"),
        ("boundary", "boundaries"),
        ("joint", "dependence"),
        ("evaluation", "evaluation"),
        ("text", "multinomial"),
    ],
)
def test_a_stored_solution_reads_as_its_problem_solved_anew(sample, name, starter):
    assert sample(name).render("html") == nbexplain.solve(content(starter)).render("html")


def test_stored_solutions_have_the_values_worked_by_hand(sample):
    assert {name: sample("solution").steps[name] for name in ("score.Yes", "evidence")}.items() <= TENNIS.items()
    assert sample("posterior")["no"] == TENNIS["posterior.No"]
    assert sample("assignment").parts["1"].posterior["smoke"] == Fraction(2 * 95, 2 * 95 + 98 * 3)
    assert sample("unknowns").steps["posterior.fake"].subs({"n": 5, "k": 3}) == Fraction(8, 12)
    assert sympy.Rational(1, 7) in sample("boundary").steps.values()  # 0.9p = 0.15(1 − p)
    assert sample("joint").parts["d"].posterior["wet"] == Fraction(4, 6)
    assert sample("text").score["China"] == Fraction(3, 4) * Fraction(3, 7) ** 3 * Fraction(1, 14) ** 2
    assert sample("sklearn").posterior["spam"] == Fraction(4, 49) / (Fraction(4, 49) + Fraction(1, 36))
    assert "today" in sample("sklearn").notes[0]


def test_a_stored_part_still_updates_the_part_before_it(sample):
    on_time, late = 392 * Fraction(5 + 1, 7 + 2), 675 * Fraction(1 + 1, 5 + 2)
    for part in (sample("part"), sample("parts").parts["d"], reloaded(sample("part"))):
        assert part.prior["late"] == Fraction(675, 1067)
        assert part.posterior["late"] == late / (on_time + late)
    assert reloaded(sample("part").check({"prior.late": "675/1067"})).points == 1


def test_a_stored_solution_needs_neither_its_data_file_nor_its_dataframe(sample):
    assert sample("data-file").posterior["No"] == Fraction(3, 5)
    assert "Overcast" in sample("data-file").render()
    assert float(sample("frame").posterior["1"]) == pytest.approx(chance_of_going(alpha=0))
    assert sample("frame").steps["accuracy"] == 1


def test_stored_marks(sample):
    marks = sample("marks")
    verdicts = ["correct", "wrong", "carried", "close", "correct", "unreadable", "wrong", "correct"]
    assert [answer.verdict for answer in marks.answers.values()] == verdicts
    assert (marks.points, marks.out_of) == (Fraction(9, 2), 8)
    assert marks["likelihood.Yes.Outlook"].mistakes == ["all-rows-denominator"]
    assert json.loads(marks.render("json"))["points"] == 4.5


def test_stored_models(sample):
    model, row = sample("model"), pd.DataFrame([{"sky": "sun", "heat": 17}])
    assert (model.classes_.tolist(), model.feature_names_in_.tolist()) == ([0, 1], ["sky", "heat"])
    assert model.predict_proba(row)[0, 1] == pytest.approx(chance_of_going(alpha=1))
    assert model.partial_fit(row, [0]).explain({}).prior[0] == Fraction(4, 7)
    assert sample("unfitted").fit(WEATHER, WENT).predict_proba(row)[0, 1] == pytest.approx(chance_of_going(alpha=0.5))
    assert sample("explanation").prediction == [1]
    assert "a priori" in sample("explanation").render()


def test_a_stored_comparison(sample):
    report = sample("comparison").render()
    assert "0.6667" in report  # the textbook's 2/3
    assert "0.5745" in report  # scikit-learn's 3/7 · 3/5 over that plus 4/7 · 2/6


def test_a_stored_exam_writes_the_variants_that_its_release_wrote(sample, tmp_path):
    exam, written = sample("exam"), STORED / "whole-exam-2"
    exam.save(tmp_path, pdf=False)
    for name in ("variants/V01.toml", "variants/V02.toml", "responses.csv"):
        assert (tmp_path / name).read_bytes() == (written / name).read_bytes()
    assert exam.fingerprint in (written / "paper.tex").read_text(encoding="utf-8")
    assert "3 May" in (tmp_path / "paper.tex").read_text(encoding="utf-8")
    score = naive_steps(exam.variants["V02"])["score.Yes"]
    assert rf"\frac{{{score.numerator}}}{{{score.denominator}}}" in (tmp_path / "key.tex").read_text(encoding="utf-8")


def test_a_stored_practice_page(sample):
    practice = sample("practice")
    assert practice.variants == 2
    assert "prior.p" in practice.render()


def test_a_stored_error(sample):
    error = sample("error")
    assert type(error) is nbexplain.InputError
    assert str(error).startswith('problem, [query]: there is no feature "Outlok". Did you mean "Outlook"?')
    assert '"Outlook"' in error.told("es") != str(error)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["marks-1", "pickles-2/parts", "pickles-2/model", "pickles-2/exam", "pickles-2/error"])
def test_an_old_pickle_opens_in_a_fresh_process(name):
    code = "import pickle, sys; print(type(pickle.load(open(sys.argv[1], 'rb'))).__module__)"
    assert run_python(code, STORED / f"{name}.pickle") == "nbexplain\n"


@pytest.mark.slow
def test_an_old_pickle_opens_whatever_the_modules_that_it_names_hold_today():
    code = """
import joblib, sys, nbexplain.api.plain_data, nbexplain.api.solution
del nbexplain.problem.problem.Model
nbexplain.problem.counts.DataRow = None
print(joblib.load(sys.argv[1]).posterior["No"])
"""
    assert run_python(code, STORED / "pickles-2/solution.pickle") == f"{TENNIS['posterior.No']}\n"


def test_old_modules_are_no_api():
    first_release_sample("solution")
    with pytest.raises(ImportError):
        from nbexplain.solution import solve  # noqa: F401
    with pytest.raises(ImportError):
        from nbexplain.problem.problem import Wording  # noqa: F401
    from nbexplain.problem.problem import Problem

    assert not issubclass(Problem, dict)


@pytest.mark.parametrize("path", OLD_SAMPLES, ids=lambda path: path.stem)
def test_a_new_pickle_names_only_its_public_class_and_the_standard_library(path):
    value = pickle.loads(path.read_bytes())
    assert globals_named(value) - {"fractions.Fraction", "decimal.Decimal"} == {f"nbexplain.{type(value).__name__}"}


@pytest.mark.slow
@pytest.mark.parametrize("starter", EXAMPLES)
def test_every_starter_and_its_steps_survive_a_pickle(starter):
    solution = nbexplain.solve(EXAMPLES[starter])
    assert reloaded(solution).render("html") == solution.render("html")
    assert dict(reloaded(solution.steps)) == dict(solution.steps)


def test_marks_keep_what_they_were_given_where_the_marker_now_differs():
    def as_an_older_marker_had_it(state):
        state["marks"]["prior.Yes"] |= {"verdict": "close", "cause": "retired", "points": Fraction(1, 2)}
        state["marks"]["prior.No"] |= {"mistakes": ["retired-mistake"]}

    marks = nbexplain.solve(content("tennis")).check({"prior.Yes": "9/14", "prior.No": "0.123"})
    for kept in (edited(marks, as_an_older_marker_had_it), reloaded(edited(marks, as_an_older_marker_had_it))):
        answers = json.loads(kept.render("json"))["answers"]
        assert (kept.points, kept["prior.Yes"].verdict, answers["prior.Yes"]["verdict"]) == (
            Fraction(1, 2),
            "close",
            "close",
        )
        assert kept["prior.No"].mistakes == answers["prior.No"]["mistakes"] == ["retired-mistake"]
        assert "0.5/1" in kept.render()


def test_a_note_or_an_error_whose_phrase_has_gone_does_no_harm(sample):
    def retire_note(state):
        state["counts"]["notes"][0]["key"] = "retired"

    assert len(sample("model").explain({"sky": "sun", "heat": 17}).notes) == 1
    assert edited(sample("model"), retire_note).explain({"sky": "sun", "heat": 17}).notes == []
    error = edited(sample("error"), lambda state: state["cause"].update(key="error.retired"))
    assert error.told("es") == str(sample("error"))


def test_a_pickle_of_a_later_format_is_refused():
    with pytest.raises(nbexplain.InputError, match="Upgrade nbexplain"):
        edited(nbexplain.NaiveBayes(), lambda state: state.update(nbexplain_format=99))


def test_a_pickle_outlives_its_templates(tmp_path):
    (tmp_path / "mine/languages").mkdir(parents=True)
    (tmp_path / "mine/languages/pt.toml").write_text('words.about = "cerca de"\nverdict.correct = "certo"\n')
    solution = nbexplain.solve(content("tennis"), language="pt", templates=tmp_path / "mine")
    assert "certo" in reloaded(solution).check({"prior.Yes": "cerca de 0.643"}).render()
    pickled = pickle.dumps(solution)
    shutil.rmtree(tmp_path / "mine")
    with pytest.warns(UserWarning, match="no longer there"):
        assert "correct" in pickle.loads(pickled).check({"prior.Yes": "cerca de 0.643"}).render()


def test_a_pickle_leaves_out_a_large_table_that_no_question_reads():
    days = pd.concat([WEATHER.assign(go=WENT)] * 2000)
    assert len(pickle.dumps(nbexplain.solve(days, {"sky": "sun"}, target="go"))) < 5000


def test_a_model_is_copied_cloned_and_dumped_with_its_class_and_attributes(tmp_path):
    model = ModelWithNickname(alpha=Fraction(1, 2)).fit(WEATHER, WENT)
    model.nickname = "mine"
    joblib.dump(model, tmp_path / "model.joblib")
    for twin in (copy.copy(model), copy.deepcopy(model), joblib.load(tmp_path / "model.joblib")):
        assert (type(twin), twin.nickname, type(twin.alpha)) == (ModelWithNickname, "mine", Fraction)
        assert (twin.predict_proba(WEATHER) == model.predict_proba(WEATHER)).all()
    assert clone(model).get_params() == model.get_params()


def test_the_error_of_an_unfitted_model_can_cross_between_processes():
    with pytest.raises(nbexplain.InputError) as caught:
        nbexplain.NaiveBayes().predict(WEATHER)
    assert reloaded(caught.value).key == "model_unfitted"


@pytest.mark.slow
def test_solutions_come_back_from_other_processes():
    jobs = (joblib.delayed(nbexplain.solve)(EXAMPLES[name]) for name in ("tennis", "parts"))
    tennis, parts = joblib.Parallel(n_jobs=2)(jobs)
    assert (tennis.posterior["No"], parts.parts["d"].prior["late"]) == (TENNIS["posterior.No"], Fraction(675, 1067))
