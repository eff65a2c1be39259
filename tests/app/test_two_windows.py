"""Seeded sequences of edits from two pages, with delays, retries, crashes and changes by hand, against a plain model.

The model tells entries apart by numbers of its own, and knows nothing of the app's ids.
"""

import random
import tomllib
from copy import deepcopy
from itertools import count
from typing import NamedTuple

import pytest
import tomli_w
from workbench import Page

from nbexplain.app.editing import history
from nbexplain.app.editing.edit import Edit
from nbexplain.app.project import write_file
from nbexplain.app.tasks import edits

BY_HAND = "by hand"
STEPS = 70


class Intent(NamedTuple):
    """What the user meant, in the model's terms."""

    do: str
    entries: tuple[int, ...]  # the problem, and then the entries within it
    text: str
    author: str
    seen: int


class Model:
    """`lists` holds the entries of each list, and `texts` each name, cell, wording and prior."""

    def __init__(self):
        self.numbers, self.time = count(1), 0
        self.lists, self.texts = {"items": []}, {}
        self.changed, self.versions, self.typed_field = {}, [], None
        for shape in ("table", "stated", "table", "table"):
            problem = self.add("items")
            self.texts[problem, "title"] = self.word()
            for kind in ("columns", "rows", "parts") if shape == "table" else ("classes",):
                self.lists[problem, kind] = []
                for _ in range(4):
                    entry = self.add((problem, kind))
                    self.texts[entry,] = self.word()
                    self.texts[entry, "text"] = self.word()
            for row in self.lists.get((problem, "rows"), []):
                self.texts |= {(row, column): self.word() for column in self.lists[problem, "columns"]}

    def word(self):
        return f"w{next(self.numbers)}"

    def add(self, name):
        self.lists[name].append(entry := next(self.numbers))
        return entry

    def content(self):
        return {"items": list(map(self.problem, self.lists["items"]))}

    def problem(self, problem):
        def named(kind, key):
            return {self.texts[entry,]: {key: self.texts[entry, "text"]} for entry in self.lists[problem, kind]}

        if (problem, "classes") in self.lists:
            return {"title": self.texts[problem, "title"], "classes": named("classes", "prior")}
        columns = self.lists[problem, "columns"]
        lines = [[*(self.texts[column,] for column in columns), "class"]]
        lines += [
            [*(self.texts.get((row, column), "") for column in columns), ""] for row in self.lists[problem, "rows"]
        ]
        table = "".join(",".join(line) + "\n" for line in lines)
        parts = {"parts": named("parts", "text")} if self.lists[problem, "parts"] else {}
        return {"title": self.texts[problem, "title"], "target": "class", "table": table, **parts}

    def facts(self):
        """The texts of the entries that are there, and which those are."""
        problems = self.lists["items"]
        inner = (entry for name, entries in self.lists.items() if name[0] in problems for entry in entries)
        alive = {*problems, *inner}
        texts = {key: text for key, text in self.texts.items() if alive >= set(key) - {"title", "text"}}
        return {(entry,): "" for entry in alive} | texts

    def apply(self, intent):
        """Make the change. If it must be refused, return False and change nothing."""
        before, facts = deepcopy((self.lists, self.texts)), self.facts()
        needed = intent.entries[:1] if intent.do == "add_row" else intent.entries
        if any((entry,) not in facts for entry in needed):
            return intent.do.startswith("remove")
        if not self._change(intent):
            return False
        touched = {key for key, _ in facts.items() ^ self.facts().items()}
        checked = self.changed if intent.do == "undo" else touched
        changes = (self.changed.get(key, (0, "")) for key in checked)
        if any(time > intent.seen and author != intent.author for time, author in changes):
            self.lists, self.texts = before
            return False
        if intent.do == "undo":
            self.versions.pop()
        field = (intent.author, intent.do, intent.entries) if intent.do in ("cell", "title", "text") else None
        if intent.do != "undo" and (field is None or field != self.typed_field or intent.author == BY_HAND):
            self.versions.append(before)
        self.time, self.typed_field = self.time + 1, field
        self.changed |= dict.fromkeys([*touched, intent.author], (self.time, intent.author))
        return True

    def _change(self, intent):
        entries = intent.entries
        match intent.do:
            case "undo":
                if not self.versions:
                    return False
                self.lists, self.texts = deepcopy(self.versions[-1])
            case "cell":
                self.texts[entries[1:]] = intent.text
            case "title" | "text":
                self.texts[entries[-1], intent.do] = intent.text
            case "rename":
                self.texts[entries[-1],] = intent.text
            case "add_row":
                self.lists[entries[0], "rows"].append(entries[1])
            case "reverse":
                self.lists[entries[0], "rows"].reverse()
            case "remove":
                name, siblings = next(pair for pair in self.lists.items() if entries[-1] in pair[1])
                if len(siblings) == 1 and name[-1] not in ("rows", "parts"):
                    return False
                siblings.remove(entries[-1])
        return True


class Window:
    """A page that shows the model as it was when it was last drawn, and its edits that are not yet answered."""

    def __init__(self, name, context, model):
        self.name, self.context, self.model, self.outbox = name, context, model, []
        self.draw()

    def draw(self):
        if not self.outbox:
            self.page, self.seen = Page(self.context, self.name), self.model.time
            self.lists, self.texts = deepcopy((self.model.lists, self.model.texts))
            self.new_rows = {}

    def act(self, dice):
        position, problem = dice.choice(list(enumerate(self.lists["items"])))
        key, text = self.page.root["items"][position], self.model.word()
        choices = [("title", (), self.page.edit("set_key", key["title"], text))] * 2
        if dice.random() < 0.3:
            choices += [("undo", None, self.page.edit("undo"))] * 3
            choices += [("remove", (), self.page.edit("remove_item", key))]
        for kind, key_name in (("parts", "text"), ("classes", "prior")):
            for entry in self._one(dice, problem, kind):
                name = self.texts[entry,]
                rename, remove = ("rename", "remove") if kind == "parts" else ("rename_class", "remove_class")
                place, fields = (key[kind][name], {}) if kind == "parts" else (key, {"name": name})
                choices += [
                    ("text", (entry,), self.page.edit("set_key", key[kind][name][key_name], text)),
                    ("rename", (entry,), self.page.edit(rename, place, text, **fields)),
                    ("remove", (entry,), self.page.edit(remove, place, **fields)),
                ]
        if (problem, "rows") in self.lists:
            choices += self._table_choices(dice, problem, key, text)
        do, entries, edit = dice.choice(choices)
        intent = Intent(do, () if entries is None else (problem, *entries), text, self.name, self.seen)
        if self.outbox and self.outbox[-1][1][:2] == intent[:2] and do != "remove":
            return  # the server would skip the first of two such edits
        if do == "add_row":
            self.lists[problem, "rows"].append(entries[0])
            self.new_rows[entries[0]] = edit.value
        self.outbox.append((edit, intent))

    def _table_choices(self, dice, problem, key, text):
        (column,) = self._one(dice, problem, "columns")
        across, edit = self.lists[problem, "columns"].index(column), self.page.edit
        choices = [
            ("add_row", (next(self.model.numbers),), edit("add_row", key, text)),
            ("rename", (column,), edit("rename_column", key, text, column=across)),
            ("remove", (column,), edit("remove_column", key, column=across)),
        ]
        for row in self._one(dice, problem, "rows"):
            down = self.new_rows.get(row, self.lists[problem, "rows"].index(row))
            choices += [("cell", (row, column), edit("set_cell", key, text, row=down, column=across))] * 6
            choices += [("remove", (row,), edit("remove_row", key, row=down))] * 2
        return choices

    def _one(self, dice, problem, kind):
        entries = self.lists.get((problem, kind), [])
        return dice.sample(entries, min(1, len(entries)))


class Stopped(BaseException):
    pass


def send(window, outcomes, dice, monkeypatch):
    """Send the start of the outbox. The app may stop between its two writes, and the answer may be lost."""
    batch = window.outbox[: dice.randint(1, 4)]
    for edit, intent in batch:
        if edit.id not in outcomes:
            outcomes[edit.id] = window.model.apply(intent)
    with monkeypatch.context() as patch:
        if dice.random() < 0.15:
            edits.save(window.context, [])
            patch.setattr(history, "write_file", stop)
        try:
            refusals = edits.save(window.context, [edit for edit, _ in batch]).refusals
        except Stopped:
            return
    assert {edit.id: edit.id not in refusals for edit, _ in batch}.items() <= outcomes.items(), (batch, refusals)
    if dice.random() < 0.75:
        del window.outbox[: len(batch)]


def stop(*_):
    raise Stopped


def change_by_hand(model, context, dice):
    """Change a table in a text editor. Equal rows cannot be told apart there, so it takes a table that has none."""
    problem = dice.choice(model.lists["items"])
    rows, columns = (model.lists.get((problem, kind), []) for kind in ("rows", "columns"))
    cells = {tuple(model.texts.get((row, column)) for column in columns) for row in rows}
    if len(cells) == len(rows) > 1:
        row, column = dice.choice(rows), dice.choice(columns)
        do, entries = dice.choice([("remove", (row,)), ("cell", (row, column)), ("reverse", ())])
        edits.save(context, [])
        model.apply(Intent(do, (problem, *entries), model.word(), BY_HAND, model.time))
        write_file(context.project.problem, tomli_w.dumps(model.content(), multiline_strings=True))


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 25))])
def test_an_edit_lands_on_what_its_page_showed_or_is_refused(context, monkeypatch, seed):
    dice, model, outcomes = random.Random(seed), Model(), {}
    write_file(context.project.problem, tomli_w.dumps(model.content(), multiline_strings=True))
    windows = [Window(name, context, model) for name in ("left", "right")]
    for _ in range(STEPS):
        window = dice.choice(windows)
        match dice.choices(["act", "send", "draw", "hand"], [5, 4, 2, 0.5])[0]:
            case "act":
                window.act(dice)
            case "send" if window.outbox:
                send(window, outcomes, dice, monkeypatch)
                edits.save(context, [])
                assert tomllib.loads(context.project.problem_text) == model.content()
            case "draw":
                window.draw()
            case "hand":
                change_by_hand(model, context, dice)
    assert any(outcomes.values())


def test_an_edit_from_an_earlier_release_has_no_ids_and_is_made_where_it_says(context):
    write_file(context.project.problem, "target = 'c'\ntable = '''\nx,c\nu,a\nv,b\n'''\n")
    write_file(context.project.folder / "records/history.json", '{"before": ["a = 1"], "field": "", "made": ["7"]}')
    edits.save(context, [Edit("remove_row", id="7"), Edit("set_cell", value="w", row=1, id="8")])
    assert tomllib.loads(context.project.problem_text)["table"] == "x,c\nu,a\nw,b\n"
    edits.save(context, [Edit("undo"), Edit("undo")])
    assert context.project.problem_text == "a = 1"
