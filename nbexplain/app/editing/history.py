"""The problem file's versions: the present one with its identities, and those that Undo and Redo bring back."""

import time
from contextlib import suppress
from typing import ClassVar

import msgspec

from nbexplain.app.editing.facts import ChangeLog, changed_facts
from nbexplain.app.editing.identities import Identities, KnownIds, identify
from nbexplain.app.editing.keys import KeyRef
from nbexplain.app.project import Project, Record, digest_of, write_file
from nbexplain.base.errors import InputError
from nbexplain.base.toml_file import parse_toml

_UNDO_STEPS = 50
_UNDO_CHARACTERS = 3_000_000
_ELSEWHERE = ""  # the author of a change that no page made


class Snapshot(msgspec.Struct):
    """A version of the file, with what the app knows of it besides."""

    text: str
    ids: dict[str, str] = {}  # from `Identities.packed_ids`
    samples: set[str] = set()  # these two are described in EditTarget
    shelf: dict[str, str] = {}

    @property
    def size(self) -> int:
        return len(self.text) + sum(map(len, self.ids.values()))


class PendingVersion(msgspec.Struct):
    """A version that may become the present one."""

    snapshot: Snapshot
    identities: Identities
    facts: set[str]  # in which it differs from the present one


class OfferedEdit(msgspec.Struct):
    """An edit's OtherWay, which stands until the next change."""

    name: str
    problem: str  # the id of the problem whose table shows it
    snapshot: Snapshot


class Refusal(msgspec.Struct):
    """Why an edit was not made."""

    message: str
    can_overwrite: bool = False  # whether the only reason is a change that its author had not seen


class History(Record):
    """All that edits keep besides the problem file. It is one record, so that its parts cannot disagree."""

    FILE: ClassVar[str] = "history.json"

    earlier: list[Snapshot | str] = msgspec.field(default_factory=list, name="before")  # an older app stored texts
    typed_field: str = msgspec.field(default="", name="field")  # empty unless the last edit was typing
    handled_ids: list[str] = msgspec.field(default_factory=list, name="made")  # of edits, in case one is sent again
    refusals: dict[str, Refusal] = msgspec.field(default_factory=dict)  # of those edits
    present: Snapshot = msgspec.field(default_factory=lambda: Snapshot(""))
    identities: Identities = msgspec.field(default_factory=Identities)
    log: ChangeLog = msgspec.field(default_factory=ChangeLog)
    undone: list[Snapshot] = msgspec.field(default_factory=list)
    other_way: OfferedEdit | None = None
    other_files: str = ""  # a digest of the problem's other files
    replaced_file: str = ""  # a digest of the problem file as it was when this record was written

    @staticmethod
    def of(project: Project) -> "History":
        """The project's history, with any change that was made to its files by other means."""
        history = project.load(History)
        if not project.problem.exists():
            history = History()
        if not history.log.version:  # so that a page from before the record was lost has seen an earlier version
            history.log.version = time.time_ns() // 1_000_000
        elif history.replaced_file == digest_of(project.problem):
            write_file(project.problem, history.present.text)  # the app was stopped between its two writes
        if project.problem.exists() and not history.is_up_to_date(project):
            text = project.problem_text
            change = history.change_to(msgspec.structs.replace(history.present, text=text, ids={}), project)
            change.snapshot.samples = change.snapshot.samples - change.facts
            if history.present.text and text != history.present.text:
                history.remember()
            history.accept(change, _ELSEWHERE)
        return history

    def is_up_to_date(self, project: Project) -> bool:
        return self.other_files == _other_files(project) and project.problem_text == self.present.text

    def read_keys(self, project: Project) -> KeyRef:
        return KeyRef(parse_toml(self.present.text, str(project.problem)))

    def change_to(self, snapshot: Snapshot, project: Project, known: KnownIds | None = None) -> PendingVersion:
        """Work out a version's identities. While the text is not TOML, the present ones are kept for when it is."""
        old_root, root, identities = KeyRef({}), KeyRef({}), self.identities
        with suppress(InputError):
            old_root = self.read_keys(project)
        with suppress(InputError):
            root = KeyRef(parse_toml(snapshot.text, ""))
            known = known or {key: ids.split() for key, ids in snapshot.ids.items()}
            identities = identify(root, project.problem.parent, identities, known)
        snapshot = msgspec.structs.replace(snapshot, ids=identities.packed_ids())
        return PendingVersion(snapshot, identities, changed_facts(old_root, self.identities, root, identities))

    def remember(self, typed_field: str = "") -> None:
        """Keep the present version for Undo, unless this is more typing in the same field."""
        if not typed_field or typed_field != self.typed_field:
            self.earlier = [*self.earlier[1 - _UNDO_STEPS :], self.present]
            while len(self.earlier) > 1 and sum(as_snapshot(each).size for each in self.earlier) > _UNDO_CHARACTERS:
                del self.earlier[0]
        self.typed_field, self.undone = typed_field, []

    def accept(self, change: PendingVersion, author: str) -> None:
        self.present, self.identities, self.other_way = change.snapshot, change.identities, None
        self.log.add(author, change.facts)

    def save(self, project: Project) -> None:
        """Write the record and then the problem file. If only the record is written, `of` finishes the job."""
        is_changed = not project.problem.exists() or project.problem_text != self.present.text
        self.replaced_file = digest_of(project.problem) if is_changed else ""
        self.other_files = _other_files(project)
        project.save(self)
        if is_changed:
            write_file(project.problem, self.present.text)


def as_snapshot(version: Snapshot | str) -> Snapshot:
    return Snapshot(version) if isinstance(version, str) else version


def _other_files(project: Project) -> str:
    return digest_of(*(path for path in project.problem_files if path != project.problem))
