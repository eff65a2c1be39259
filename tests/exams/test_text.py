"""A lecturer's text agrees with each variant, or the exam is refused."""

import re
from fractions import Fraction

import pytest
from support import content, naive_steps

import nbexplain

ILLNESS = {
    "evidence": "1/20",
    "classes": {"ill": {"prior": "1/50000", "likelihoods": {"Rash": {"yes": 0.5}}}},
    "query": {"Rash": "yes"},
}


def variants(problem, count=3):
    return list(nbexplain.exam(problem, variants=count, seed=1).variants.values())


def refusal(problem):
    with pytest.raises(nbexplain.InputError) as raised:
        variants(problem, 4)
    return str(raised.value)


def plain(number):
    return f"{float(number):g}"


@pytest.mark.parametrize("key", ["text", "statement"])
@pytest.mark.parametrize(
    "notation",
    [
        lambda n: f"1/{n}",
        lambda n: f"1 in {n:,}",
        lambda n: f"one in {n:,}",
        lambda n: f"1 de cada {n:,}".replace(",", "."),
        lambda n: f"**1** out of every **{n:,}**".replace(",", " "),
        lambda n: rf"$\frac{{1}}{{{n}}}$",
        lambda n: rf"$P(ill) = \dfrac{{1}}{{{n:,}}}$".replace(",", r"\,"),
    ],
)
def test_a_fraction_is_rewritten_in_its_own_notation(key, notation):
    made = variants(ILLNESS | {key: f"It affects {notation(50000)}."})
    denominators = [Fraction(variant["classes"]["ill"]["prior"]).denominator for variant in made]
    assert set(denominators) != {50000}
    assert [variant[key] for variant in made] == [f"It affects {notation(n)}." for n in denominators]


@pytest.mark.parametrize(
    "notation",
    [
        plain,
        lambda p: plain(p).replace(".", ","),
        lambda p: f"{plain(100 * p)}%",
        lambda p: f"{plain(100 * p)} per cent",
        lambda p: rf"${plain(100 * p)}\,\%$",
        lambda p: f"${plain(p)}$".replace(".", "{,}"),
    ],
)
def test_decimals_and_percentages_are_rewritten(notation):
    def text(problem):
        ill, healthy = (problem["classes"][label] for label in ("ill", "healthy"))
        figures = [ill["prior"], ill["likelihoods"]["Test"]["positive"], healthy["likelihoods"]["Test"]["positive"]]
        return "{} have it. We detect {} of them, and wrongly {} of the rest.".format(
            *(notation(Fraction(str(figure))) for figure in figures)
        )

    for variant in variants(content("risk", text=text(content("risk")))):
        assert variant["text"] == text(variant) != text(content("risk"))


@pytest.mark.parametrize("typed", ["2e-5", r"$2 \times 10^{-5}$", "2·10⁻⁵"])
def test_a_power_of_ten_is_rewritten(typed):
    for variant in variants(ILLNESS | {"text": typed}):
        text = variant["text"].translate(str.maketrans("⁻⁴⁵⁶", "-456"))
        mantissa, exponent = re.search(r"([\d.]+).*(-\d)", text).groups()
        assert float(f"{mantissa}e{exponent}") == pytest.approx(Fraction(variant["classes"]["ill"]["prior"]), rel=5e-3)


def test_means_deviations_and_the_measurement_are_rewritten():
    def text(problem):
        apple, pear = (problem["classes"][label]["gaussians"]["Weight"] for label in ("apple", "pear"))
        return (
            rf"Apples weigh {apple['mean']} g, with $\sigma = {apple['sd']}$. Pears weigh {pear['mean']}g, with a "
            f"variance of {pear['variance']}. This one weighs {problem['query']['Weight']} g. You have 20 minutes."
        )

    for variant in variants(content("gaussians", text=text(content("gaussians")))):
        assert variant["text"] == text(variant)


def test_counts_and_the_number_of_rows_are_rewritten():
    problem = content("tennis", text="The table has 14 days. We played on 9 of the 14.", exam={"rows": 20})
    for variant in variants(problem):
        played = variant["table"].count(",Yes")
        assert variant["text"] == f"The table has 20 days. We played on {played} of the 20."
    for variant in variants(content("counts", text="Line A made 60 parts, and 45 were smooth.")):
        line = variant["classes"]["A"]
        assert (
            variant["text"]
            == f"Line A made {line['count']} parts, and {line['counts']['Finish']['smooth']} were smooth."
        )


@pytest.mark.parametrize(
    "form",
    [
        "Take Outlook = {Outlook} and Wind={Wind}.",
        "Take **outlook** = *{Outlook}*, `Humidity = {Humidity}`.",
        r"Take $\text{{Outlook}} = \text{{{Outlook}}}$.",
        "Classify X = ({Outlook}, {Temperature}, {Humidity}, {Wind}).",
    ],
)
def test_observed_values_are_rewritten(form):
    made = variants(content("tennis", text=form.format(**content("tennis")["query"])), 6)
    assert len({variant["query"]["Outlook"] for variant in made}) > 1
    assert [variant["text"] for variant in made] == [form.format(**variant["query"]) for variant in made]


def test_a_value_in_a_sentence_stays_in_the_query():
    made = variants(content("tenis", text="La mañana es soleada y el viento, débil."), 6)
    assert {(variant["query"]["Clima"], variant["query"]["Viento"]) for variant in made} == {("Soleado", "Débil")}
    assert len({variant["query"]["Temperatura"] for variant in made}) > 1
    assert {variant["items"][1]["query"]["Alarm"] for variant in variants(content("assignment"), 4)} == {"rings"}
    tosses = [variant["query"]["Toss"] for variant in variants(content("odds", text="It lands heads three times."), 6)]
    assert tosses == [{"heads": "3"}] * 6


def with_answer(answer):
    problem = content("tennis")
    return problem | {
        "parts": {"a": {"query": problem.pop("query")}, "b": {"open": True, "text": "Why?", "answer": answer}},
        "query": {},
    }


def test_a_result_in_a_model_answer_is_rewritten():
    for variant in variants(with_answer("The posterior of No is 0.660, or 66%.")):
        posterior = naive_steps(variant | {"query": variant["parts"]["a"]["query"]})["posterior.No"]
        decimal, percentage = map(float, re.findall(r"\d[\d.]*\d|\d", variant["parts"]["b"]["answer"]))
        assert (decimal, percentage) == (pytest.approx(posterior, abs=5e-4), pytest.approx(100 * posterior, abs=0.5))


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        (content("coins", text="Coin A has 0.5."), ["text", "prior.A, likelihood.A.Toss.heads", "{prior.A}", "fixed"]),
        (content("coins", text="Take $p = 0.5$."), ["Close the maths"]),
        (content("tennis", text="We played on 9 days."), ['"9"', "{rows.Yes}"]),
        (content("tennis", statement="We played on nine days."), ["statement", "Move it to the text key"]),
        (ILLNESS | {"text": "Half of them have a rash."}, ['"Half"', "{likelihood.ill.Rash}"]),
        (ILLNESS | {"title": "One case in 1/50000"}, ["title", "{prior.ill}"]),
        ({"items": [{"text": "Below, 1/50000 are ill."}, ILLNESS]}, ["item 1", "{1.prior.ill}"]),
        (with_answer("We predict **No**, since its score is greater."), ["[parts.b], answer", "{a.prediction}"]),
    ],
)
def test_what_is_not_certain_is_refused_with_a_remedy(problem, words):
    message = refusal(problem)
    assert [word for word in words if word not in message] == []


def test_the_remedies_work():
    text = "We played on 9 days."
    assert {one["text"] for one in variants(content("tennis", text=text, exam={"fixed": ["priors"]}))} == {text}
    assert {one["text"] for one in variants(content("tennis", text=text, exam={"verbatim": ["9 days"]}))} == {text}
    for variant in variants(content("tennis", text="Played: {rows.Yes}, rainy: {count.Yes.Outlook.Rain}.")):
        played = [row for row in variant["table"].split() if row.endswith(",Yes")]
        rainy = sum(row.startswith("Rain,") for row in played)
        assert f"Played: {len(played)}, rainy: {rainy}." in nbexplain.solve(variant).render("markdown")


@pytest.mark.parametrize("name", ["tennis", "gaussians", "coins", "spam", "laplace", "counts"])
def test_ordinary_numbers_are_left_alone(name):
    text = (
        "Question 2 (5 points). Give 3 significant digits, or 4 decimals. Use α = 1, or $\\alpha = 0.5$. There are 4 "
        "features and two classes. You have 20 minutes. Is the posterior above 50%? See section 4.2, of 9/5/2024.\n\n"
        "1. Use $e^{-x^2/(2\\sigma^2)}$.\n2. Pregunta 5: use 6 cifras. Vale 0,5 puntos."
    )
    assert {variant["text"] for variant in variants(content(name, text=text, title="Exam 2, 5 May"), 2)} == {text}


def test_the_practice_page_follows_its_variants_or_has_none():
    page = nbexplain.practice(ILLNESS | {"text": "It affects 1 in 50,000 people."}, variants=5).render()
    assert len(set(re.findall(r"It affects 1 in ([\d,]+) people", page))) > 1
    made = nbexplain.practice(content("tennis", text="We played on 9 days."), variants=5)
    assert made.variants == 1
    assert "{rows.Yes}" in made.notes[0]
