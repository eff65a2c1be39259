"""Seeded sequences of decisions, comments, uploads and regradings from two tabs, against a plain model.

A tab acts on the queue as it last saw it, and sends its changes late, in part, or twice.
"""

import itertools
import random
from fractions import Fraction

import pytest
from browserless import InlineApp, Tab, change_of
from support import as_csv, read_csv

from nbexplain.app.project import write_file

PROBLEM = """target = "Play"
table = "Sky,Play\\nsun,yes\\nrain,no\\n"
[parts.b]
open = true
text = "Why smooth?"
points = 4
"""
POINTS = {"correct": 4, "close": 2, "wrong": 0, "3": 3, "25%": 1, "": 0}
TOO_MANY = "9"
NAMES = ["Alba", "Bruno", "Celia", "Dmitri", "Eusebio", "Fatima", "Gonzalo", "Hiroshi", "Ivonne", "Joaquim"]


class Model:
    """Each essay's text is its own, so a decision is known by the text alone."""

    def __init__(self):
        self.essays = {}  # by student
        self.decisions = {}  # by text
        self.comments = {}  # by text: the words that must be in it
        self.undo_steps = []  # functions

    def apply(self, text, cells):
        if cells.get("decision") in POINTS:
            self.decisions[text] = cells["decision"]
        if "comment" in cells:
            self.comments.setdefault(text, set()).add(cells["comment"].split()[-1])


class Sequence:
    def __init__(self, folder, seed):
        self.random, self.app, self.model = random.Random(seed), InlineApp(folder), Model()
        self.numbers = itertools.count()
        first = Tab(self.app).open({"p.toml": PROBLEM})
        self.tabs = [first, Tab(self.app, address=first.address)]
        self.model.essays = {name: self.new_text() for name in NAMES[:4]}
        first.give(self.file_of(self.model.essays))
        self.screens = {tab: tab.queue()["entries"] for tab in self.tabs}
        self.unsent = {tab: [] for tab in self.tabs}
        self.applied = set()

    def new_text(self):
        return f"w{next(self.numbers)}w"

    def file_of(self, essays):
        return {"class.csv": as_csv([["student", "b"], *self.random.sample(sorted(essays.items()), len(essays))])}

    # What a tab does without the server

    def decide(self, tab):
        entry = self.random.choice(self.screens[tab])
        self.unsent[tab].append((entry["typed"], change_of(entry, decision=self.random.choice([*POINTS, TOO_MANY]))))

    def comment(self, tab):
        entry = self.random.choice(self.screens[tab])
        self.unsent[tab].append((entry["typed"], change_of(entry, comment=f"{entry['comment']} {self.new_text()}")))

    # What reaches the server

    def send(self, tab, *, at_most=3):
        batch = self.unsent[tab][:at_most]
        status = tab.post("review", json=[change for _, change in batch])
        assert status["state"] == "done"
        assert all(TOO_MANY in refusal for refusal in status["refused"])
        for text, change in batch:
            if change["id"] not in self.applied:
                self.applied.add(change["id"])
                self.model.apply(text, change["cells"])
        if self.random.random() < 0.7:  # otherwise the reply is lost, and the batch will be sent again
            del self.unsent[tab][: len(batch)]

    def reload(self, tab):
        if not self.unsent[tab]:
            self.screens[tab] = tab.queue()["entries"]

    def upload(self, tab):
        essays, choice = dict(self.model.essays), self.random.choice(["add", "replace", "cancel"])
        name = self.random.choice(sorted(essays))
        absent = [other for other in NAMES if not any(student.startswith(other) for student in essays)]
        newcomers = {other: self.new_text() for other in absent[:1]}
        if choice == "add":
            given = newcomers | {name: essays[name]}
        elif self.random.random() < 0.5:
            given = {f"{name} R" if other == name else other: text for other, text in essays.items()}
        else:
            given = essays | {name: self.new_text()} | newcomers
        tab.give(self.file_of(given))
        for offer in tab.actions("class", "offer"):
            tab.post(offer, choice=choice)
            if choice != "cancel":
                self.model.essays = essays | given if choice == "add" else given
                self.model.undo_steps.append(lambda: setattr(self.model, "essays", essays))

    def upload_review(self, tab):
        name, verdict = self.random.choice(sorted(self.model.essays)), self.random.choice(["correct", "close", "wrong"])
        text, before = self.model.essays[name], self.model.decisions.get(self.model.essays[name], "")
        if verdict != before:
            tab.give({"review.csv": as_csv([["student", "step", "decision"], [name, "b", verdict]])})
            for offer in tab.actions("class", "offer"):
                tab.post(offer, choice="add")
            decisions = self.model.decisions
            decisions[text] = verdict
            self.model.undo_steps.append(lambda: decisions[text] == verdict and decisions.update({text: before}))

    def upload_rubbish(self, tab):
        assert tab.give({"class.csv": b"\0\xff\xfe"})["state"] == "failed"

    def undo(self, tab):
        if self.model.undo_steps:
            tab.undo()
            self.model.undo_steps.pop()()
            for offer in tab.actions("class", "offer"):
                tab.post(offer, choice="cancel")

    def regrade(self, tab):
        write_file(tab.project.problem, f'title = "{self.new_text()}"\n{PROBLEM}')
        self.check(tab)

    def restart(self, _):
        self.app.restart()

    def check(self, tab):
        model = self.model
        expected = {name: POINTS[model.decisions.get(text, "")] for name, text in model.essays.items()}
        assert {name: Fraction(points) for name, points in tab.points().items()} == expected
        comments = {entry["typed"]: set(entry["comment"].split()) for entry in tab.queue()["entries"]}
        assert comments == {text: model.comments.get(text, set()) for text in model.essays.values()}
        rows = read_csv(tab.project.review)  # those of answers that have gone are kept too
        assert sorted(row["decision"] for row in rows if row["decision"]) == sorted(
            filter(None, model.decisions.values())
        )
        assert {word for row in rows for word in row["comment"].split()} == set().union(*model.comments.values())


ACTIONS = {
    Sequence.decide: 10,
    Sequence.comment: 6,
    Sequence.send: 9,
    Sequence.reload: 3,
    Sequence.upload: 3,
    Sequence.upload_review: 1,
    Sequence.upload_rubbish: 1,
    Sequence.undo: 2,
    Sequence.regrade: 1,
    Sequence.restart: 1,
}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_nothing_is_lost_or_lands_on_another_answer(tmp_path, seed):
    sequence = Sequence(tmp_path, seed)
    for action in sequence.random.choices(list(ACTIONS), list(ACTIONS.values()), k=80):
        action(sequence, sequence.random.choice(sequence.tabs))
    for tab in sequence.tabs:
        sequence.send(tab, at_most=None)
    sequence.check(sequence.tabs[0])
