"""Work that may be too slow for a page to wait for."""

import time
from collections.abc import Callable
from threading import Lock, Thread
from typing import Generic, TypeVar

from bot.errors import Trouble, log

T = TypeVar("T")
_PATIENCE_SECONDS = 0.08
_RETRY_SECONDS = 60


class Background(Generic[T]):
    """The latest result of some work, which is done in a thread of its own."""

    def __init__(self) -> None:
        self.value: T | None = None
        self._key: object = None  # of the value
        self._retry_at = 0.0
        self._worker: Thread | None = None
        self._lock = Lock()

    @property
    def has_failed(self) -> bool:
        return time.monotonic() < self._retry_at

    def refresh(self, key: object, work: Callable[[], T]) -> bool:
        """Do the work again unless its `key` is as it was. Return whether the value is now that key's."""
        with self._lock:
            is_busy = self._worker is not None and self._worker.is_alive()
            if key == self._key or is_busy or self.has_failed:
                return key == self._key
            worker = self._worker = Thread(target=self._do, args=(key, work), daemon=True)
            worker.start()
        worker.join(_PATIENCE_SECONDS)
        return key == self._key

    def _do(self, key: object, work: Callable[[], T]) -> None:
        try:
            self.value, self._key = work(), key
        except Exception as error:
            log.warning("The console cannot finish a page. %s", error, exc_info=not isinstance(error, Trouble))
            self._retry_at = time.monotonic() + _RETRY_SECONDS
