import subprocess
import sys

import pytest
import torch
import transformers
from transformers import AutoModelForCausalLM, AutoTokenizer

from foothill.transformers import from_pretrained

TOKENS = torch.tensor([[1, 5, 7]])


def compress(*arguments):
    subprocess.run([sys.executable, "-m", "foothill", "compress", *arguments], check=True)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("models")
    config = transformers.LlamaConfig(
        vocab_size=99,
        hidden_size=64,
        intermediate_size=96,
        num_hidden_layers=2,
        num_attention_heads=2,
        tie_word_embeddings=True,
    )
    model = AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).eval()
    model.generation_config.update(do_sample=True, temperature=0.25)
    model.save_pretrained(folder / "single")
    model.save_pretrained(folder / "sharded", max_shard_size="40KB")
    transformers.BertTokenizer(
        vocab={"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "hill": 3}
    ).save_pretrained(folder / "single")
    transformers.WhisperFeatureExtractor(feature_size=7).save_pretrained(folder / "single")
    compress(folder / "single")
    compress(folder / "sharded")
    return folder, model


@pytest.mark.parametrize("name", ["single.fh", "sharded.fh"])
@pytest.mark.parametrize("device_map", [None, "auto", {"model": "disk", "lm_head": "disk"}])
def test_the_model_equals_the_original(saved, name, device_map, tmp_path):
    folder, _ = saved
    options = {"device_map": device_map, "offload_folder": tmp_path}
    original = AutoModelForCausalLM.from_pretrained(folder / name.removesuffix(".fh"))
    model = from_pretrained(AutoModelForCausalLM, folder / name, **options)
    assert torch.equal(model(TOKENS).logits, original(TOKENS).logits)
    assert model.generation_config.temperature == 0.25
    assert model.config.name_or_path == str(folder / name)
    assert device_map or model.lm_head.weight is model.model.embed_tokens.weight


def test_tokenizers_and_processors(saved, tmp_path):
    tokenizer = from_pretrained(AutoTokenizer, saved[0] / "single.fh")
    assert tokenizer("hill")["input_ids"] == [1, 3, 2]
    assert tokenizer.save_pretrained(tmp_path)
    assert (
        from_pretrained(transformers.AutoFeatureExtractor, saved[0] / "single.fh").feature_size == 7
    )


def test_a_base_and_a_lost_shard(saved, tmp_path):
    folder, model = saved
    tuned = tmp_path / "tuned.fh"
    compress(folder / "sharded", "--base", folder / "single", "-o", tuned)
    loaded = from_pretrained(AutoModelForCausalLM, tuned, base=folder / "single.fh")
    assert all(map(torch.equal, loaded.parameters(), model.parameters()))
    with pytest.raises(ValueError, match="no base was given"):
        from_pretrained(AutoModelForCausalLM, tuned)
    shard = min(tuned.glob("model-*"))
    shard.unlink()
    with pytest.raises(ValueError, match=f"has lost 1 archive: .{shard.name}"):
        from_pretrained(AutoModelForCausalLM, tuned, base=folder / "single")
    (tuned / ".foothill-manifest").unlink()
    with pytest.raises(OSError, match=shard.stem):
        from_pretrained(AutoModelForCausalLM, tuned, base=folder / "single")
