"""Runs PyTorch's OpInfo samples in fp32 on `npu` and on the CPU, and gives each a verdict.

As a program, it prints the verdicts of all entries, or of those that its arguments name.
"""

import collections
import itertools
import re
import sys
import warnings

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._pytree import tree_map_only

SAMPLES = 12


def on(device, value):
    return tree_map_only(torch.Tensor, lambda tensor: tensor.detach().to(device, copy=True), value)


def without_dropout(op, sample):
    """Returns the arguments and the keywords. No two devices drop the same elements."""
    arguments = [sample.input, *sample.args]
    if op.name == "nn.functional.multi_head_attention_forward":
        arguments[10] = 0.0
    return arguments, sample.kwargs | ({"dropout_p": 0.0} if "dropout_p" in sample.kwargs else {})


def run_on_npu(op, call):
    """Returns the result, and whether torch_npu fetched a tensor to work on it on the CPU."""
    arguments, keywords = on("npu", call)
    with torch.autograd.profiler.profile() as profile:
        result = op(
            *arguments, **keywords | {"device": "npu"} if "device" in keywords else keywords
        )
    fetched = any(event.name == "aten::_to_cpu" for event in profile.function_events)
    return on("cpu", result), fetched


def verdict(op):
    torch.manual_seed(0)
    word = "matches"
    for sample in itertools.islice(op.sample_inputs("cpu", torch.float32), SAMPLES):
        call = without_dropout(op, sample)
        arguments, keywords = on("cpu", call)
        try:
            wanted = op(*arguments, **keywords)
        except RuntimeError:
            continue  # The sample reads the storage around its tensor, which a copy lacks.
        try:
            got, fetched = run_on_npu(op, call)
        except Exception as error:
            return "raises", " ".join(re.sub(r"(?s)\[ERROR\].*?\n", "", str(error)).split())[:300]
        word = "matches-on-cpu" if fetched else word
        try:
            torch.testing.assert_close(
                got, wanted, rtol=1e-4, atol=1e-4, equal_nan=True, check_dtype=False
            )
        except (AssertionError, TypeError) as error:
            return "differs", " ".join(str(error).split())[:150]
    return word, ""


def verdicts(names=()):
    for op in op_db:
        if (
            op.supports_dtype(torch.float32, "cpu")
            and not op.name.startswith("jiterator")
            and (not names or op.full_name in names)
        ):
            with warnings.catch_warnings(action="ignore"):
                word, detail = verdict(op)
            yield word, op.full_name, detail


if __name__ == "__main__":
    counts = collections.Counter()
    for found in verdicts(sys.argv[1:]):
        counts[found[0]] += 1
        print(*found, flush=True)
    print(dict(counts))
