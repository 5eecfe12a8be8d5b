"""Running one poll in a forked child, where it can really be killed or run out of disk."""

import multiprocessing
import os
import resource
import signal
from itertools import count

from bot.errors import Trouble, UsageError
from bot.ledger.ledger import Ledger
from bot.sites.http import Session
from bot.sites.protocols import LoginFailed


class Killed(Trouble):
    pass


def at_point(point, happen):
    """From now on, number the moments before and after each commit and each write, and `happen` at one."""
    moments = count()

    def around(act, counts):
        def wrapped(*arguments, **options):
            is_point = counts(*arguments, **options)
            if is_point and next(moments) == point:
                happen()
            result = act(*arguments, **options)
            if is_point and next(moments) == point:
                happen()
            return result

        return wrapped

    def is_write(session, method, url, *_, data=(), **options):
        return method == "POST" and ("comment" in data or "summary" in data or "json" in options)

    Ledger.commit = around(Ledger.commit, lambda ledger: ledger._database.in_transaction)
    Session.request = around(Session.request, is_write)


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def fill_disk():
    """No file of this process can be written any further, as on a full disk."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def _may_pass(error):
    return isinstance(error, Trouble) and not isinstance(error, UsageError | LoginFailed)


class Child:
    def __init__(self, work):
        context = multiprocessing.get_context("fork")
        self._results, sender = context.Pipe(duplex=False)

        def run():
            try:
                work()
            except Exception as error:
                sender.send(Trouble(str(error)) if _may_pass(error) else AssertionError(repr(error)))
            else:
                sender.send(None)

        self._process = context.Process(target=run)
        self._process.start()
        sender.close()

    def result(self):
        """What the work raised, if anything."""
        try:
            return self._results.recv() if self._results.poll(120) else AssertionError("The poll never ended.")
        except EOFError:
            return Killed("The process was killed.")
        finally:
            self._process.kill()
            self._process.join()
            self._results.close()
