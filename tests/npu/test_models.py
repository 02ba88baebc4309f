"""Small models of common families must follow the same script's results on the CPU."""

import copy
import types

import pytest
import torch
import transformers

SMALL = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2}
SMALL |= {"num_attention_heads": 4}
NO_DROPOUT = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}


def text():
    tokens = torch.randint(100, (2, 12))
    return {"input_ids": tokens, "labels": tokens}


def images():
    return {"pixel_values": torch.randn(4, 3, 32, 32), "labels": torch.randint(2, (4,))}


def llama():
    config = transformers.LlamaConfig(vocab_size=100, num_key_value_heads=2, **SMALL)
    return transformers.LlamaForCausalLM(config), text()


def gpt2():
    dropouts = dict.fromkeys(("resid_pdrop", "embd_pdrop", "attn_pdrop"), 0.0)
    config = transformers.GPT2Config(vocab_size=100, n_embd=32, n_layer=2, n_head=4, **dropouts)
    return transformers.GPT2LMHeadModel(config), text()


def bert():
    config = transformers.BertConfig(vocab_size=100, **SMALL, **NO_DROPOUT)
    return transformers.BertForMaskedLM(config), text()


def vit():
    config = transformers.ViTConfig(image_size=32, patch_size=8, **SMALL, **NO_DROPOUT)
    return transformers.ViTForImageClassification(config), images()


def resnet():
    sizes = {"embedding_size": 8, "hidden_sizes": [8, 16], "depths": [2, 2]}
    config = transformers.ResNetConfig(layer_type="basic", **sizes)
    return transformers.ResNetForImageClassification(config), images()


def t5():
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_heads": 4}
    config = transformers.T5Config(
        vocab_size=100, dropout_rate=0.0, decoder_start_token_id=0, **sizes
    )
    return transformers.T5ForConditionalGeneration(config), text()


def mixtral():
    config = transformers.MixtralConfig(
        vocab_size=100, num_key_value_heads=2, num_local_experts=4, **SMALL
    )
    return transformers.MixtralForCausalLM(config), text()


class Recurrent(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = torch.nn.Embedding(100, 8)
        self.lstm = torch.nn.LSTM(8, 16, batch_first=True)
        self.gru = torch.nn.GRU(16, 50, 2, batch_first=True, bidirectional=True)

    def forward(self, input_ids, labels):
        scores = self.gru(self.lstm(self.embedding(input_ids))[0])[0]
        return types.SimpleNamespace(loss=torch.nn.functional.cross_entropy(scores.mT, labels))


def recurrent():
    return Recurrent(), text()


def losses(model, batch, device, rate=3e-4):
    model = copy.deepcopy(model).to(device).train()
    batch = {name: tensor.to(device) for name, tensor in batch.items()}
    optimizer = torch.optim.AdamW(model.parameters(), rate)
    for _ in range(20):
        loss = model(**batch).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()
        yield loss.item()


@pytest.mark.parametrize("make", [llama, gpt2, bert, vit, resnet, t5, mixtral, recurrent])
def test_training_follows_the_cpus_losses(make):
    model, batch = make()
    on_cpu = list(losses(model, batch, "cpu"))
    assert on_cpu[-1] < on_cpu[0]
    assert list(losses(model, batch, "npu")) == pytest.approx(on_cpu, rel=1e-3)


@pytest.mark.parametrize("attention", ["sdpa", "eager"])
def test_generation_gives_the_cpus_tokens(attention):
    model, batch = llama()
    model.set_attn_implementation(attention)
    mask = torch.ones(2, 12, dtype=torch.int64)
    mask[0, :3] = 0

    def generated(device):
        inputs = {"input_ids": batch["input_ids"].to(device), "attention_mask": mask.to(device)}
        return model.to(device).eval().generate(**inputs, max_new_tokens=8, pad_token_id=0).tolist()

    assert generated("cpu") == generated("npu")
