"""The practice page's progress and judges in Node, through practice/tabs_in_node.js."""

import json
from functools import partial

import msgspec


class Node:
    """Runs one page at a time."""

    def __init__(self, process):
        self.process = process

    def ask(self, action, tab=None, argument=None):
        self.process.stdin.write(msgspec.json.encode([action, tab, argument], enc_hook=str) + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())

    def load(self, practice):
        self.content = practice._page.content
        self.ask("load", None, self.content)

    def open(self, saved=None):
        return Tab(self, self.ask("open", None, saved))

    def open_at(self, problem=0, variant=0):
        """A new student's tab, at one exercise."""
        runs = [{"round": variant}] * len(self.content.problems)
        start = max(len(self.content.problems[problem].exercises) - 2, 0)  # so that round n has variant n
        return self.open({"id": self.content.id, "start": start, "at": problem, "runs": runs, "mistakes": {}})


class Tab:
    """Has a method for each of the script's ACTIONS."""

    def __init__(self, node, number):
        self.node, self.number = node, number

    def __getattr__(self, action):
        return partial(self.node.ask, action, self.number)

    def reloaded(self):
        return self.node.open(self.saved())

    def resumed(self):
        """On a platform, which keeps only cmi.suspend_data."""
        return self.node.open(json.loads(self.suspended()))
