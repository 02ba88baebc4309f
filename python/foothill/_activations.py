"""The activations whose arguments in `torch.nn.functional` need more than a row can say."""

from foothill._arrays import Array
from foothill._dispatch import call, in_place_target

# A pickle may name this module for any activation, as version 0.1.0 had them all here.
from foothill._operators import *  # noqa: F403


def gelu(input: Array, approximate: str = "none", *, out: Array | None = None) -> Array:
    """x times the normal distribution function, or with `"tanh"` the usual approximation."""
    if approximate not in ("none", "tanh"):
        raise ValueError(f"approximate is {approximate!r}; it must be 'none' or 'tanh'")
    return call("GeluV2", input, (1 if approximate == "tanh" else 0, out))


def hardtanh(
    input: Array,
    min_val: float = -1.0,
    max_val: float = 1.0,
    inplace: bool = False,
    *,
    out: Array | None = None,
) -> Array:
    """x, held from min_val to max_val."""
    if min_val > max_val:
        raise ValueError(f"min_val is {min_val}, which is more than max_val, {max_val}")
    if inplace:
        out = in_place_target(input, out)
    return call("Hardtanh", input, (min_val, max_val, out))
