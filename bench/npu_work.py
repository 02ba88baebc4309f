"""One piece of work on `cpu` and on `npu`. npu.py runs this under `foothill run`.

It prints each device's best time in seconds. The devices take turns, so that both meet the same
noise. The models have their published shapes and random weights.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import torch
import transformers

ROUNDS = 4
LONG_SECONDS = 15  # PyTorch trains in bf16 very slowly on a CPU that has no such instructions.
NEW_TOKENS = 32
SMOLLM2 = {"vocab_size": 49152, "hidden_size": 576, "intermediate_size": 1536}
SMOLLM2 |= {"num_hidden_layers": 30, "num_attention_heads": 9, "num_key_value_heads": 3}
RESNET18 = {"depths": [2] * 4, "hidden_sizes": [64, 128, 256, 512]}


def model_and_batch(name: str, dtype: torch.dtype) -> tuple[Any, dict[str, torch.Tensor]]:
    torch.manual_seed(0)
    if name == "SmolLM2":
        config = transformers.LlamaConfig(tie_word_embeddings=True, **SMOLLM2)
        tokens = torch.randint(49152, (1, 128))
        model = transformers.AutoModelForCausalLM.from_config(config, dtype=dtype)
        return model, {"input_ids": tokens, "labels": tokens}
    config = transformers.ResNetConfig(layer_type="basic", num_labels=1000, **RESNET18)
    batch = {"pixel_values": torch.randn(8, 3, 224, 224), "labels": torch.randint(1000, (8,))}
    return transformers.ResNetForImageClassification(config), batch


def prepared(name: str, work: str, dtype: torch.dtype, device: str) -> Callable[[], object]:
    model, batch = model_and_batch(name, dtype)
    model = model.to(device).train(work == "training")
    batch = {key: each.to(device) for key, each in batch.items()}
    optimizer = torch.optim.AdamW(model.parameters(), 1e-5)

    def train() -> None:
        model(**batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()

    def generate() -> object:
        lengths = {"min_new_tokens": NEW_TOKENS, "max_new_tokens": NEW_TOKENS}
        return model.generate(batch["input_ids"][:, :16], pad_token_id=0, **lengths)

    def infer() -> object:
        with torch.no_grad():
            return model(**batch)

    return {"training": train, "generate": generate, "inference": infer}[work]


def seconds(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    if torch.npu.is_initialized():
        torch.npu.synchronize()
    return time.perf_counter() - start


def main(name: str, work: str, dtype: str, *devices: str) -> None:
    runs = {device: prepared(name, work, getattr(torch, dtype), device) for device in devices}
    rounds: list[dict[str, float]] = []
    # A single device is run only for its memory, which the second step has reached.
    while len(rounds) < (ROUNDS if len(devices) > 1 else 2):
        rounds.append({device: seconds(run) for device, run in runs.items()})
        if len(rounds) > 1 and sum(rounds[-1].values()) > LONG_SECONDS:
            break
    print(json.dumps({device: min(each[device] for each in rounds) for device in devices}))


if __name__ == "__main__":
    main(*sys.argv[1:])
