"""Progress of long loops, as log lines."""

import logging
import time
from collections.abc import Collection, Iterator

logger = logging.getLogger("dawnsift.progress")
QUIET_SECONDS = 10.0


class Progress:
    """A reporter of progress that logs at most one message every `QUIET_SECONDS`."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def say(self, message: str) -> None:
        """Log the message, unless it comes too soon after the last one or after the start."""
        if time.monotonic() - self._last >= QUIET_SECONDS:
            # In a script that has set up no logging, only warnings reach the terminal.
            logger.log(logging.INFO if logger.hasHandlers() else logging.WARNING, message)
            self._last = time.monotonic()


def track[T](items: Collection[T], what: str) -> Iterator[T]:
    """Yield the items, and say now and then how many are done."""
    progress = Progress()
    for done, item in enumerate(items, 1):
        yield item
        progress.say(f"{what}: {done} of {len(items)}")
