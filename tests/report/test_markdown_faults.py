"""Nothing of a lecturer's Markdown is dropped, and TeX is either set or refused."""

from pathlib import Path

import pytest
from support import content, read_csv, replaced

import nbexplain
from nbexplain.typeset.maths.nodes import Formula
from nbexplain.typeset.prose.markdown import read_prose
from nbexplain.typeset.writers.plain import PlainWriter

HEADER = "| a | b |\n|---|---|\n"


def written(text):
    """With each formula's TeX between ‹ and ›."""
    return "".join(
        f"‹{part.tex.strip()}›" if isinstance(part, Formula) else PlainWriter().text([part]) for part in text
    )


def blocks(markdown):
    return read_prose(markdown, "text", lambda _: None)


def lines(markdown):
    return [written(block.members if block.kind == "equation" else block.text).strip() for block in blocks(markdown)]


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        ("| Rule | $P(A|B)$ |", ["Rule", "‹P(A|B)›"]),
        (r"| \(P(A|B)\) | `a|b` |", ["‹P(A|B)›", "a|b"]),
        (r"| $P(A\|B)$ | a\|b `c\|d` |", ["‹P(A|B)›", "a|b c|d"]),
        (r"| $ P(A | B) $ | $$|V| + \|x\|$$ |", ["‹P(A | B)›", r"‹|V| + \|x\|›"]),
        (r"| $\|x\|^2$ | $P(A\|B) P(B\|C)$ |", [r"‹\|x\|^2›", "‹P(A|B) P(B|C)›"]),
        ("| $5 | $10 |", ["$5", "$10"]),
        ("|5$|10$|", ["5$", "10$"]),
        ("|$5|$x$|", ["$5", "‹x›"]),
        ("| Cost ($) | Gain ($) |", ["Cost ($)", "Gain ($)"]),
    ],
)
@pytest.mark.parametrize("margin", ["", "> ", "    "])
def test_a_cell_is_whole_in_a_header_and_in_a_row(row, cells, margin):
    [table] = blocks("\n".join(margin + line for line in (row, "|---|---|", row, row)))
    assert [written(column.heading) for column in table.columns] == cells
    assert [[written(cell.text) for cell in each.cells] for each in table.rows] == [cells, cells]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("$ x $, $y $ and $ P(A|B)$", ["‹x›, ‹y› and ‹P(A|B)›"]),
        ("$ 0.5 $ and $ 1 - p $", ["‹0.5› and ‹1 - p›"]),
        (r"2$x$, $x$2, 1$\times$2 and $2^k$3", [r"2‹x›, ‹x›2, 1‹\times›2 and ‹2^k›3"]),
        ("It costs $5 if $x > 0$, and else $10.", ["It costs $5 if ‹x > 0›, and else $10."]),
        (r"\frac{1}{2} of \sigma^2, or e^{-x}", [r"‹\frac{1}{2}› of ‹\sigma^2›, or ‹e^{-x}›"]),
        (r"\begin{align} a &= b \end{align}", [r"‹\begin{aligned} a &= b \end{aligned}›"]),
        ("\\begin{equation}\nx\n\\end{equation}", ["‹x›"]),
        ("So $$x$$, and \\[y\\].", ["So", "‹x,›", "and", "‹y.›"]),
        ("- a\n  $$\n  x\n  + y\n  $$\n- b", ["• a", "‹x + y›", "• b"]),
        ("> $$\n> x\n> $$", ["‹x›"]),
        ("```math\nx^2\n```", ["‹x^2›"]),
        ("```\n$x \\foo\n```\n`$y` $z$", ["$x \\foo", "$y ‹z›"]),
        ("``` x = 1\ny = 2\n```", ["x = 1\ny = 2"]),
        ('[notes](año.pdf "Week 1")', ["notes (año.pdf, Week 1)"]),
        (r"5\,kg, and `5\,kg`", ["5\u202fkg, and 5\\,kg"]),
        ("a\n\n---\n\nb", ["a", "* * *", "b"]),
    ],
)
def test_what_is_clear_is_set(typed, expected):
    assert [line.replace("\u00a0", " ") for line in lines(typed)] == expected


@pytest.mark.parametrize(
    "typed",
    [
        *("$5 and $10", "$5-$10", "$5 or 10$", "de 5 $ a 10 $", "US$5 y R$ 10", "$3 + $4 = $7", "in $ or in euros"),
        *("$100 when x = 2, and $20 otherwise", "E[X](1-p)", r"C:\data\beta.csv or data\train.csv"),
    ],
)
def test_prices_paths_and_brackets_stay_text(typed):
    assert lines(typed) == [typed]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (f"{HEADER}| x | P(A|B) |", '"| x | P(A|B) |": this row of a table has 3 cells'),
        ("| P(A|B) | b |\n|---|---|", "number of cells (3 and 2)"),
        ("One\n\nand $P(A) is", 'line 3, "and $P(A) is": this $ is never closed'),
        *((typed, "this $ is never closed") for typed in ("$2x", "$1 - p", "x$ y", "$ x^2", "$x and $y$", "$x\n\ny$")),
        (f"{HEADER}| $x | $y$ |", "this $ is never closed"),
        ("$$x$", "this $$ is never closed"),
        (r"\(x", r"End the formula with \)"),
        (r"\[x", r"End the formula with \]"),
        (r"x^2\)", "never opened"),
        (r"\begin{align} x", r"End the formula with \end{align}"),
        (r"\begin{tabular}{c} x \end{tabular}", r"\begin{tabular} is not among"),
        (r"\farc{1}{2}", r'Did you mean "\frac"?'),
        (r"\frac{1}{2", "not well formed"),
        ("$x}$", "not well formed"),
        ("(1-p)^{n}", "TeX outside a formula"),
        ("$\theta$", r"\theta has become a tab"),
        ("$a \neq b$", r"\neq has become a tab or a new line"),
        ("$$ $$", "empty"),
        (">" * 50 + " deep", "too many lists or quotations"),
    ],
)
def test_what_is_not_clear_is_refused(typed, words):
    with pytest.raises(nbexplain.InputError) as refused:
        blocks(typed)
    assert words in str(refused.value)


@pytest.mark.parametrize("typed", [r"$\foo{x}$", r"\foo{x}"])
def test_no_distant_command_is_suggested(typed):
    with pytest.raises(nbexplain.InputError, match="is not among") as refused:
        blocks(typed)
    assert "Did you mean" not in str(refused.value)


@pytest.mark.parametrize("command", ["solve", "exam", "practice"])
@pytest.mark.parametrize("key", ["text", "answer"])
@pytest.mark.slow
def test_no_new_page_is_made_from_a_faulty_text(run, command, key):
    question = {"text": "Why?", "answer": "Because."} | {key: "$x"}
    keys = "".join(f"{name} = '{text}'\n" for name, text in question.items())
    Path("p.toml").write_text(f"{run('example', 'tennis').stdout}\n[parts.a]\n[parts.b]\nopen = true\n{keys}")
    result = run(command, "p.toml", "-o", "out" if command == "exam" else "out.html", status=2)
    assert f"{key}, line 1" in " ".join(result.stderr.split())
    assert not list(Path().glob("out*"))


def test_an_exam_that_was_sat_with_a_faulty_text_is_still_graded(run):
    nbexplain.exam(content("tennis", text="WORDS"), variants=1).save("exam", pdf=False)
    variant = Path("exam/variants/V01.toml")
    faulty = "Of {rows} days, find $P(A|B) by \\emph{hand}.\n\n| a |\n|---|\n| x | lost |\n\nUse $y^2$."
    variant.write_text(replaced(variant.read_text("utf-8"), '"WORDS"', f"'''{faulty}'''"), "utf-8")
    Path("answers.csv").write_text("student,variant,prediction\nana,V01,Yes\n")
    run("grade", "exam", "answers.csv", "--skip-missing", "-o", "out")
    assert [row["student"] for row in read_csv("out/grades.csv")] == ["ana"]
    page = Path("out/feedback/ana.html").read_text("utf-8")
    assert r"Of 14 days, find $P(A|B) by \emph{hand}." in page
    assert "| x | lost |" in page
    assert "$y^2$" not in page
