"""Skipping, second tabs and a platform's small store, on the page's own script with no browser."""

from random import Random

import pytest
from support import EXAMPLES, content

import nbexplain

pytestmark = pytest.mark.needs("node")
ROUNDED = ["0.36", "0.64", "0.6", "0.4", "0.8", "0.4", "0.22", "0.44", "0.33", "0.67"]  # tennis, up to the scores


@pytest.fixture(scope="module")
def tennis():
    return nbexplain.practice(EXAMPLES["tennis"], variants=3)


@pytest.fixture
def tab(node, tennis):
    node.load(tennis)
    return node.open()


def answer_all(tab, answers):
    assert [tab.answer(typed)["kind"] for typed in answers] == ["right"] * len(answers)


def test_a_skipped_exercise_waits_with_its_figures_and_hints_and_still_scores(tab):
    answer_all(tab, ROUNDED)
    tab.hint()
    tab.skip()
    tab.reveal()
    tab.skip()
    tab = tab.resumed()
    tab.back()
    assert tab.state().items() >= {"round": 1, "outcomes": "X", "skipped": 0}.items()
    tab.back()
    assert tab.state().items() >= {"round": 0, "hints": 1, "skipped": None}.items()
    answer_all(tab, ["0.0276"])
    assert tab.state()["score"] == pytest.approx(11 / 15)


def test_going_on_passes_over_an_exercise_that_is_finished(tab):
    tab.skip()
    for _ in range(15):
        tab.reveal()
    tab.back()
    tab.skip()
    assert tab.state().items() >= {"round": 2, "skipped": 0}.items()


def test_a_skipped_exercise_stops_scoring_once_its_answers_have_been_seen_in_a_repeat(tab):
    for _ in range(3):
        tab.skip()
    untouched = tab.reloaded()
    tab.reveal()
    for each, score in [(tab, 0), (untouched, 1 / 15)]:
        for _ in range(3):
            each.back()
        answer_all(each, ["5/14"])
        assert each.state()["score"] == pytest.approx(score)


def test_a_tab_goes_on_from_the_figures_that_another_has_had_accepted(tab):
    other = tab.reloaded()
    answer_all(other, ["5/14"])
    answer_all(tab, ROUNDED)
    assert other.merge(tab.saved()) is True
    answer_all(other, ["0.0276"])
    assert other.merge(tab.saved()) is False
    assert tab.merge(other.saved()) is True
    assert tab.state() == other.state()


def test_a_hint_that_was_taken_in_one_tab_costs_in_the_other(tab):
    other = tab.reloaded()
    for _ in range(3):
        other.hint()
    tab.merge(other.saved())
    answer_all(tab, ["5/14"])
    assert tab.state()["outcomes"] == "S"


def test_erasing_reaches_the_other_tab_and_is_not_undone_by_it(tab):
    answer_all(tab, ROUNDED[:2])
    other = tab.reloaded()
    tab.erase()
    tab.merge(other.saved())
    other.merge(tab.saved())
    assert [each.state()["score"] for each in (tab, other)] == [0, 0]


@pytest.mark.parametrize("seed", range(5))
def test_no_step_is_lost_between_two_tabs_that_share_one_store(node, tab, seed):
    """The model is the most steps that any tab has ended in each exercise. A tab may not have heard from the other."""
    random, tabs, ended = Random(seed), [tab, node.open()], {0: 0}
    stored = tab.saved()
    for _ in range(120):
        position, action = random.randrange(2), random.choice(["reveal"] * 5 + ["hint", "skip", "back", "reload"])
        if action == "reload":
            tabs[position] = node.open(stored)
        acting = tabs[position]
        if random.random() < 0.5 or action == "skip":
            acting.merge(stored)
        state = acting.state()
        is_possible = {"back": state["skipped"] is not None, "skip": True, "reload": False}
        if is_possible.get(action, len(state["outcomes"]) < 15):
            getattr(acting, action)()
        state = acting.state()
        ended[state["round"]] = max(ended.get(state["round"], 0), len(state["outcomes"]))
        acting.merge(stored)
        stored = acting.saved()
        (run,) = stored["runs"]
        scripts = {**run.get("others", {}), str(run.get("round", 0)): run}
        assert {int(round): len(script.get("outcomes", "")) for round, script in scripts.items()} == ended


def test_progress_that_the_last_release_saved_is_taken_up(node, tab):
    attempt = {"typed": "0.0", "hints": 1, "misses": 0, "ruledOut": [], "mistakes": []}
    run = {"round": 0, "outcomes": "U" * 10, "typed": ROUNDED, "attempt": attempt, "best": 0.5, "finished": 0}
    tab = node.open({"id": node.content.id, "start": 7, "at": 0, "runs": [run], "mistakes": {}})
    answer_all(tab, ["0.0276"])


def test_a_platform_with_little_room_keeps_the_results_that_later_steps_follow_from(node):
    node.load(nbexplain.practice(content("tennis", ask=["prior.*", "score.*", "posterior.No"]), variants=1))
    tab, padding = node.open(), "×1" * 150
    products = ["0,36×0,6×0,4×0,8×0,4", "0,22×0,44×0,33×0,67×0,64"]
    answer_all(tab, [typed + padding for typed in ["5/14", "9/14", *products]])
    assert len(tab.suspended()) <= 4096
    tab = tab.resumed()
    assert tab.state()["typed"][2] == "0.027648"
    answer_all(tab, ["0.6687"])
