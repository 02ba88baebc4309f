"""Runs PyTorch's OpInfo samples in fp32 on `npu` and on the CPU, and prints a verdict for each."""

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


def verdict(op):
    torch.manual_seed(0)
    for sample in itertools.islice(op.sample_inputs("cpu", torch.float32), SAMPLES):
        call = (sample.input, *sample.args), sample.kwargs
        arguments, keywords = on("cpu", call)
        try:
            wanted = op(*arguments, **keywords)
        except RuntimeError:
            continue  # The sample reads the storage around its tensor, which a copy lacks.
        try:
            arguments, keywords = on("npu", call)
            got = on(
                "cpu",
                op(
                    *arguments, **keywords | {"device": "npu"} if "device" in keywords else keywords
                ),
            )
        except Exception as error:
            return "raises", " ".join(re.sub(r"(?s)\[ERROR\].*?\n", "", str(error)).split())[:300]
        try:
            torch.testing.assert_close(
                got, wanted, rtol=1e-4, atol=1e-4, equal_nan=True, check_dtype=False
            )
        except (AssertionError, TypeError) as error:
            return "differs", " ".join(str(error).split())[:150]
    return "matches", ""


def main():
    warnings.simplefilter("ignore")
    counts = collections.Counter()
    for op in op_db:
        if (
            op.supports_dtype(torch.float32, "cpu")
            and not op.name.startswith("jiterator")
            and (len(sys.argv) == 1 or op.full_name in sys.argv)
        ):
            word, detail = verdict(op)
            counts[word] += 1
            print(word, op.full_name, detail, flush=True)
    print(dict(counts))


main()
