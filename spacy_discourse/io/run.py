"""The bookkeeping of one `annotate` run: what is left to do, what failed, and how far it is."""

import sys
from collections.abc import Iterable, Iterator
from typing import Self

from tqdm import tqdm

from ..display.text import printable
from ..errors import FormatError
from .outputs import Output
from .sources import Text
from .worker import Result


class Run:
    def __init__(self, output: Output, *, is_quiet: bool) -> None:
        self.failures = 0
        self._output = output
        finished = len(output.progress.finished) if output.progress else 0
        if finished:
            print(f"Resuming after {finished} finished texts.", file=sys.stderr)
        self._bar = tqdm(initial=finished, unit=" texts", disable=is_quiet or None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, *_: object) -> None:
        self._bar.close()
        progress = self._output.progress
        # If finished texts could not be read this time, the run is not over.
        if kind is None and not (self.failures and progress and progress.unseen):
            self._output.end()
        elif progress and progress.path.exists():
            print("Stopped. Run the same command to go on from here.", file=sys.stderr)

    def to_do(self, items: Iterable[Text | FormatError]) -> Iterator[Text]:
        for item in items:
            if isinstance(item, FormatError):
                self._fail(str(item))
            elif not self._output.has(item):
                yield item

    def write(self, results: Iterable[Result]) -> None:
        for name, digest, data, error in results:
            if error:
                self._fail(error)
            else:
                self._output.write(name, digest, data)
                self._bar.update()

    def _fail(self, message: str) -> None:
        self.failures += 1
        tqdm.write(f"Error: {printable(message)}", file=sys.stderr)
