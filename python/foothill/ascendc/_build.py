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
        _run(
            "op", "build", folder, "-o", home, "--compile-commands", "none", *options, "--", *flags
        )
        built = home / "opp/vendors/customize/op_api/lib/libcust_opapi.so"
        # A process never loads a second library from one path.
        library = home / f"{_digest(built.read_bytes())}.so"
        if not library.exists():
            _remove_libraries(home)
            shutil.copyfile(built, home / "partial").rename(library)
        yield library


@contextlib.contextmanager
def built_kernels(file: Path, flags: list[str]) -> Iterator[tuple[Path, list[str]]]:
    """Gives the library and the names of its entries."""
    compile_ = ["cc", "-x", "c++", os.fspath(file), "-x", "none", "-I", os.fspath(file.parent)]
    with _cache_folder(file, *flags) as home:
        headers = home / "launch"
        # With public symbols, an edited kernel would share its statics with its earlier self.
        shared = ["-shared", "-fPIC", "-fvisibility=hidden", "-Wl,-Bsymbolic"]
        # The command compiles only what has changed, but always links, so it sees a new library.
        _run(*compile_, *shared, *flags, "--cache", home / "objects", "-o", home / "partial")
        library = home / f"{_digest((home / 'partial').read_bytes())}.so"
        if library.exists():
            (home / "partial").unlink()
        else:
            # An earlier library must not outlive its headers, which name its entries.
            _remove_libraries(home)
            shutil.rmtree(headers, ignore_errors=True)
            _run(*compile_, *flags, "--launch-headers", headers / "all.h")
            (home / "partial").rename(library)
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
    with _closed_streams_held(), (home / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            yield home
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # a forked child may have the file open still


def _remove_libraries(home: Path) -> None:
    for library in home.glob("*.so"):
        library.unlink()


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:32]


@contextlib.contextmanager
def _closed_streams_held() -> Iterator[None]:
    """A file that took a closed descriptor from 0 to 2 would receive the process's messages."""
    with contextlib.ExitStack() as placeholders:
        while (number := os.open("/", os.O_PATH)) <= 2:
            placeholders.callback(os.close, number)
        os.close(number)
        yield


def _run(*words: str | Path) -> None:
    with subprocess.Popen(
        [_COMMAND, *words],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as command:
        try:
            messages = command.communicate()[1].decode(errors="replace")
        except BaseException:
            # If it were killed, it would leave its compilers and temporary files behind.
            command.terminate()
            command.wait()
            raise
    if command.returncode != 0:
        raise BuildError(messages.strip() or f"the build ended with status {command.returncode}")
    if messages and sys.stderr is not None:
        with contextlib.suppress(OSError):
            sys.stderr.write(messages)
