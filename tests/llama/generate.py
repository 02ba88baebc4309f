"""Prints what llama-cpp-python makes of a prompt, as JSON: greedy tokens, and their margins."""

import argparse
import json

import numpy as np
from llama_cpp import Llama

PROMPT = b"The lighthouse keeper climbed the stairs one last time, and from the top he could see"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model")
parser.add_argument("--device", action="store_true", help="put every layer on the Ascend back end")
parser.add_argument("--flash", action="store_true")
parser.add_argument("--steps", type=int, default=32)
parser.add_argument("--follow", type=json.loads, help="go on from these tokens, not from its own")
options = parser.parse_args()

on_cpu = {"n_gpu_layers": 0, "offload_kqv": False, "op_offload": False}
placement = {"n_gpu_layers": -1} if options.device else on_cpu
model = Llama(options.model, flash_attn=options.flash, logits_all=True, **placement)
model.eval(model.tokenize(PROMPT))
tokens, shortfalls = [], []
for step in range(options.steps):
    logits = model.scores[model.n_tokens - 1]
    assert np.isfinite(logits).all()
    tokens.append(options.follow[step] if options.follow else int(logits.argmax()))
    shortfalls.append(float(logits.max() - logits[tokens[-1]]))
    model.eval(tokens[-1:])
print(json.dumps({"tokens": tokens, "shortfalls": shortfalls}))
