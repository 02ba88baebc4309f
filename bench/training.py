"""What compression saves in training: a fine-tune, a checkpoint, and the saved activations.

As a program, this prints the seconds of one training step, of the kind that its argument names.
"""

import contextlib
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import torch
import transformers
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

import foothill
import peers
from containers import BASE, TUNED
from programs import output_and_peak_mib
from report import figure, rounded
from suites import DTYPES, Libraries, Row

MODEL = "distilbert/distilgpt2"
WAYS = {
    "plain": "the activations as they are",
    "compressed": "`compressed_activations`",
    "recomputed": "gradient checkpointing",
}


def zipnn_on_the_fine_tune() -> Row:
    base, tuned = (load_file(hf_hub_download(each, "model.safetensors")) for each in (BASE, TUNED))
    names = sorted(base.keys() & tuned.keys())
    x, y = (torch.cat([side[name].flatten() for name in names]) for side in (tuned, base))
    shares = []
    for name in ("fp32", "bf16"):
        cast = x.to(DTYPES[name])
        shares.append(f"{peers.zipnn_delta_size(cast, y.to(cast)) / cast.nbytes:.1%} in {name}")
    return figure("for comparison, the fine-tune above in ZipNN's delta mode", ", ".join(shares))


def entropy_of_differences(x: torch.Tensor, base: torch.Tensor) -> float:
    """Returns the bits that the differences of two bf16 tensors take, at their entropy."""
    bits = (each.view(torch.int16).int() for each in (x, base))
    first, second = (torch.where(each < 0, each ^ 0x7FFF, each) for each in bits)
    counts = torch.bincount((first - second).flatten() & 0xFFFF).double()
    counts = counts[counts > 0]
    return float(-(counts * (counts / x.numel()).log2()).sum())


def ten_steps_apart() -> Row:
    torch.manual_seed(0)
    model = transformers.AutoModelForCausalLM.from_pretrained(MODEL).train()
    text = (Path(__file__).parents[1] / "LICENSE").read_text("utf-8")
    tokens = transformers.AutoTokenizer.from_pretrained(MODEL)(" ".join(text.split())).input_ids
    optimizer = torch.optim.AdamW(model.parameters(), 1e-5)
    start = {name: each.detach().bfloat16() for name, each in model.named_parameters()}
    for batch in torch.tensor(tokens[:640]).view(10, 1, 64):
        model(batch, labels=batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    end = {name: each.detach().bfloat16() for name, each in model.named_parameters()}
    size = sum(each.nbytes for each in end.values())
    with tempfile.TemporaryDirectory() as folder:
        first, second = Path(folder, "start.fh"), Path(folder, "end.fh")
        foothill.save_file(start, first)
        foothill.save_file(end, second, base=first)
        stored = second.stat().st_size
    entropy = sum(entropy_of_differences(end[name], start[name]) for name in end) / 8
    return figure(
        "distilgpt2 in bf16, against itself ten AdamW steps earlier, at a rate of 1e-5",
        f"{stored / size:.1%}; the entropy of the differences is {entropy / size:.1%}",
    )


def one_step(way: str) -> float:
    model = transformers.AutoModel.from_pretrained(MODEL, use_cache=False).train()
    if way == "recomputed":
        model.gradient_checkpointing_enable()
    tokens = torch.randint(model.config.vocab_size, (8, 256))
    start = time.perf_counter()
    with foothill.compressed_activations() if way == "compressed" else contextlib.nullcontext():
        loss = model(tokens).last_hidden_state.square().mean()
    loss.backward()
    return time.perf_counter() - start


def training(_: Libraries) -> Iterator[Row]:
    yield zipnn_on_the_fine_tune()
    yield ten_steps_apart()
    for way, words in WAYS.items():
        # With this threshold, malloc returns each freed tensor to the system.
        seconds, mib = output_and_peak_mib(
            sys.executable, __file__, way, MALLOC_MMAP_THRESHOLD_="131072"
        )
        yield figure(
            f"a training step with {words}",
            f"{rounded(mib / 1024)} GiB at the peak, {rounded(float(seconds))} s",
        )


if __name__ == "__main__":
    print(one_step(sys.argv[1]))
