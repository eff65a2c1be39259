"""Asking for what a problem cannot give says what is needed, in both languages."""

import pytest
from support import content

import nbexplain

TENNIS, COINS, ILLNESS, FISH = map(content, ("tennis", "unknowns", "boundaries", "error"))
NUMBERS = {"target": "y", "table": "a,b,c,y\n1.5,3,x,P\n2.5,5,x,P\n4,8,z,P\n1,2.5,x,N\n2,1,z,N\n6,7,z,N\n"}
JOINT = NUMBERS | {"features": {"ab": {"joint": ["a", "b"]}}, "query": {"a": 1, "b": 2}}
WIDE = {"target": "y", "table": "".join(",".join(row) + "\n" for row in [[*"abcdefghijklm", "y"], "0" * 14, "1" * 14])}
LONG_RUN = ILLNESS | {
    "classes": {c: {"prior": "1/2", "likelihoods": {"Test": {"positive": h}}} for c, h in [("a", "p"), ("b", 0.5)]},
    "query": {"Test": {"positive": 500}},
}


def with_prior(prior):
    return ILLNESS | {"classes": ILLNESS["classes"] | {"ill": ILLNESS["classes"]["ill"] | {"prior": prior}}}


CASES = [
    (NUMBERS | {"ask": ["error"]}, "error_one_gaussian"),
    (WIDE | {"ask": ["error"]}, "limit"),
    (content("spam", ask=["error"]), "question_multinomial"),
    (TENNIS | {"ask": ["bayes_risk"]}, "ask_needs_loss"),
    (content("meningitis", ask=["error"]), "question_needs_classes"),
    (ILLNESS | {"ask": ["error"]}, "question_needs_numbers"),
    (COINS | {"ask": ["parameters.naive"]}, "values_incomplete"),
    (NUMBERS | {"ask": ["parameters.joint"]}, "joint_table_gaussian"),
    (FISH | {"ask": ["next.Length.3"]}, "next_needs_values"),
    (TENNIS | {"query": {"Outlook": "Overcast"}, "ask": ["odds.Yes"]}, "odds_infinite"),
    (TENNIS | {"query": {"Outlook": "Overcast"}, "ask": ["log_odds.No"]}, "log_odds_of_zero"),
    (TENNIS | {"ask": ["odds.Yse"]}, "unknown"),
    (ILLNESS | {"ask": ["joint"]}, "question_needs_table"),
    (NUMBERS | {"query": {"a": 2, "c": "x"}, "ask": ["joint"]}, "question_needs_categories"),
    (TENNIS | {"ask": ["accuracy"]}, "question_needs_evaluate"),
    (TENNIS | {"evaluate": "cross"}, "unknown"),
    (FISH | {"evaluate": "training"}, "evaluate_needs_table"),
    (FISH | {"evaluate": {"table": "Length\n42\n"}, "ask": ["accuracy"]}, "evaluate_needs_class"),
    (FISH | {"evaluate": {"table": "Length,Fish\n"}}, "evaluate_no_rows"),
    (FISH | {"evaluate": {"table": "Length,Fish\n42,trout\n"}, "ask": ["precision.salmon"]}, "precision_undefined"),
    (NUMBERS | {"table": "a,y\n1.5,P\n2,P\n3,N\n4,N\n", "evaluate": "leave-one-out"}, "without_row"),
    (TENNIS | {"ask": ["boundaries"]}, "boundary_needs_unknown"),
    (COINS | {"ask": ["boundary.1"]}, "boundary_one_unknown"),
    (ILLNESS | {"ask": ["boundary.2"]}, "no_such_boundary"),
    (ILLNESS | {"ask": ["prediction"]}, "ask_depends"),
    (LONG_RUN | {"ask": ["boundaries"]}, "boundary_unsolvable"),
    (ILLNESS | {"unknowns": {"p": {}}}, "unknown_probability"),
    (ILLNESS | {"unknowns": {"p": {"from": 1, "to": 0}}}, "unknown_range"),
    (ILLNESS | {"unknowns": {"p": {}, "P": {}}}, "unknown_taken"),
    (ILLNESS | {"unknowns": {"a b": {}}}, "unknown_name"),
    (with_prior("q"), "formula_unreadable"),
    (with_prior("p*9^9^9"), "formula_unreadable"),
    (with_prior("1/2p"), "formula_ambiguous"),
    (TENNIS | {"unknowns": {"a": {}}, "conventions": {"alpha": "a"}}, "unknown_negative"),
    (FISH | {"unknowns": {"m": {}}, "classes": {"t": {"gaussians": {"L": {"mean": "m", "sd": 1}}}}}, "unknown_here"),
    (JOINT, "singular_covariance"),
    (JOINT | {"features": {"ab": {"joint": ["a", "c"]}}}, "joint_kinds"),
    (JOINT | {"features": {"ab": {"joint": ["a", "y"]}}}, "joint_twice"),
    (JOINT | {"features": {"ab": {"joint": ["a"]}}}, "joint_size"),
    (FISH | {"features": {"ab": {"joint": ["a", "b"]}}}, "joint_without_table"),
]


@pytest.mark.parametrize(("problem", "key"), CASES, ids=[key for _, key in CASES])
def test_what_is_needed_is_said(problem, key):
    with pytest.raises(nbexplain.InputError) as caught:
        nbexplain.solve(problem)
    assert caught.value.key == key
    assert caught.value.told("es") != caught.value.told("en")


def test_the_estimator_refuses_a_joint_feature():
    with pytest.raises(nbexplain.InputError, match="joint"):
        nbexplain.NaiveBayes(features={"ab": {"joint": ["x0", "x1"]}}).fit([[1, 2], [3, 4]], ["a", "b"])
