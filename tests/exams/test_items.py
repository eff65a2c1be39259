"""The list of items that every exporter prints."""

from fractions import Fraction

from support import content, naive_steps
from sympy import Rational

from nbexplain.api.opening import open_problem
from nbexplain.exact.interval import Interval
from nbexplain.exams.items import list_items
from nbexplain.marking.marker import Marker
from nbexplain.marking.scheme import read_scheme
from nbexplain.questions import QUESTION_TYPES
from nbexplain.solver.workbook import work


def items_of(problem, **options):
    workbook = work(open_problem(problem).load(), QUESTION_TYPES)
    return {item.name: item for item in list_items(Marker(workbook, read_scheme(workbook)), **options).items}


def test_an_item_has_its_number_points_key_and_mistakes():
    problem = content("tennis", marking={"steps": ["prior.No", "score.No", "prediction"], "points": {"score.No": 2}})
    items, key = items_of(problem), naive_steps(problem)
    assert [(item.number, item.points) for item in items.values()] == [("1", 1), ("2", 2), ("3", 1)]
    score = items["score.No"].values
    assert abs(Fraction(score.key.in_full.value) - key["score.No"]) < Fraction(1, 10**50)
    values = {mistake.name: mistaken.value for mistaken in score.mistaken for mistake in mistaken.mistakes}
    assert values["no-prior"].meets(Interval.around(Rational(key["likelihood.No"])))
    assert items["prediction"].values is None


def test_a_mistake_that_the_course_accepts_gives_a_right_value():
    values = items_of(content("tennis", marking={"steps": ["score.No"], "accept": ["no-prior"]}))["score.No"].values
    assert [right.in_full.value for right in values.right[1:]] == [Rational(3 * 2 * 4 * 2, 5**4)]
    assert "no-prior" not in [mistake.name for mistaken in values.mistaken for mistake in mistaken.mistakes]


def mistakes_of(item):
    return {mistake.name for mistake in item.workings.mistaken}


def test_workings_have_no_mistake_that_is_made_only_in_earlier_items():
    alone = items_of(content("tennis", ask=["posterior.No"]), thorough=True)["posterior.No"]
    after_scores = items_of(content("tennis", ask=["score.*", "posterior.No"]), thorough=True)["posterior.No"]
    assert {"no-prior", "score-as-posterior"} <= mistakes_of(alone)
    assert {"no-prior", "score-as-posterior"} & mistakes_of(after_scores) == {"score-as-posterior"}


def test_a_mistake_keeps_only_its_changes_in_steps_that_an_earlier_part_has_not_asked():
    parts = {"a": {"ask": ["likelihood.No.Outlook"]}, "b": {"ask": ["score.No"]}}
    workings = items_of(content("tennis", parts=parts), thorough=True)["b.score.No"].workings
    sites = [
        site for mistake in workings.mistaken if mistake.name == "all-rows-denominator" for site in mistake.changes
    ]
    assert {site.subject[1] for site in sites if site.role == "likelihood"} == {"Temperature", "Humidity", "Wind"}


def test_only_a_thorough_list_has_workings():
    assert items_of(content("tennis", ask=["score.No"]))["score.No"].workings is None
