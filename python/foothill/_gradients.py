"""Each operator's gradients, one for each of its tensors, in terms of other operators.

A rule takes `ops`, the incoming gradient and the operands. Autograd itself sums a gradient to its
tensor's shape, and converts it to its dtype.
"""

from collections.abc import Callable
from typing import Any

Rule = Callable[..., tuple[Any, ...]]

# These get the operator's result in place of its operands.
FROM_RESULT: dict[str, Rule] = {
    "Sigmoid": lambda ops, g, y: (ops.SigmoidBackward(g, y),),
    "Tanh": lambda ops, g, y: (ops.TanhBackward(g, y),),
    "Relu": lambda ops, g, y: (ops.ThresholdBackward(g, y, 0),),
    "Exp": lambda ops, g, y: (ops.Mul(g, y),),
    "Sqrt": lambda ops, g, y: (ops.Div(g, ops.Muls(y, 2)),),
    "Rsqrt": lambda ops, g, y: (ops.Mul(ops.Muls(g, -0.5), ops.Mul(ops.Mul(y, y), y)),),
}

# These get only the scalars, so no tensor is kept for them.
FROM_SCALARS: dict[str, Rule] = {
    "Neg": lambda ops, g: (ops.Neg(g),),
    "Add": lambda ops, g, alpha: (g, g if alpha == 1 else ops.Muls(g, alpha)),
    "Sub": lambda ops, g, alpha: (g, ops.Muls(g, -alpha)),
    "Adds": lambda ops, g, other, alpha: (g,),
    "Subs": lambda ops, g, other, alpha: (g,),
    "Muls": lambda ops, g, other: (ops.Muls(g, other),),
    "Divs": lambda ops, g, other: (ops.Divs(g, other),),
    "Cast": lambda ops, g, dtype: (g,),
}

FROM_OPERANDS: dict[str, Rule] = {
    "Hardshrink": lambda ops, g, x, lambd: (ops.HardshrinkBackward(g, x, lambd),),
    "Softshrink": lambda ops, g, x, lambd: (ops.SoftshrinkBackward(g, x, lambd),),
    "Silu": lambda ops, g, x: (ops.SiluBackward(g, x),),
    "Swish": lambda ops, g, x, beta: (ops.SwishBackward(g, x, beta),),
    "SwiGlu": lambda ops, g, x, dim: (ops.SwiGluGrad(g, x, dim),),
    "LeakyRelu": lambda ops, g, x, slope: (ops.LeakyReluBackward(g, x, slope, False),),
    "Elu": lambda ops, g, x, *scales: (ops.EluBackward(g, *scales, False, x),),
    "GeluV2": lambda ops, g, x, mode: (ops.GeluBackwardV2(g, x, "tanh" if mode else "none"),),
    "Mish": lambda ops, g, x: (ops.MishBackward(g, x),),
    "Softplus": lambda ops, g, x, beta, threshold: (ops.SoftplusBackward(g, x, beta, threshold),),
    "Hardsigmoid": lambda ops, g, x: (ops.HardsigmoidBackward(g, x),),
    "Hardswish": lambda ops, g, x: (ops.HardswishBackward(g, x),),
    "Hardtanh": lambda ops, g, x, least, most: (ops.HardtanhBackward(g, x, least, most),),
    "Log": lambda ops, g, x: (ops.Div(g, x),),
    "Abs": lambda ops, g, x: (ops.Mul(g, x.sign()),),
    "Mul": lambda ops, g, a, b: (ops.Mul(g, b), ops.Mul(g, a)),
    "Div": lambda ops, g, a, b: (
        ops.Div(g, b),
        ops.Muls(ops.Mul(g, ops.Div(ops.Div(a, b), b)), -1),
    ),
}
