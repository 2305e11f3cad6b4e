"""The second reader's work for the pages, in a thread that mostly waits for its server."""

import threading
from contextlib import suppress
from dataclasses import replace
from sqlite3 import Row
from typing import TYPE_CHECKING, NamedTuple

from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.reader.address import Address
from clsi.web.book import essays, findings, pupils, reviews
from clsi.web.book.assignments import one_assignment
from clsi.web.book.file import Book, Db, Gone, revise, setting
from clsi.web.book.rubrics import rubric_of
from clsi.web.book.scripts import undrafted

if TYPE_CHECKING:
    from clsi.reader.reader import Reader, Review

_PAUSE = 0.5  # seconds, while the checker has yet to reach an essay


class ReaderChoice(NamedTuple):
    address: Address
    model: str | None

    def reader(self) -> "Reader":
        """It keeps no cache: the book has its answers, and forgets them with their essays."""
        from clsi.reader.client import Client
        from clsi.reader.reader import Reader

        return Reader(Client(self.address, self.model, cached=False))


class ReaderProgress(NamedTuple):
    done: int
    waiting: int
    trouble: Message | None


class SecondReader:
    """`choice` is the command line's. Without one, it is the book's, which is never another computer."""

    def __init__(self, book: Book, choice: ReaderChoice | None = None) -> None:
        self.book, self.remote_allowed = book, bool(choice and choice.address.remote_allowed)
        self.trial: Message | None = None  # how the test of a setting went
        self._wanted: dict[int, None] = {}  # assignments, the most urgent last
        self._changed, self._thread = threading.Condition(), threading.Thread(target=self._work, daemon=True)
        with book.reading() as db, suppress(ClsiError):
            if not choice and (url := setting(db, "reader")):
                choice = ReaderChoice(Address.of(url), setting(db, "reader_model"))
        self.choose(choice)

    def choose(self, choice: ReaderChoice | None) -> None:
        """What failed is then tried again."""
        with self._changed:
            self.choice = choice
            self.faults: dict[int, Message] = {}  # by essay
            self.refusal: Message | None = None  # of the setting, which stops all reading
            self.notice = choice and choice.address.notice(choice.model if self.remote_allowed else None)
            self._reader: Reader | None = None

    def state(self) -> tuple[object, ...]:
        return self.choice, len(self.faults), self.refusal, self.trial, self.notice

    def follow(self, db: Db, task: Row) -> ReaderProgress | None:
        """How far it is with an assignment. It takes that one next, if anything is left."""
        if not (choice := self.choice):
            return None
        from clsi.reader.faults import told

        lacking, done = reviews.unreviewed(db, task, choice.model)
        faults = [fault for one in lacking if (fault := self.faults.get(one["id"]))]
        waiting = 0 if self.refusal else len(lacking) - len(faults)
        with self._changed:
            if waiting:
                self._wanted.pop(task["id"], None)
                self._wanted[task["id"]] = None
                self._changed.notify()
                if not self._thread.ident:
                    self._thread.start()
        return ReaderProgress(done, waiting, self.refusal or (told(faults) if faults else None))

    def test(self, choice: ReaderChoice) -> None:
        def run() -> None:
            try:
                outcome = choice.reader().trial()
            except ClsiError as error:
                outcome = error.args[0]
            if self.trial is begun:
                self.trial = outcome

        self.trial = begun = Message("reader_page.testing")
        threading.Thread(target=run, daemon=True).start()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._wanted)
                assignment, choice, faults = next(reversed(self._wanted)), self.choice, self.faults
            try:
                if choice and not self.refusal and self._read_next(assignment, choice, faults):
                    continue
            except Gone:
                pass
            except Exception as error:  # whatever went wrong, she can go on marking, and the page says why
                cause = error.args[0] if isinstance(error, ClsiError) else repr(error)
                if faults is self.faults:
                    self.refusal = Message("reader_page.stopped", cause=cause)
            with self._changed:
                if faults is self.faults:  # or she has chosen anew meanwhile
                    del self._wanted[assignment]

    def _read_next(self, assignment: int, choice: ReaderChoice, faults: dict[int, Message]) -> bool:
        """Whether there may be more to do."""
        from clsi.reader.questions import for_ratings

        with self.book.reading() as db:
            task = one_assignment(db, assignment)
            lacking = [
                one for one in reviews.unreviewed(db, task, choice.model)[0] if one["id"] not in faults
            ]
            classmates = list(map(pupils.as_pupil, pupils.pupils_of(db, task["class"])))
        if not (essay := next((one for one in lacking if one["checked"]), None)):
            threading.Event().wait(_PAUSE * bool(lacking))
            return bool(lacking)
        read = replace(given := essays.as_essay(essay), pupil=essays.writer(essay) or given.pupil)
        reader = self._reader or choice.reader()
        with self._changed:
            if faults is not self.faults:
                return True
            self._reader = reader
        reader.brief(classmates, task["writers"])
        reader.criteria = rubric.criteria if (rubric := rubric_of(task)) else ()
        review = None if essay["finished"] else reader.review(read)  # which is then only rated, to learn from
        fault, asked = reader.fault(read), for_ratings(reader.learner, reader.criteria)
        rating = None if fault else next(reader.rate([read], *asked))
        if faults is not self.faults:
            return True
        self.notice = reader.client.notice
        if fault := fault if review else reader.fault(read):
            faults[essay["id"]] = fault
            return True
        with suppress(Gone), self.book.writing() as db:
            if (now := essays.one_essay(db, essay["id"]))["text"] == essay["text"] and now["checked"]:
                _keep(db, now, reviews.basis(essay, task["writers"], choice.model), review)
                if rating:
                    reviews.keep_rating(db, now["id"], reader.name, asked[0], rating)
                if len(lacking) == 1:  # so that the suggestions are fitted once, and not for each rating
                    revise(db)
        return True


def _keep(db: Db, essay: Row, basis: str, review: "Review | None") -> None:
    from clsi.marking.pipeline import new_findings

    reviews.keep_review(db, essay, basis, review.comment if review else reviews.content_of(db, essay["id"]))
    script = undrafted(db, essay)
    for one in new_findings(script.essay, script.findings, review.edits if review else (), tentative=True):
        findings.add_finding(db, essay, one)
