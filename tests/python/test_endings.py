"""Kernels that crash or never end, each in a process of its own."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

FRAGILE = Path(__file__).parents[1] / "programs/fragile"

PRELUDE = f"""
import os, numpy as np
from foothill import ascendc
fragile = ascendc.load({str(FRAGILE)!r})
def call(part):
    os.environ["BREAK"] = part
    fragile(np.ones(8, np.float32))
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path_factory.mktemp("cache"))}

    def run(code, *tool):
        command = [*tool, sys.executable, "-c", PRELUDE + code]
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)

    return run


def place_of(part):
    file = FRAGILE / ("op_kernel" if part in ("kernel", "bounds") else "op_host") / "fragile.cpp"
    lines = file.read_text().splitlines()
    return (
        f"fragile.cpp:{next(n for n, text in enumerate(lines, 1) if text.endswith(f'// {part}'))}"
    )


@pytest.mark.parametrize("part", ["definition", "shape", "tiling", "kernel"])
def test_a_crash_names_its_part_and_its_line(run, part):
    # Python's own handler comes between the crash and Foothill's.
    done = run(f"call(''); import faulthandler; faulthandler.enable(); call({part!r})")
    ending = signal.SIGABRT if part == "kernel" else signal.SIGSEGV
    assert done.returncode == -ending
    assert f"{place_of(part)}: error: crash: the {part}" in done.stderr
    assert f"Fragile crashed with {ending.name}" in done.stderr


def test_check_sees_an_error_that_a_thread_of_a_child_swallowed(run):
    code = """
from concurrent.futures import ThreadPoolExecutor
if os.fork() == 0:
    error = ThreadPoolExecutor().submit(call, "bounds").exception()
    os._exit(0 if isinstance(error, ascendc.KernelError) else 1)
assert os.wait()[1] == 0
call("")
"""
    done = run(code, "foothill", "check", "--")
    assert done.returncode == 1
    assert f"{place_of('bounds')}: error: gm-bounds" in done.stderr
    # The kernel calls host code and writes no output, which are the two warnings.
    assert "foothill check: 1 error and 2 warnings in 2 kernel launches\n" in done.stderr


def test_ctrl_c_ends_a_call_and_the_process_goes_on(run):
    # The handler is Ctrl-C's own. It raises only once the call has reached the native module.
    code = """
import linecache, signal
def interrupt(number, frame):
    if ".run(" in linecache.getline(frame.f_code.co_filename, frame.f_lineno):
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.default_int_handler(number, frame)
signal.signal(signal.SIGALRM, interrupt)
for part in "issuing", "silent":
    signal.setitimer(signal.ITIMER_REAL, 0.2, 0.2)
    try:
        call(part)
    except KeyboardInterrupt:
        print(part, flush=True)
    call("")
if os.fork() == 0:
    call("")
    os._exit(0)
assert os.wait()[1] == 0
signal.setitimer(signal.ITIMER_REAL, 0.2, 0.2)
call("endless")
"""
    done = run(code)
    assert done.stdout.split() == ["issuing", "silent"]
    assert done.returncode == -signal.SIGINT and done.stderr.endswith("KeyboardInterrupt\n")
