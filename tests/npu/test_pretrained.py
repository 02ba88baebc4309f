"""Whole models from Hugging Face, which take some minutes."""

import pytest
import torch
import transformers
from test_models import losses

SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"
WORDS = "Foothill is a low hill at the base of a mountain, and many people start their climb there."


def loaded(kind, name, **options):
    return getattr(transformers, f"AutoModelFor{kind}").from_pretrained(
        name, dtype=torch.float32, **options
    )


def text(name):
    tokens = transformers.AutoTokenizer.from_pretrained(name)(WORDS, return_tensors="pt").input_ids
    return {"input_ids": tokens, "labels": tokens}


def images():
    return {"pixel_values": torch.randn(2, 3, 224, 224), "labels": torch.tensor([3, 500])}


def smollm2():
    return loaded("CausalLM", SMOLLM2), text(SMOLLM2)


def bert():
    name = "google-bert/bert-base-uncased"
    return loaded(
        "MaskedLM", name, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
    ), text(name)


def vit():
    return loaded("ImageClassification", "google/vit-base-patch16-224"), images()


def resnet18():
    sizes = {"depths": [2] * 4, "hidden_sizes": [64, 128, 256, 512], "num_labels": 1000}
    return transformers.ResNetForImageClassification(
        transformers.ResNetConfig(layer_type="basic", **sizes)
    ), images()


@pytest.mark.parametrize("make", [smollm2, bert, vit, resnet18])
def test_training_follows_the_cpus_losses(make):
    model, batch = make()
    on_cpu, on_npu = (list(losses(model, batch, device, 1e-5)) for device in ("cpu", "npu"))
    print(
        make.__name__,
        on_cpu[0],
        on_cpu[-1],
        max(abs(a - b) for a, b in zip(on_cpu, on_npu, strict=True)),
    )
    assert on_cpu[-1] < on_cpu[0]
    # AdamW scales up the rounding errors of gradients that are nearly 0.
    assert on_npu == pytest.approx(on_cpu, abs=3e-3 * on_cpu[0])


def test_smollm2_gives_the_cpus_greedy_tokens():
    model, batch = smollm2()

    def generated(device):
        prompt = batch["input_ids"][:, :8].to(device)
        return (
            model.to(device)
            .generate(prompt, do_sample=False, min_new_tokens=40, max_new_tokens=40)
            .tolist()
        )

    assert generated("cpu") == generated("npu")
