import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from foothill import ascendc

KERNELS = Path(__file__).parents[2] / "examples/search_tiling"
LAUNCH = f"""
import numpy as np
from foothill import ascendc
x = np.zeros(1 << 16, np.float32)
ascendc.load({str(KERNELS / "tiled_sigmoid.asc")!r})(x, x.copy(), x.size, 1024, 1, blocks=2)
"""


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "profile_cache"))


def python(*arguments):
    return subprocess.check_output([sys.executable, *arguments], text=True)


def test_python_gives_what_the_command_does(tmp_path):
    report, trace = tmp_path / "report.json", tmp_path / "trace.json"
    options = ["--json", report, "--trace", trace]
    picture = python("-m", "foothill", "profile", *options, "--", sys.executable, "-c", LAUNCH)
    with ascendc.profile() as profile:
        exec(LAUNCH)
    assert profile.kernels == json.loads(report.read_text())["kernels"]
    assert str(profile).strip() == picture.strip()

    slices = [each for each in json.loads(trace.read_text())["traceEvents"] if each["ph"] == "X"]
    sources = [each["args"].get("source") for each in slices]
    assert sources.count("Sigmoid(out, in, tile);") == 64
    ends = {}
    for each in slices:
        assert each["ts"] >= ends.get(each["tid"], 0) - 1e-6
        ends[each["tid"]] = each["ts"] + each["dur"]
    assert max(ends.values()) == pytest.approx(profile.estimated_us, abs=1e-3)


def test_advice_gains_what_it_says():
    sigmoid = ascendc.load(KERNELS / "tiled_sigmoid.asc")
    x = np.zeros(1 << 18, np.float32)
    with ascendc.profile() as both:
        with ascendc.profile() as one:
            sigmoid(x, x.copy(), x.size, 1024, 1, blocks=1)
        with ascendc.profile() as two:
            sigmoid(x, x.copy(), x.size, 1024, 2, blocks=1)
    gains = {each["kind"]: each["estimated_gain"] for each in one.kernels[0]["advice"]}
    assert gains["single-buffer"] > 1.3
    assert gains["single-buffer"] == pytest.approx(one.estimated_us / two.estimated_us, rel=0.02)
    assert both.estimated_us == pytest.approx(one.estimated_us + two.estimated_us)
    assert two.bound_by == "V"


def test_an_empty_profile_has_no_time():
    with ascendc.profile() as profile:
        pass
    with pytest.raises(ValueError, match="launched no kernel"):
        _ = profile.estimated_us


def test_the_search_example():
    printed = python(KERNELS / "search_tiling.py")
    assert "2 x 16384 elements: ub-capacity" in printed
    assert "The best is 32 blocks, 2 x" in printed
