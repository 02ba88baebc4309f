"""Writes a small safetensors file of random bf16 weights, with Python's own library alone."""

import json
import random
import struct
import sys
from pathlib import Path

SIDE = 1024

numbers = random.Random(1)
floats = struct.pack(f"<{SIDE**2}f", *(numbers.gauss(0, 0.02) for _ in range(SIDE**2)))
# A bf16 number is the upper half of a float.
weights = memoryview(floats).cast("H")[1::2].tobytes()
entry = {"dtype": "BF16", "shape": [SIDE, SIDE], "data_offsets": [0, len(weights)]}
header = json.dumps({"weight": entry}).encode()
Path(sys.argv[1]).write_bytes(struct.pack("<Q", len(header)) + header + weights)
