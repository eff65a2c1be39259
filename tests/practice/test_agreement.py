"""The same typed answers go through the page's script and through `check`, which must not disagree."""

import json
import subprocess
from collections import Counter
from pathlib import Path
from random import Random

import mpmath
import msgspec
import pytest
from support import EXAMPLES, TENIS, content

import nbexplain
from nbexplain.answers.formulas import names_of
from nbexplain.exact.decimals import of_interval, significant
from nbexplain.exact.expr import Step, Unknown
from nbexplain.exact.interval import enclose
from nbexplain.marking.matching import read_answer
from nbexplain.report.feedback.writer import FeedbackWriter
from nbexplain.report.practice.expected import expected
from nbexplain.report.practice.page import answer_words
from nbexplain.typeset.layout import lay_out
from nbexplain.typeset.maths import Digits, row
from nbexplain.typeset.writers.plain import PlainWriter

pytestmark = pytest.mark.needs("node")
CASES = Path(__file__).parents[1] / "cases"


def in_node(queries):
    sent = msgspec.json.encode({"words": answer_words(), "queries": queries})
    done = subprocess.run(["node", Path(__file__).with_name("through_node.js")], input=sent, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


class Both:
    """Answers to the steps of several problems, each marked alone by `check` and by the page."""

    def __init__(self):
        self.queries, self.marks = [], []

    def add(self, problem, answers_to):
        """`answers_to` takes the marker, and gives the typed answers by step."""
        page = nbexplain.practice(problem, variants=1)._page
        marker = page._markers[0]
        for name, answers in answers_to(marker).items():
            name = marker.askable(name).name
            expects = expected(FeedbackWriter(page.report, marker), name, page.markup)
            if msgspec.to_builtins(expects, enc_hook=str)["type"] in ("number", "formula"):
                self.queries.append({"expects": expects, "answers": answers})
                self.marks += [marker.mark({name: typed})[name] for typed in answers]
        return self

    def pairs(self):
        verdicts = [verdict for found in in_node(self.queries) for verdict in found]
        return list(zip(self.marks, verdicts, strict=True))


def disagreements(pairs):
    return [
        (mark.name, mark.typed, mark.verdict, page["kind"])
        for mark, page in pairs
        if page["kind"] != "unread" and (page["kind"] == "right") != (mark.verdict == "correct")
    ]


def answers_of_cases(folder):
    both = Both()
    for path in sorted(folder.glob("*.json")):
        typed = {}
        for sheet in json.loads(path.read_text(encoding="utf-8")).get("sheets", {}).values():
            for name, (answer, *_) in sheet.items():
                typed[name] = sorted({*typed.get(name, ()), answer})
        if typed:
            both.add(path.with_suffix(".toml"), lambda _, typed=typed: typed)
    return both.pairs()


def test_every_answer_of_the_published_cases():
    pairs = answers_of_cases(CASES)
    assert disagreements(pairs) == []
    kinds = Counter(page["kind"] for _, page in pairs)
    assert kinds["right"] > 200
    assert kinds["wrong"] > 50
    unread = [mark.typed for mark, page in pairs if page["kind"] == "unread" and mark.verdict == "correct"]
    assert len(unread) < 10, unread
    for mark, page in pairs:  # it may name fewer mistakes than `check` does, and no others
        if mark.verdict == "wrong" and page.get("mistakes"):
            assert set(page["mistakes"]) & set(mark.mistakes), mark.typed


def spelled(value, random):
    """Rounded or cut, or just missed, in one of the ways in which people write a figure."""
    units, exponent, _ = found = value(random.choice([1, 2, 2, 3, 3, 4, 6, 17]))
    found = found._replace(units=units + random.choice([0, 0, 0, -1, 1]))
    ways = [f"{found.mantissa()}{sign}{found.magnitude}" for sign in ("e", " × 10^")]
    if abs(found.magnitude) < 12:
        percentage = found._replace(exponent=exponent + 2).plain()
        ways += [found.plain(), found.plain(), found.plain().replace(".", ","), f"{percentage} %", percentage]
    return random.choice(ways)


def worked(step, random):
    """Its arithmetic, on figures that are rounded, and now and then on one that comes from nowhere."""

    def figure(leaf):
        if isinstance(leaf, Step) and leaf.inputs and len(leaf.sources) < 30 and random.random() < 0.6:
            return lay_out(leaf.formula, figure)
        found = significant(leaf, random.choice([2, 2, 3, 5])).trimmed()
        found = found._replace(units=found.units + 2 * (random.random() < 0.05))
        return Digits(f"({found})" if found.units < 0 else str(found))

    return PlainWriter().inline(lay_out(step.formula, figure))


def students_answers(marker, random, each=10):
    answers = {}
    for name in random.sample(list(marker.scheme.numbers), min(6, len(marker.scheme.numbers))):
        askable = marker.askable(name)
        if (step := askable.step) and not step.symbolic:
            mistaken = [value for _, value in marker.judges[askable.part].alternatives.mistaken(step)]
            values = [enclose(step)] * 3 + random.sample(mistaken, min(2, len(mistaken)))

            def figure(values=values):
                return spelled(lambda digits: of_interval(random.choice(values), digits), random)

            answers[name] = ["0", "1", "0.00", "1.00"]
            for _ in range(each):
                answers[name] += [figure(), figure(), worked(step, random), f"{worked(step, random)} = {figure()}"]
    return answers


PROBLEMS = [
    *(EXAMPLES[name] for name in ("tenis", "humedad", "multinomial", "risk")),
    *(CASES / f"{name}.toml" for name in ("edge-far-tail", "edge-tiny-scores", "slp-ex-4-3-binarised-log")),
    *(CASES / f"ask-{name}.toml" for name in ("odds", "parameters", "error-gaussian")),
    content("laplace", marking={"digits": 3, "accept": ["no-prior", "score-as-posterior"]}),
]


def test_figures_and_arithmetic_near_the_key_and_its_mistakes():
    both, random = Both(), Random(1)
    for problem in PROBLEMS:
        both.add(problem, lambda marker: students_answers(marker, random, each=4))
    pairs = both.pairs()
    assert disagreements(pairs) == []
    kinds = Counter(page["kind"] for _, page in pairs)
    assert min(kinds["right"], kinds["wrong"]) > len(pairs) / 5
    assert kinds["unread"] < len(pairs) / 20


PIECES = [*"0123459", "10", "14", "100", "250", "0.5", "0,22", "1.41", "1,092", "2/9", "9/14", "02"] * 3
PIECES += [
    *"+-*/^().,= %·×xe" * 2,
    *"√π²−≈[]½'",
    "⁻²",
    "exp",
    "ln",
    "log",
    "sqrt",
    "pi",
    "**",
    " de ",
    "raíz ",
    "P(a)=",
]
PIECES += [":", " : ", " to ", " a ", "Φ", "phi"]


def misreadings(texts, *, measured, odds):
    (found,) = in_node([{"answers": texts, "sort": {"hasUnit": measured, "isOdds": odds}}])
    readable = [(typed, sides) for typed, sides in zip(texts, found, strict=True) if sides]
    assert len(readable) > len(texts) / 10
    return [
        typed for typed, sides in readable if not is_read_so(read_answer(typed, measured=measured, odds=odds), sides)
    ]


def is_read_so(answers, sides):
    if not answers or len(answers[0].sides) != len(sides):
        return False
    with mpmath.workdps(60):
        return all(
            mpmath.almosteq(
                mpmath.mpf(value), mpmath.mpf(own.value.high), rel_eps=1e-15, abs_eps=0 if own.value.sign else 1
            )
            and literal == (own.literal and f"{own.literal.units}e{own.literal.exponent}")
            for own, (value, literal) in zip(answers[0].sides, sides, strict=True)
        )


@pytest.mark.parametrize(("measured", "odds"), [(False, False), (True, False), (False, True)])
def test_whatever_the_page_reads_it_reads_as_the_marker_does(measured, odds):
    random = Random(measured + 2 * odds)
    texts = ["".join(random.choices(PIECES, k=random.randint(1, 7))) for _ in range(3000)]
    assert misreadings(texts, measured=measured, odds=odds) == []


RIGHT_SCORES = ["8/567", "0.0141", "0,0141", ".014", "1.41%", "1,41 por ciento", "1.41e-2", "1,41×10⁻²", "1.41 x 10^-2"]
RIGHT_SCORES += ["2/9*4/9*3/9*6/9*9/14", "(2/9)(4/9)(3/9)(6/9)(9/14) ≈ 0.01", "0.22·0.44·0.33·0.67·0.64", "√(64)/567"]
RIGHT_SCORES += [
    "raíz(64)/567",
    "8π/(567 pi)",
    "exp(ln(8) - ln(567))",
    "2^3/567",
    r"\frac{8}{567}",
    "P(X|Sí)·P(Sí) = 0.0141",
]
ORDINARY = {
    "score.Sí": {
        **dict.fromkeys(RIGHT_SCORES, "right"),
        "0.01": "few_digits",
        "0.0137": "rounding_or",
        "0.0145": "rounding",
        "0.5*0.03": "wrong",
        "0.0219": "no-prior",
        "3/9*4/9*3/9*6/9*9/14": "miscount",
    },
    "prior.Sí": {
        "8/14": "miscount",
        "9/14 = 0.46": "arithmetic-slip",
        "8+1/12+2": "ambiguous",
        " ": "blank",
        **dict.fromkeys(["1/0", "(9/14", "9**9**9**9", "0.6 0.64", "9:14", "(" * 400 + "1" + ")" * 400], "unreadable"),
    },
    "likelihood.Sí.Clima": {"2/14": "all-rows-denominator", "4/9": "other-value"},
    "posterior.No": {"66.03": "percent", "0.0274/0.0415*100 = 66%": "right"},
}


def said_of(problem, answers):
    """What the page says of each answer to each step: its mistake, or else its cause. `check` must agree."""
    pairs = Both().add(problem, lambda _: {name: list(own) for name, own in answers.items()}).pairs()
    assert disagreements(pairs) == []
    said = {name: {} for name in answers}
    for mark, page in pairs:
        said[mark.name][mark.typed] = page.get("mistakes", [page["cause"]])[0]
    return said


def test_what_is_said_of_ordinary_answers():
    assert said_of(TENIS, ORDINARY) == ORDINARY


def test_figures_from_programs():
    answers = {
        "prior.No": {
            **dict.fromkeys([repr(5 / 14), f"np.float64({5 / 14!r})", f"{500 / 14!r}%", "Fraction(5, 14)"], "right"),
            "0.35714285814285715": "wrong",
        },
        "posterior.No": {**dict.fromkeys(["0.66", "0,66", "66%", "6.6e-1"], "right"), "0.7": "few_digits"},
        "posterior.Sí": {"0.34": "right", "0.3": "few_digits"},
        "prior.Sí": {"0.64": "few_digits"},
        "log_score.Sí": {
            **dict.fromkeys(["log(8/567) = -1.850", "log(8) - log(567) = -6.147"], "log-base"),
            "log(8/567) = -4.261": "right",
            "log(8/567) = -4.621": "arithmetic-slip",
        },
    }
    assert said_of(content("tenis", marking={"digits": 3}), answers) == answers
    gaussian = {"classes": {"A": {"gaussians": {"x": {"mean": 0, "variance": 2975.4}}}}, "query": {"x": 1}}
    answers = {
        "mean.A.x": {repr(0.1 + 0.2 - 0.3): "right", "5.55e-17": "wrong"},
        "variance.A.x": {"2980": "right", "2990": "wrong"},
    }
    assert said_of(gaussian, answers) == answers


def test_odds_are_read_as_they_are_spoken_and_only_where_odds_are_asked():
    ways = ["7:5", "7 : 5", "7 to 5", "7 a 5", "1.4:1", "1,4 a 1", "14:10", "7/12 : 5/12", "7/5", "7:5 = 1.4"]
    answers = {
        "odds.late.early": {**dict.fromkeys(ways, "right"), "5:7": "odds-reversed", "7:5:1": "unreadable"},
        "log_odds.late.early": {"ln(7/5)": "right", "7:5": "unreadable"},
    }
    assert said_of(CASES / "ask-odds.toml", answers) == answers


def test_nothing_is_a_rounding_of_a_count():
    answers = {
        "parameters.joint": {
            **dict.fromkeys(["71", "71.0", "2*3*3*2*2-1", "7.1e1"], "right"),
            **dict.fromkeys(["71.3", "70.9", "71/1.001"], "wrong"),
            "72": "all-entries",
        }
    }
    assert said_of(CASES / "ask-parameters.toml", answers) == answers


def test_what_is_said_of_formulas():
    ways = ["2^k/(2^k+n-1)", "1/(1+(n−1)/2ᵏ)", "P(fake|X) = 2**K/(N-1+2**K)", "(1/n)/(1/n+(1-1/n)0.5^k)"]
    answers = {
        "posterior.fake": {
            **dict.fromkeys([*ways, r"\frac{2^{k}}{2^k+n-1}", "1/(1+(n-1)2^-k) = 2^k/(2^k+n-1)"], "right"),
            **dict.fromkeys(["2^k/(2^k+n)", "2^n/(2^n+k-1)", "2k/(2k+n-1)", "2/3"], "wrong_formula"),
            "2^k/(2^k+1)": "no-prior",
            "1/(1+(n-1)/2^k) = 2^k/(2^k+n)": "arithmetic-slip",
            "2^m/(2^m+n-1)": "unreadable_formula",
            "1/(n-2)": "no_value",
        }
    }
    assert said_of(EXAMPLES["unknowns"], answers) == answers


def students_formulas(marker, random):
    """Its own formula, as printed and with decimals rounded, and each of those with one sign changed."""
    answers = {}
    for name in marker.scheme.numbers:
        if (step := marker.askable(name).step) and step.symbolic:

            def figure(leaf):
                if isinstance(leaf, Unknown):
                    return Digits(random.choice(sorted(names_of(leaf.letter))))
                if isinstance(leaf, Step) and leaf.symbolic:
                    return row("(", lay_out(leaf.formula, figure), ")")
                return Digits(f"({significant(leaf, random.choice([2, 3, 5, 8])).trimmed()})")

            answers[name] = []
            for _ in range(8):
                typed = PlainWriter().inline(lay_out(step.formula, figure))
                at = random.randrange(len(typed))
                answers[name] += [typed, typed[:at] + random.choice([*"12+-/x= ", ""]) + typed[at + 1 :]]
    return answers


IN_UNKNOWNS = [
    content("unknowns", ask=["posterior.*", "odds.fake", "score.other"], marking={"accept": ["no-prior"]}),
    content("boundaries", ask=["posterior.*", "log_odds.ill"], marking={"digits": 3}),
    content("tennis", unknowns={"α": {"from": 0}}, conventions={"alpha": "α"}, ask=["likelihood.*.Outlook"]),
    content("humedad", unknowns={"x": {}}, query={"Humedad": "x"}, ask=["score.*", "posterior.No"]),
]


def test_formulas_near_the_key():
    both, random = Both(), Random(1)
    for problem in IN_UNKNOWNS:
        both.add(problem, lambda marker: students_formulas(marker, random))
    pairs = both.pairs()
    assert disagreements(pairs) == []
    kinds = Counter(page["kind"] for _, page in pairs)
    assert kinds["right"] > len(pairs) / 4
    assert kinds["wrong"] > len(pairs) / 20
