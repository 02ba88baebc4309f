"""Runs the `foothill` command, with a folder in the cache for each source and its flags."""

import contextlib
import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from foothill import _core

_TOOLKIT = Path(_core.__file__).parent / "toolkit"
_COMMAND = _TOOLKIT / "bin/foothill"


class BuildError(RuntimeError):
    """The compiler's messages."""


@contextlib.contextmanager
def built_operators(folder: Path, only: str | None, flags: list[str]) -> Iterator[Path]:
    options = [] if only is None else ["--only", only]
    with _cache_folder(folder, *options, *flags) as home:
        _run("op", "build", folder, "-o", home, *options, "--", *flags)
        built = home / "opp/vendors/customize/op_api/lib/libcust_opapi.so"
        # A process never loads a second library from one path.
        library = home / f"{_digest(built.read_bytes())}.so"
        if not library.exists():
            _publish(shutil.copyfile(built, home / "partial"), library)
        yield library


@contextlib.contextmanager
def built_kernels(file: Path, flags: list[str]) -> Iterator[tuple[Path, list[str]]]:
    """Gives the library and the names of its entries."""
    compile_ = ["cc", "-x", "c++", os.fspath(file), "-x", "none", "-I", os.fspath(file.parent)]
    with _cache_folder(file, *flags) as home:
        headers = home / "launch"
        # A file may include its own launch headers, which exist only once they are written.
        text = _attempt(*compile_, *flags, "-I", headers, "-E").stdout
        library = home / f"{_digest(text, _run('cc', '--version'), _toolkit_stamp())}.so"
        if not library.exists():
            shutil.rmtree(headers, ignore_errors=True)
            # With public symbols, an edited kernel would share its statics with its earlier self.
            shared = ["-shared", "-fPIC", "-fvisibility=hidden", "-Wl,-Bsymbolic"]
            _run(*compile_, *shared, *flags, "-o", home / "partial")
            _run(*compile_, *flags, "--launch-headers", headers / "all.h")
            _publish(home / "partial", library)
        stems = [header.stem for header in headers.glob("aclrtlaunch_*.h")]
        yield library, sorted(stem.removeprefix("aclrtlaunch_") for stem in stems)


@contextlib.contextmanager
def _cache_folder(source: Path, *words: str) -> Iterator[Path]:
    """It waits while another thread or process has the folder."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute()
    parts = (str(source), str(_TOOLKIT), os.environ.get("FOOTHILL_CXX", ""), *words)
    key = _digest(*map(os.fsencode, parts))
    home = cache / "foothill/ascendc" / key
    home.mkdir(parents=True, exist_ok=True)
    with (home / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            yield home
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # a forked child may have the file open still


def _publish(partial: Path, library: Path) -> None:
    for earlier in library.parent.glob("*.so"):
        earlier.unlink()
    partial.rename(library)


def _toolkit_stamp() -> bytes:
    return str(_COMMAND.stat().st_mtime_ns).encode()


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:32]


def _attempt(*words: str | Path) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run([_COMMAND, *words], stdin=subprocess.DEVNULL, capture_output=True)


def _run(*words: str | Path) -> bytes:
    done = _attempt(*words)
    messages = done.stderr.decode(errors="replace")
    if done.returncode != 0:
        raise BuildError(messages.strip() or f"the build ended with status {done.returncode}")
    sys.stderr.write(messages)
    return done.stdout
