"""Load the engine, from SWI-Prolog's quick-load format where that has been kept.

Reading the source takes twice as long. The compiled file is kept where Python keeps its own
bytecode, and on the same terms. Its name changes with any edit to the source.
"""

import os
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path
from tempfile import mkstemp

from normas.prolog.terms import term_text

_PACKAGE = Path(__file__).resolve().parent.parent
LOGIC = _PACKAGE / "logic" if (_PACKAGE / "logic").is_dir() else _PACKAGE.parent / "logic"

_OPTIONS = "imports([]), encoding(utf8), optimise(true)"


def load_engine(holds: Callable[[str], bool], service: Path, version: int) -> None:
    """Load `service` and all that it uses. `holds` runs a goal in SWI-Prolog of this version."""
    compiled = _compiled_path(service, version)
    if version < 100_000:  # the format has been tried with version 9 only
        load = f"load_files({term_text(str(compiled))}, [{_OPTIONS}])"
        if os.access(compiled, os.R_OK) and holds(f"catch({load}, _, fail)"):
            return
        if not sys.dont_write_bytecode:
            with suppress(OSError):
                _compile(holds, service, compiled)
    holds(f"load_files({term_text(str(service))}, [if(not_loaded), {_OPTIONS}])")


def _compiled_path(service: Path, version: int) -> Path:
    states = ((str(path), path.stat()) for path in sorted(service.parent.rglob("*.pl")))
    stamp = repr([(name, state.st_size, state.st_mtime_ns) for name, state in states])
    name = f"engine-{version}-{zlib.crc32(stamp.encode()):08x}.qlf"
    return Path(cache_from_source(__file__)).with_name(name)


def _compile(holds: Callable[[str], bool], service: Path, compiled: Path) -> None:
    """Compiling loads the source too. Other processes see the file whole, or not at all."""
    compiled.parent.mkdir(parents=True, exist_ok=True)
    handle, name = mkstemp(".pl", "draft-", compiled.parent)
    source, draft = Path(name), Path(name).with_suffix(".qlf")
    try:
        with open(handle, "w", encoding="utf-8") as stream:
            stream.write(f":- use_module({term_text(str(service))}, []).\n")
        build = f"qcompile({term_text(name)}, [include(user), {_OPTIONS}])"
        if holds(f"catch({build}, _, fail), statistics(errors, 0)"):
            for older in compiled.parent.glob("engine-*.qlf"):
                older.unlink(missing_ok=True)
            draft.replace(compiled)
    finally:
        source.unlink(missing_ok=True)
        draft.unlink(missing_ok=True)
