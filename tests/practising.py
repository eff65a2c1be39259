"""A student at the practice page, who knows only what the page shows."""

import csv
import io
import re

from support import naive_steps


class Student:
    """With a mouse, or on a touch screen with a finger. `page` may be a frame."""

    def __init__(self, page, *, touch=False):
        self.page = page
        self.touch = touch
        self.card = page.locator(".card")
        self.box = self.card.get_by_role("textbox")

    def press(self, what):
        target = self.page.locator(what).first if isinstance(what, str) else what
        target.tap() if self.touch else target.click()

    def text(self, selector):
        return " ".join(" ".join(self.page.locator(selector).all_inner_texts()).split())

    def answer(self, typed):
        if self.card.get_by_role("radio").count():
            self.press(self.card.get_by_role("radio", name=typed, exact=True))
        else:
            self.box.fill(typed)
        self.press(".check")

    def give_up(self):
        """On one step."""
        if self.card.locator("textarea").count():
            self.answer("I am not sure.")
        while self.page.locator(".help").is_visible():
            self.press(".help")
        self.press(".onward")

    def give_up_until(self, title=None):
        """It takes no pointer, which would wait for every frame."""
        self.page.evaluate(
            """(title) => {
              for (let card; (card = document.querySelector(".card")); card.querySelector(".onward").click()) {
                if (title && card.querySelector("h3").textContent.startsWith(title)) return;
                const [prose, help] = [card.querySelector("textarea"), card.querySelector(".help")];
                if (prose) Object.assign(prose, { value: "?" }), card.querySelector(".check").click();
                while (!help.hidden) help.click();
              }
            }""",
            title,
        )

    def table(self):
        rows = self.page.locator(".panel .data tr").evaluate_all(
            "(rows) => rows.map((row) => [...row.cells].slice(1).map((cell) => cell.textContent))"
        )
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        return rows[0], text.getvalue()

    def work_it_out(self):
        """The answers to an unsmoothed table of categories, in English, by the title of each step."""
        (*features, target), table = self.table()
        query = {name: re.search(rf"{name} = (\w+)", self.text(".question"))[1] for name in features}
        steps = naive_steps({"target": target, "table": table, "query": query})
        classes = [name.partition(".")[2] for name in steps if name.startswith("prior.")]
        answers = {"Predicted class": max(classes, key=lambda label: steps[f"score.{label}"])}
        for label in classes:
            factors = {name: steps[f"likelihood.{label}.{name}"] for name in features}
            answers |= {f"Likelihood of {name} in class {label}": str(factor) for name, factor in factors.items()}
            answers[f"Prior of {label}"] = str(prior := steps[f"prior.{label}"])
            answers[f"Score of {label}, not normalised"] = "*".join(map(str, [*factors.values(), prior]))
            answers[f"Posterior of {label}"] = f"{float(steps[f'posterior.{label}']):.2%}"
        return answers

    @property
    def title(self):
        return self.text(".card h3")
