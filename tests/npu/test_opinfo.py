"""No entry of PyTorch's OpInfo may be silently wrong, and most must match the CPU."""

import collections
import re

from survey import verdicts

EXPLAINED = {
    "random numbers": r"exponential|uniform|multinomial|bernoulli|normal.*|rand.*|.*_lowrank"
    r"|nn.functional.(rrelu|fractional_max_pool.d|.*dropout.*)",
    "unset memory": r"(new_)?empty.*",
    "torch_npu gives the saved statistics a length outside training": r"_?native_batch_norm.*",
    "torch_npu's masks have a bit for each element": r"native_dropout_backward",
}


def test_entries_match_or_raise_or_are_explained():
    found = list(verdicts())
    differing = [(name, detail) for word, name, detail in found if word == "differs"]
    assert [
        each for each in differing if not re.fullmatch("|".join(EXPLAINED.values()), each[0])
    ] == []
    counts = collections.Counter(word for word, _, _ in found)
    assert counts["matches"] >= 0.85 * (len(found) - counts["matches-on-cpu"])
