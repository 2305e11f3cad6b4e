"""Giving essays that were handed in as pictures their text. Typed essays pass through, and load nothing."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from clsi.files.essays.essay import Essay
from clsi.files.tables.pupils import Pupil
from clsi.messages import Message
from clsi.progress import progress
from clsi.threads import core_count, in_threads, one_blas_thread

if TYPE_CHECKING:
    from clsi.wfst.transducer import Wfst

_log = logging.getLogger(__name__)
_MOST_AT_ONCE = 4  # pages, each of which takes some 200 MB while it is read


@dataclass(frozen=True)
class Transcriber:
    lm: Callable[[], "Wfst"]
    pages: int | None = None  # in each essay of a scanner's stack
    jobs: int | None = None
    on_page: Callable[[int, int], object] | None = None  # told how many pages are read, and of how many

    def __call__(self, essays: Iterable[Essay], pupils: Sequence[Pupil] = ()) -> Iterator[Essay]:
        """From the first picture on all are gathered, since an essay's last page may come last of all."""
        essays = iter(essays)
        for essay in essays:
            if essay.is_unread:
                yield from self._read([essay, *progress(essays, Message("handwriting.opening"))], pupils)
            else:
                yield essay

    def _read(self, essays: list[Essay], pupils: Sequence[Pupil]) -> Iterator[Essay]:
        from clsi.handwriting.cache import forget_old_readings, reading_of
        from clsi.handwriting.composing import Leaf, composed
        from clsi.handwriting.grouping import Bundle, Grouper

        forget_old_readings()
        wfst, leaves = self.lm(), []
        pages = [page for essay in essays if essay.is_unread for page in essay.pages]
        jobs = min(core_count(self.jobs), _MOST_AT_ONCE)
        with one_blas_thread():
            read = in_threads(lambda page: Leaf(page, reading_of(page, wfst)), pages, jobs)
            for leaf in progress(read, Message("handwriting.reading"), len(pages)):
                leaves.append(leaf)
                if self.on_page:
                    self.on_page(len(leaves), len(pages))
        waiting, grouper = iter(leaves), Grouper(pupils, self.pages)
        handed_in = [
            Bundle(place, essay, list(islice(waiting, len(essay.pages))))
            for place, essay in enumerate(essays)
            if essay.is_unread
        ]
        found = [(place, essay) for place, essay in enumerate(essays) if not essay.is_unread]
        for bundle in (bundles := grouper.essays(handed_in)):
            essay = composed(bundle.essay, bundle.leaves, wfst, grouper.signature(bundle), bundle.queries)
            found.append((bundle.place, essay))
            for doubt in essay.doubts.values():
                _log.warning(Message("common.labelled", label=essay.place, text=doubt))
        if any(bundle.queries for bundle in bundles):
            _log.warning(Message("handwriting.how_to_group"))
        return (essay for _, essay in sorted(found, key=lambda pair: pair[0]))
