"""A log's events and times between their reading and their steps, in little memory."""

import marshal
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple
from weakref import finalize

from normas.errors import NormasError
from normas.storage.blocks import Block

_BYTES_IN_MEMORY = 32 << 20
# Rows that are out of order are fetched in at most so many passes, of at least so many rows.
_MOST_PASSES, _SHORTEST_PASS = 8, 200_000


class _Shelf(NamedTuple):
    """One block's events: where they are in the spool, or else themselves."""

    origin: str
    lines: Sequence[int]
    events: tuple[int, int] | list[Any]


class Rows:
    """Rows are numbered from 0, as they stand in the file.

    Attributes:
        times: The time cell of each run of neighbouring rows that share one.
        run_lengths: How many rows each run has.
    """

    def __init__(self) -> None:
        self._spool = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        finalize(self, self._spool.close)
        self._shelves: list[_Shelf] = []
        self._starts = [0]
        self.times: list[Any] = []
        self.run_lengths = array("q")

    def __len__(self) -> int:
        return self._starts[-1]

    def add(self, block: Block, times: Sequence[Any], events: list[Any]) -> None:
        """Take in a block's rows."""
        if bool in set(map(type, times)):  # True must not join a run of 1
            times = [str(cell) if isinstance(cell, bool) else cell for cell in times]
        for cell, run in groupby(times):
            self.times.append(cell)
            self.run_lengths.append(len(list(run)))
        lines = block.lines if isinstance(block.lines, range) else array("q", block.lines)
        try:
            self._shelves.append(_Shelf(block.origin, lines, self._spooled(marshal.dumps(events))))
        except ValueError:  # a table's cell may hold any object
            self._shelves.append(_Shelf(block.origin, lines, events))
        self._starts.append(len(self) + len(events))

    def _spooled(self, data: bytes) -> tuple[int, int]:
        try:
            return self._spool.tell(), self._spool.write(data)
        except OSError as cause:
            raise NormasError(
                f"the log's rows cannot be sorted: {cause}; set TMPDIR to a folder with room"
            ) from None

    def _events(self, shelf: _Shelf) -> list[Any]:
        if isinstance(shelf.events, list):
            return shelf.events
        start, size = shelf.events
        self._spool.seek(start)
        events: list[Any] = marshal.loads(self._spool.read(size))
        return events

    def place(self, row: int) -> str:
        """A row's file and line."""
        index = bisect_right(self._starts, row) - 1
        shelf = self._shelves[index]
        return f"{shelf.origin}:{shelf.lines[row - self._starts[index]]}"

    def place_of_run(self, run: int) -> str:
        """That of a run's first row."""
        return self.place(sum(self.run_lengths[:run]))

    def row_order(self, run_order: Sequence[int]) -> Any:
        """The rows of runs that are in this order."""
        import numpy as np

        starts = np.array([0, *accumulate(self.run_lengths)])[run_order]
        lengths = np.frombuffer(self.run_lengths, np.int64)[run_order]
        return np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(len(self))

    def events(self, order: Any = None) -> Iterator[list[Any]]:
        """The events, many at a time: as they stand, or of the rows in an array's order."""
        if order is None:
            yield from map(self._events, self._shelves)
            return
        size = max(_SHORTEST_PASS, len(self) // _MOST_PASSES + 1)
        for start in range(0, len(self), size):
            rows = order[start : start + size]
            ascending = rows.argsort()
            wanted = rows[ascending]
            bounds = wanted.searchsorted(self._starts).tolist()
            found: list[Any] = []
            for index, shelf in enumerate(self._shelves):
                own = wanted[bounds[index] : bounds[index + 1]] - self._starts[index]
                if len(own):
                    found += map(self._events(shelf).__getitem__, own.tolist())
            yield list(map(found.__getitem__, ascending.argsort().tolist()))
