"""How many figures two variants share, and how the search grows with a chain of updates."""

from itertools import combinations

import pytest
from support import content, naive_steps

import nbexplain
from nbexplain.exact import interval

ASKED = [f"{role}.{label}" for role in ("prior", "score", "posterior") for label in ("Yes", "No")]
ASKED += ["likelihood.Yes.Outlook", "likelihood.No.Outlook"]


def most_shared(papers):
    """Each paper is a list of variants of the exam starter."""
    keys = [[naive_steps(problem) for problem in paper] for paper in papers]
    figures = [[key[name] for key in paper for name in ASKED] for paper in keys]
    return max(sum(a == b for a, b in zip(first, other, strict=True)) for first, other in combinations(figures, 2))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("count", [4, 10])
def test_no_two_of_a_few_variants_share_over_a_third(count, seed):
    exam = nbexplain.exam(content("exam"), variants=count, seed=seed)
    assert most_shared([variant] for variant in exam.variants.values()) <= len(ASKED) / 3
    assert not exam.notes


@pytest.mark.slow
def test_many_variants_share_no_more_than_half():
    exam = nbexplain.exam(content("exam"), variants=30)
    assert most_shared([variant] for variant in exam.variants.values()) <= len(ASKED) / 2


@pytest.mark.slow
def test_varied_problems_make_up_for_a_fixed_one():
    items = [content("exam", exam={"fixed": ["table", "query"]}), *[content("exam")] * 3]
    papers = [variant["items"] for variant in nbexplain.exam({"items": items}, variants=5).variants.values()]
    assert most_shared(papers) <= 4 * len(ASKED) / 3
    assert all(most_shared([paper[position]] for paper in papers) <= len(ASKED) / 3 for position in (1, 2, 3))


@pytest.mark.slow
def test_figures_that_cannot_vary_get_a_note():
    exam = nbexplain.exam(content("exam", exam={"fixed": ["table"]}), variants=5)
    shared = most_shared([variant] for variant in exam.variants.values())
    assert shared == 4  # the priors, and the likelihoods of one of three outlooks
    assert any(f"{shared} of their 8 figures" in note and "every variant: 2" in note for note in exam.notes)


@pytest.mark.slow
def test_the_work_on_a_chain_of_updates_grows_with_its_length(monkeypatch):
    evaluate, calls = interval._IntervalEvaluator.of, []
    monkeypatch.setattr(interval._IntervalEvaluator, "of", lambda *arguments: calls.append(1) or evaluate(*arguments))

    def evaluations(length):
        observed = list(content("tennis")["query"].items())
        parts = {f"p{n}": {"query": dict([observed[n % 4]]), "after": f"p{n - 1}"} for n in range(length)}
        del parts["p0"]["after"]
        calls.clear()
        nbexplain.exam(content("tennis", query={}, parts=parts), variants=6)
        return len(calls)

    assert evaluations(16) < 8 * evaluations(4)
