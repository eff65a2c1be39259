"""Typed classes, model-written. Each list is parted by ¦ or by a line break."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbexplain.answers.labels import ChosenLabels, read_label
from nbexplain.tables.labels import Labels


def each(listed):
    return pytest.mark.parametrize("typed", [typed.strip() for typed in re.split("[¦\n]", listed) if typed.strip()])


def read(typed, classes=("Sí", "No"), target="Jugar"):
    return read_label(typed, Labels(classes, case_sensitive=True), target)


@each(r"""
    No ¦ NO ¦ no. ¦ ¡No! ¦ "No" ¦ «No» ¦ **No** ¦ *No* ¦ _No_ ¦ `No` ¦ (No) ¦ [No] ¦ Ｎｏ ¦ No ✓ ¦ $\text{No}$ ¦ → No
    La predicción es No ¦ la prediccion es: no ¦ La clase predicha es **No**. ¦ Se predice No ¦ Se clasifica como No
    La clase más probable es "No" ¦ Elijo No ¦ Gana No ¦ Pertenece a la clase No ¦ clase No ¦ Es No ¦ Respuesta: No
    The prediction is No ¦ I predict No ¦ It's No ¦ classified as No ¦ The most likely class is No ¦ the class No
    Jugar = No ¦ Jugar: No ¦ Jugar No ¦ Play=No ¦ ŷ = No ¦ argmax P(c|x) = No ¦ La predicción es Jugar = No ¦ = No
    No, porque 0,027 > 0,014 ¦ No porque P(No|X) > P(Sí|X) ¦ No, ya que su producto es mayor que el de Sí
    No because 0.027 is greater than 0.014 ¦ No, since it has the higher score ¦ No, as 0.66 > 0.34
    No. Porque es mayor
    No (0.66) ¦ No (66 %) ¦ No(0,027 > 0,014) ¦ No (P(No|X) = 0.66) ¦ No (mayor probabilidad)
    No, 0.027 > 0.014 ¦ No: 0.027 > 0.014 ¦ No 66% ¦ No - 66% ¦ No, con probabilidad 0,66 ¦ No with probability 0.66
    0,027 > 0,014 → No ¦ P(No|X) > P(Sí|X), por lo tanto No ¦ 0.027 > 0.014, so the prediction is No ¦ Jugar = No (0.66)
""")
def test_one_class(typed):
    assert read(typed) == ChosenLabels("label", ("No",))


@each("""
    No sé ¦ no se ¦ No lo sé ¦ No idea ¦ not No ¦ not: No ¦ It is not No ¦ Sí o No ¦ Sí/No ¦ Sí, No ¦ Sí No ¦ Sí y No
    No es Sí ¦ no es No ¦ La predicción no es Sí ¦ Jugar != No ¦ Jugar ≠ No ¦ Sí = No ¦ No: Sí ¦ Sí > No ¦ Sí → No
    No? ¦ ¿No? ¦ maybe No ¦ Creo que No ¦ quizá: No ¦ No, creo ¦ No (o Sí) ¦ No (Sí) ¦ Sí (not) ¦ No (I guess)
    No, porque no sé ¦ No, pero podría ser Sí ¦ No, because it is a tie ¦ No: 0.66, Sí: 0.34 ¦ No se puede saber
    No hay empate ¦ no tie ¦ not a tie ¦ empate o No ¦ empate entre Sí ¦ empate entre Sí y Quizá ¦ empate? ¦ ambas
    No class ¦ No predicción ¦ No es la predicción ¦ 0.66 ¦ Jugar? ¦ Nope ¦ Si llueve, No ¦ No Jugar = Sí ¦ No = 0.34
    Sí: 0.34 ¦ Sí < 0.5 ¦ Sí, porque 0,014 < 0,027, entonces No
""")
def test_what_would_be_a_guess_is_not_read(typed):
    assert read(typed) == ChosenLabels("unreadable")


@each(
    "tie ¦ Tie. ¦ empate ¦ EMPATE ¦ hay empate ¦ Hay un empate ¦ It's a tie ¦ **tie** ¦ tie (0.5) ¦ empate, porque 1=1"
)
def test_a_tie(typed):
    assert read(typed) == ChosenLabels("tie")


@each("""
    empate entre A y B ¦ Hay un empate entre A y B. ¦ tie between A and B ¦ empate (A y B) ¦ Tie: A, B ¦ tie A/B
    A y B empatan ¦ A and B are tied ¦ A y B son equiprobables
""")
def test_a_tie_that_names_its_classes(typed):
    assert read(typed, "ABC") == ChosenLabels("tie", ("A", "B"))


@pytest.mark.parametrize("typed", ["", "  ", "-", "—", "−", "?", "¿?", "...", "\u200b", "N/A", " " * 2000])
def test_blank(typed):
    assert read(typed) == ChosenLabels("blank")


@pytest.mark.parametrize(
    ("classes", "typed", "label"),
    [
        *(("+-", typed, "-") for typed in ("-", "−", "–", "(−)", "clase −", "y = -", '"-"', "- (0.6)")),
        ("+−", "-", "−"),
        ("+-", "class +", "+"),
        ("?!", "?", "?"),
        *(("01", typed, "1") for typed in ("class 1", "1.0", "y = 1", "+1", "1 (0.66)", "La clase es 1.")),
        *(("01", typed, None) for typed in ("0.1", "0,1", "0, 1", "0 1", "1/0", "P(x) = 1", "-1", "0,66")),
        (("+1", "-1"), "−1", "-1"),
        (("+1", "-1"), "1", "+1"),
        ("AB", "the answer is A", "A"),
        ("AB", "pertenece a B", "B"),
        ("AB", "A B", None),
        ("XY", "X Y", None),
        (("Gana", "Empate", "Pierde"), "hay empate", "Empate"),
        (("Win", "Draw", "Lose"), "tie", None),
        (("spam", "not spam"), "It is not spam", "not spam"),
        (("spam", "no spam"), "es no spam", "no spam"),
        (("spam", "no spam"), "no es spam", None),
        (("spam", "ham"), "not spam", None),
        (("Sí", "No", "No sé"), "no se", "No sé"),
        (("Yes", "Maybe"), "The class is maybe", "Maybe"),
        (("<=50K", ">50K"), "income: <=50K", "<=50K"),
        (("<=50K", ">50K"), "50K", None),
        (("papa", "papá"), "Es Papá.", "papá"),
        (("papa", "papá"), "pápa", None),
        (("a", "A"), "class A", "A"),
        (("Sí", "No"), "si", "Sí"),
        (("Sí", "No"), "S\u200ei\u0301", "Sí"),
        (("Да", "Нет"), "class: нет.", "Нет"),
    ],
)
def test_classes_with_awkward_names(classes, typed, label):
    assert read(typed, classes) == (ChosenLabels("label", (label,)) if label else ChosenLabels("unreadable"))


BY_THE_TARGET = {
    ("Stolen", "Yes", "No"): (
        "stolen ¦ Stolen. ¦ it was stolen ¦ Yes, stolen ¦ The car is stolen ¦ Prediction: stolen ¦ stolen (0.6)",
        """not stolen ¦ NOT STOLEN ¦ isn't stolen ¦ It wasn’t stolen ¦ No, not stolen ¦ No (not stolen) ¦ **not stolen**
        the car will not be stolen ¦ I predict not stolen ¦ not stolen, because 0.07 > 0.02 ¦ not_stolen
        Stolen: No""",
        """stolen? ¦ maybe stolen ¦ probably not stolen ¦ not not stolen ¦ stolen or not stolen ¦ No, stolen ¦ not red
        Yes, not stolen ¦ Yes (not stolen) ¦ stolen (false) ¦ stolen = 0.3 ¦ never stolen ¦ not sure stolen
        stolen not""",
    ),
    ("Stolen?", "1", "0"): ("stolen", "not stolen", "Stolen?"),
    ("Robado", "Sí", "No"): (
        "robado ¦ fue robada ¦ sí, robado",
        "no robado ¦ No es robado ¦ el coche no será robado",
        "robot",
    ),
    ("Jugar", "Sí", "No"): (
        "Jugar ¦ se juega ¦ sí se juega",
        "no juega ¦ No se juega ¦ no va a jugar",
        "no sé si juega",
    ),
    ("PlayTennis", "yes", "no"): ("play tennis ¦ plays", "does not play ¦ won't play tennis", "tennis ¦ not play golf"),
    ("buys_computer", "true", "false"): ("buys a computer", "doesn't buy a computer ¦ will not buy", "no computer"),
    ("is_spam", "1", "0"): ("spam ¦ is spam", "non-spam ¦ not spam ¦ no es spam", "ham"),
    ("Loan default", "Yes", "No"): ("loan default", "no loan default", "loan ¦ no loan"),
    ("no_show", "Yes", "No"): ("", "", "show ¦ no show ¦ not no show"),
    ("class", "1", "0"): ("", "", "class ¦ not class"),
    ("Stolen", "A", "B"): ("", "", "stolen ¦ not stolen"),
}


@pytest.mark.parametrize(("target", "yes", "no"), BY_THE_TARGET)
def test_a_yes_or_a_no_that_is_said_with_the_targets_name(target, yes, no):
    wanted = {
        typed.strip(): labels
        for listed, labels in zip(BY_THE_TARGET[target, yes, no], [(yes,), (no,), ()], strict=True)
        for typed in re.split("[¦\n]", listed)
        if typed
    }
    assert {typed: read(typed, (no, yes), target).labels for typed in wanted} == wanted


def test_the_targets_name_chooses_no_action_and_none_of_three_classes():
    assert read_label("not stolen", Labels(["yes", "no"]), "Stolen", are_actions=True) == ChosenLabels("unreadable")
    assert read("not stolen", ("Yes", "No", "Maybe"), "Stolen") == ChosenLabels("unreadable")


@given(st.lists(st.sampled_from([*" ,()=:→?", "No", "Sí", " es ", " porque ", "empate", " y ", "0.5"])).map("".join))
def test_a_class_is_read_only_where_it_is_written(typed):
    assert all(label in typed for label in read(typed).labels)
