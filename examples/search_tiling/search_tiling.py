"""Searches for the tiling with the least estimated time: python search_tiling.py"""

from itertools import product
from pathlib import Path

import numpy as np

from foothill import ascendc

sigmoid = ascendc.load(Path(__file__).with_name("tiled_sigmoid.asc"))
x = np.random.default_rng(0).standard_normal(1 << 20, dtype=np.float32)

profiles: dict[str, ascendc.Profile] = {}
for blocks, tile, buffers in product((8, 32), (256, 2048, 8192, 16384), (1, 2)):
    tiling = f"{blocks:2} blocks, {buffers} x {tile:5} elements"
    y = np.empty_like(x)
    try:
        with ascendc.profile() as profile:
            sigmoid(x, y, x.size, tile, buffers, blocks=blocks)
    except ascendc.KernelError as error:
        print(f"{tiling}: {error.findings[0].kind}")
        continue
    np.testing.assert_allclose(y, 1 / (1 + np.exp(-x)), rtol=1e-6)
    print(f"{tiling}: an estimated {profile.estimated_us:5.1f} us, bound by {profile.bound_by}")
    profiles[tiling] = profile

best = min(profiles, key=lambda tiling: profiles[tiling].estimated_us)
print(f"\nThe best is {best}.\n{profiles[best]}")
