"""A term of random work, beside a plain model of what the book must then hold."""

import copy
import random
from dataclasses import dataclass, field

import pytest

from clsi.web.book.essays import one_essay
from clsi.web.book.work import work_on

STEPS = 150
CLASSES = {"甲班": ["王子涵", "李思远", "张雨桐", "刘浩然"], "乙班": ["陈欣怡", "杨一帆", "黄诗琪", "王子涵"]}
PLACE = ("is_there", "assignment", "pupil")


@dataclass
class Paper:
    text: str
    assignment: int
    pupil: int | None
    is_there: bool = True
    work: dict = field(default_factory=dict)
    clashes: list = field(default_factory=list)


class Term:
    """Each move is made in the book and in `papers`. Ids come from the book; whose an essay is never does."""

    def __init__(self, teacher, reopen, sheet, seed):
        self.teacher, self.reopen, self.sheet, self.random = teacher, reopen, sheet, random.Random(seed)
        self.papers, self.mends, self.sent, self.count, self.undone = {}, {}, [], 0, 0

    def any(self, query, *values):
        rows = self.teacher.sql(query, *values)
        return self.random.choice(rows) if rows else None

    def new(self, kind):
        self.count += 1
        return f"{kind}{self.count}"

    def paper(self):
        there = [key for key, paper in self.papers.items() if paper.is_there]
        key = self.random.choice(there) if there else None
        return key, self.papers.get(key)

    def members(self, assignment):
        query = "SELECT pupil.id, pupil.name FROM pupil JOIN assignment USING (class) WHERE assignment.id = ?"
        return dict(self.teacher.sql(query, assignment))

    def taken_in(self, files, assignment):
        ids = {name: pupil for pupil, name in self.members(assignment).items()}
        for name, text in files.items():
            ((key,),) = self.teacher.sql("SELECT id FROM essay WHERE text = ?", text)
            self.papers.setdefault(key, Paper(text, assignment, ids.get(name.removesuffix(".txt"))))

    def upload(self):
        name, form = self.random.choice(list(CLASSES)), {}
        if not self.teacher.sql(
            "SELECT 1 FROM pupil JOIN class ON class.id = class WHERE class.name = ?", name
        ):
            form["roster"] = self.sheet(["学号", "姓名"], enumerate(CLASSES[name], 1))
        files = {
            f"{one}.txt": self.new("那天下午，我写完了作业。") for one in self.random.sample(CLASSES[name], 3)
        }
        self.teacher.create(files, high="60", **form | {"class": name})
        self.taken_in(files, self.teacher.sql("SELECT max(id) FROM assignment")[0][0])

    def upload_again(self):
        if (key := self.paper()[0]) and (members := self.members(task := self.papers[key].assignment)):
            files = dict(self.teacher.sql("SELECT source, text FROM essay WHERE assignment = ?", task))
            files.setdefault(f"{self.random.choice(list(members.values()))}.txt", self.new("补交的作文。"))
            self.teacher.add(files, task)
            self.taken_in(files, task)

    def edit(self):
        key, paper = self.paper()
        note = {"role": "note", "start": 0, "end": 2, "suggested": None, "type": "", "note": self.new("旁批")}
        if key:
            name, value = self.random.choice(
                [
                    ("mark", {"points": self.random.randint(0, 60), "taken": False}),
                    ("comment", self.new("评语")),
                    (f"own/{self.random.randint(1, 3)}", note | {"found": paper.text[:2]}),
                ]
            )
            value = None if self.random.random() < 0.15 else value  # as an undo does
            self.sent.append((key, {name: value}, self.teacher.view(key)["versions"], self.new("edit")))
            assert "version" in self.teacher.send(*self.sent[-1])
            paper.work[name] = value

    def send_again(self):
        if self.sent:
            self.teacher.send(*self.random.choice(self.sent))

    def edit_in_an_old_tab(self):
        key, paper = self.paper()
        if key and "comment" in paper.work:
            paper.clashes.append(self.new("另一个标签页"))
            assert "version" in self.teacher.send(key, {"comment": paper.clashes[-1]}, {})

    def give(self):
        key, paper = self.paper()
        if key and (members := self.members(paper.assignment)):
            was, paper.pupil = paper.pupil, self.random.choice(list(members))
            self.teacher.post(f"/essays/{key}/pupil", was=was or 0, pupil=paper.pupil)

    def move(self):
        key, paper = self.paper()
        if key:
            (task,) = self.any("SELECT id FROM assignment")
            self.teacher.post(f"/essays/{key}/assignment", was=paper.assignment, assignment=task)
            paper.assignment, paper.pupil = task, paper.pupil if paper.pupil in self.members(task) else None

    def merge(self):
        pairs = "SELECT a.id, b.id FROM pupil a JOIN pupil b USING (class) WHERE a.id != b.id"
        if pair := self.any(f"{pairs} AND (SELECT count(*) FROM pupil WHERE class = a.class) > 2"):
            self.teacher.post(f"/pupils/{pair[0]}/merge", pupil=pair[1])
            for paper in self.papers.values():
                paper.pupil = pair[1] if paper.is_there and paper.pupil == pair[0] else paper.pupil

    def renumber(self):
        if pupil := self.any("SELECT id, number, name FROM pupil"):
            key, number, name = pupil
            self.teacher.post(f"/pupils/{key}", was=f"{number} {name}", number=self.new("9"), name=name)

    def delete(self):
        key, paper = self.paper()
        kind = self.random.choice(["essay", "essay", "pupil", "assignment"])
        if not key or (kind == "pupil" and (not paper.pupil or len(self.members(paper.assignment)) < 3)):
            return
        chosen = key if kind == "essay" else getattr(paper, kind)
        self.teacher.post(f"/{kind}s/{chosen}/delete")
        for other_key, other in self.papers.items():
            other.is_there &= (other_key if kind == "essay" else getattr(other, kind)) != chosen

    def undo(self):
        """Mostly the latest, but any may be tried. The book may refuse, and must then change nothing."""
        if not self.mends:
            return
        mend = max(self.mends) if self.random.random() < 0.5 else self.random.choice(list(self.mends))
        if self.teacher.client.post(f"/key/changes/{mend}/undo").status_code != 200:
            return
        self.undone += 1
        for key, name, was in self.mends.pop(mend):
            paper = self.papers[key]
            assert (name, was) != ("is_there", False) or not (any(paper.work.values()) or paper.clashes)
            setattr(paper, name, was)

    def restart(self):
        self.teacher = self.reopen(self.teacher.book.path)

    def step(self):
        moves = [self.upload, self.upload_again, self.send_again, self.edit_in_an_old_tab, self.restart]
        moves += [
            self.give,
            self.move,
            self.merge,
            self.renumber,
            self.delete,
            *[self.edit] * 5,
            *[self.undo] * 3,
        ]
        before, move = copy.deepcopy(self.papers), self.random.choice(moves)
        move()
        for (mend,) in self.teacher.sql("SELECT id FROM mend"):
            self.mends.setdefault(mend, list(self.changes(before)))
        self.check(move.__name__)

    def changes(self, before):
        for key, paper in self.papers.items():
            if key not in before:
                yield key, "is_there", False
            else:
                yield from (
                    (key, name, getattr(before[key], name))
                    for name in PLACE
                    if getattr(before[key], name) != getattr(paper, name)
                )

    def check(self, move):
        there = {key: paper for key, paper in self.papers.items() if paper.is_there}
        held = self.teacher.sql("SELECT id, text, assignment, pupil FROM essay ORDER BY id")
        assert held == [(key, one.text, one.assignment, one.pupil) for key, one in sorted(there.items())], (
            move
        )
        with self.teacher.book.reading() as db:
            for key, paper in there.items():
                work = work_on(db, one_essay(db, key))
                clashes = [work.pop(name)["value"] for name in list(work) if name.startswith("clash/")]
                assert work == {name: value for name, value in paper.work.items() if value}, move
                assert sorted(clashes) == sorted(paper.clashes), move


@pytest.mark.parametrize("seed", range(3))
def test_nothing_that_she_confirmed_is_lost_or_given_to_another_pupil(teacher, teacher_of, sheet, seed):
    term = Term(teacher, teacher_of, sheet, seed)
    for _ in range(STEPS):
        term.step()
    assert term.undone > 3 and sum(bool(paper.work) for paper in term.papers.values()) > 3
