"""Watching an answer as it runs, to stop endless loops and calls that hand over the work.

Python's trace hook needs no signals, threads or processes, so this works on Windows too.
"""

import dis
import sys
import time
from collections.abc import Callable, Collection
from types import FrameType
from typing import Any

FORBIDDEN = ("course_lib", "sklearn", "scipy.cluster", "scipy.sparse.csgraph")
# The limit is on processor time, which a busy machine does not use up. An answer that only waits
# uses none, so it is stopped after this many times the limit.
WAITING_FACTOR = 10
# `while True: pass` is this one instruction, for which Python 3.11 reports no new line.
JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])


class Stopped(BaseException):
    """Ends the answer. It is no `Exception`, so that `except Exception` lets it through."""

    def __init__(self, watch: "Watch") -> None:
        self.watch = watch

    def __del__(self) -> None:
        # Python drops a trace hook that raises. If a bare `except:` swallows this, hook in again.
        if self.watch.running:
            sys._getframe(1).f_trace = self.watch.on_line
            sys.settrace(self.watch.on_call)


class Discard:
    """A stream that keeps nothing, however much an answer prints."""

    def write(self, text: str) -> int:
        return len(text)

    def flush(self) -> None:
        pass


class Watch:
    """Runs one call, and notes which of the `answers` and which forbidden library it called."""

    def __init__(self, answers: Collection[str], seconds: float) -> None:
        self.answers = answers
        self.seconds = seconds
        self.called: set[str] = set()
        self.forbidden = ""
        self.timed_out = False
        self.running = False
        self.import_started: float | None = None

    def call(self, function: Callable, arguments: tuple) -> Any:
        self.deadline = time.thread_time() + self.seconds
        self.waiting_deadline = time.monotonic() + WAITING_FACTOR * self.seconds
        previous = sys.gettrace()
        self.running = True
        sys.settrace(self.on_call)
        try:
            return function(*arguments)
        finally:
            self.running = False
            sys.settrace(previous)

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Callable | None:
        module = f"{frame.f_globals.get('__name__')}."
        if self.import_started is not None or module == f"{__name__}.":
            return None
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            self.import_started = time.thread_time()
            return self.on_import
        if module.startswith("numpy."):
            return None
        for library in FORBIDDEN:
            # Code from no file, such as an example in a docstring, is not the library's own.
            if module.startswith(f"{library}.") and not frame.f_code.co_filename.startswith("<"):
                self.forbidden = library
                raise Stopped(self)
        if frame.f_code.co_qualname in self.answers:
            self.called.add(frame.f_code.co_qualname)
        frame.f_trace_opcodes = JUMP_TO_ITSELF in frame.f_code.co_code
        return self.on_line

    def on_line(self, frame: FrameType, event: str, arg: Any) -> Callable:
        if event in ("line", "opcode") and (
            time.thread_time() > self.deadline or time.monotonic() > self.waiting_deadline
        ):
            self.timed_out = True
            raise Stopped(self)
        return self.on_line

    def on_import(self, frame: FrameType, event: str, arg: Any) -> Callable:
        """Imports are free: neither their calls nor their time count."""
        if event == "return" and self.import_started is not None:
            self.deadline += time.thread_time() - self.import_started
            self.import_started = None
        return self.on_import
