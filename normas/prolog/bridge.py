"""One thread owns SWI-Prolog, and every other thread hands it requests.

Only data crosses: a request is read and never called, and a reply is one string.
"""

import atexit
import ctypes
import os
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

from normas.errors import NormasError
from normas.prolog.loading import LOGIC, load_engine
from normas.prolog.terms import Term
from normas.prolog.wire import decode_reply, encode_request

_C_STACK_BYTES = 64 << 20
_PROLOG_STACK_BYTES = 512 << 20
# With this much room, most requests end before any garbage is collected.
_SPARE_CELLS = 1 << 19
_SECONDS_AT_EXIT = 2
_HOW_TO_INSTALL = (
    "install it with `sudo apt-get install swi-prolog-nox` or `brew install swi-prolog`, "
    "and put swipl on PATH"
)

_Serve = Callable[[bytes, bytes], bytes]


class EngineFailure(Exception):
    """The engine threw `error`, which the caller puts into words."""

    def __init__(self, error: Term) -> None:
        super().__init__(error)
        self.error = error


def _start_prolog() -> _Serve:
    try:
        from pyswip import Prolog, core
    except Exception as cause:  # pyswip raises several kinds when it finds no library
        raise NormasError(f"SWI-Prolog was not found: {_HOW_TO_INSTALL}") from cause
    atexit.unregister(core.cleanupProlog)  # it would clean up from the wrong thread

    def holds(goal: str) -> bool:
        return bool(list(Prolog.query(f"\\+ \\+ ({goal})")))

    ready = "current_prolog_flag(version, V), V >= 90000, exists_source(library(time))"
    if not (found := list(Prolog.query(ready))):
        raise NormasError(f"SWI-Prolog 9 or newer is needed, with its libraries: {_HOW_TO_INSTALL}")
    holds(
        f"set_prolog_flag(stack_limit, {_PROLOG_STACK_BYTES}), "
        f"set_prolog_stack(global, min_free({_SPARE_CELLS})), "
        f"set_prolog_stack(trail, min_free({_SPARE_CELLS // 8}))"
    )
    load_engine(holds, LOGIC / "engine" / "service.pl", found[0]["V"])
    entry = core.PL_predicate("serve", 3, "normas_service")
    flags = core.PL_Q_NODEBUG | core.PL_Q_CATCH_EXCEPTION
    # Each conversion of text takes a buffer that stays until it is released. pyswip gives the
    # releasing function a pointer where SWI-Prolog.h has a value, so both are bound anew here.
    library = core._lib
    mark_buffers = library["PL_mark_string_buffers"]
    release_buffers = library["PL_release_string_buffers_from_mark"]

    def serve(request: bytes, packed: bytes) -> bytes:
        frame, mark = core.PL_open_foreign_frame(), ctypes.c_size_t()
        mark_buffers(ctypes.byref(mark))
        try:
            args = core.PL_new_term_refs(3)
            for slot, text in enumerate((request, packed)):
                core.PL_put_chars(args + slot, core.PL_STRING | core.REP_UTF8, len(text), text)
            reply = ctypes.c_char_p()
            if not core.PL_call_predicate(None, flags, entry, args) or not core.PL_get_chars(
                args + 2, ctypes.byref(reply), core.CVT_STRING | core.REP_UTF8
            ):
                raise RuntimeError("the Prolog engine gave no reply")
            return reply.value or b""
        finally:
            release_buffers(mark)
            core.PL_discard_foreign_frame(frame)

    return serve


class _Owner:
    def __init__(self) -> None:
        self.requests: SimpleQueue[tuple[bytes, bytes, Reply | None]] = SimpleQueue()
        self.process: int | None = None
        self._lock = threading.Lock()

    def start(self) -> None:
        with self._lock:
            if self.process is None:
                usual = threading.stack_size(_C_STACK_BYTES)
                threading.Thread(target=self._run, name="normas-prolog", daemon=True).start()
                threading.stack_size(usual)
                self.process = os.getpid()
                atexit.register(self._finish)
        if self.process != os.getpid():
            raise NormasError(
                "this process was forked from one that already ran Prolog; "
                'start workers with multiprocessing.get_context("spawn")'
            )

    def _finish(self) -> None:
        """Let what was posted end, since Prolog must not be at work as the process exits."""
        if self.process == os.getpid():
            self.requests.put((encode_request("version", ()).encode(), b"", last := Reply()))
            last.wait(_SECONDS_AT_EXIT)

    def _run(self) -> None:
        serve = None
        while True:
            request, packed, reply = self.requests.get()
            answer: bytes | Exception
            try:
                serve = serve or _start_prolog()
                answer = serve(request, packed)
            except Exception as error:
                answer = error
            if reply:
                reply.give(answer)


_owner = _Owner()


class Reply:
    """What the engine answers to one request. It is kept even if Ctrl-C ends the wait for it."""

    def __init__(self) -> None:
        self._answer: bytes | Exception | None = None
        self._term: Any = None
        self._pending = threading.Lock()  # a Future would cost as much as a small step does
        self._pending.acquire()

    def give(self, answer: bytes | Exception) -> None:
        """End the wait, with the engine's text or with what kept it from answering."""
        self._answer = answer
        self._pending.release()

    def wait(self, seconds: float) -> None:
        """Wait for the answer, but no longer than this."""
        self._pending.acquire(timeout=seconds)

    def _decoded(self) -> Any:
        if self._term is None:
            while self._answer is None:
                self._pending.acquire()
            if isinstance(self._answer, Exception):
                raise self._answer
            self._term = decode_reply(self._answer.decode())
        return self._term

    @property
    def succeeded(self) -> bool:
        """Whether the request has been carried out, with no error."""
        return isinstance(self._answer, bytes) and self._decoded()[0] == "ok"

    def result(self) -> Any:
        """Wait for the result, or raise `EngineFailure`."""
        status, result = self._decoded()
        if status == "failed":
            raise EngineFailure(result)
        return result


def call(operation: str, *arguments: Any, packed: str = "", reply: Reply | None = None) -> Any:
    """Run an operation of `service.pl`, and wait for its result, which `reply` also gets."""
    if _owner.process != os.getpid():
        _owner.start()
    reply = reply or Reply()
    try:
        request = encode_request(operation, arguments).encode(), packed.encode()
    except UnicodeEncodeError as cause:
        bad = cause.object[cause.start : cause.end]
        raise NormasError(f"a name holds {bad!a}, which is not valid Unicode") from None
    _owner.requests.put((*request, reply))
    return reply.result()


def post(operation: str, *arguments: Any) -> None:
    """Queue an operation without waiting, which is safe inside a finalizer."""
    _owner.requests.put((encode_request(operation, arguments).encode(), b"", None))
