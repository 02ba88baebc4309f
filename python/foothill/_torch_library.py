"""Defines an operator in PyTorch's dispatcher, so that every transform meets its derivative rules.

`torch.library.custom_op` is not enough: it drops forward-mode tangents silently, and does not work
under `torch.func.grad`.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch._functorch.utils import enable_single_level_autograd_function
from torch.autograd.forward_ad import _set_fwd_grad_enabled
from torch.autograd.function import _SingleLevelFunction

from foothill import _gradients
from foothill._tracing import never_compiled

_LIBRARY = torch.library.Library("foothill", "DEF")
_RULES = _gradients.FROM_RESULT | _gradients.FROM_SCALARS | _gradients.FROM_OPERANDS


def _autograd_kernel(name: str, op: Any) -> Callable[..., Any]:
    """Each `torch.func` transform calls the kernel in turn, with tensors of its own level."""

    def forward(ctx: Any, redispatch: Callable[[], Any], *operands: Any) -> Any:
        result = redispatch()
        ctx.scalars = [each for each in operands if not isinstance(each, torch.Tensor)]
        if name in _gradients.FROM_RESULT:
            ctx.save_for_backward(result)
        elif name in _gradients.FROM_OPERANDS:
            ctx.save_for_backward(*(each for each in operands if isinstance(each, torch.Tensor)))
        return result

    def backward(ctx: Any, *incoming: Any) -> tuple[Any, ...]:
        if name not in _RULES:
            raise RuntimeError(f"aclnn{name}: it has no gradient")
        gradients = _RULES[name](torch.ops.foothill, *incoming, *ctx.saved_tensors, *ctx.scalars)
        return (None, *gradients, *(None for _ in ctx.scalars))

    def jvp(ctx: Any, *tangents: Any) -> Any:
        raise ValueError(f"aclnn{name}: forward-mode differentiation is not supported")

    # A whole Function would hand the call back to torch.func, which is what has made it.
    methods: list[Any] = [forward, backward, jvp, torch.autograd.Function._compiled_autograd_key]
    members = {each.__name__: staticmethod(each) for each in methods}
    function: Any = type(f"Foothill{name}", (_SingleLevelFunction,), members)

    def kernel(keys: Any, *operands: Any) -> Any:
        modes = torch.is_grad_enabled(), torch._C._is_fwd_grad_enabled()

        def redispatch() -> Any:
            # A Function turns both modes off, but the outer transforms still need them.
            with (
                torch.set_grad_enabled(modes[0]),
                _set_fwd_grad_enabled(modes[1]),
                torch._C._AutoDispatchBelowAutograd(),
            ):
                return op.redispatch(keys & torch._C._after_autograd_keyset, *operands)

        with enable_single_level_autograd_function():
            return function.apply(redispatch, *operands)

    return kernel


def define(name: str, schema: str, run: Callable[..., Any], fake: Callable[..., Any]) -> None:
    """`run` gets plain tensors and changes none. `fake` makes results of the same form."""

    def kernel(*operands: Any) -> Any:
        with torch._C.DisableTorchFunction():
            return run(*(x.detach() if isinstance(x, torch.Tensor) else x for x in operands))

    _LIBRARY.define(name + schema, tags=[torch.Tag.pt2_compliant_tag])
    op = getattr(torch.ops.foothill, name).default
    _LIBRARY.impl(op, never_compiled(kernel), "CompositeExplicitAutograd")
    _LIBRARY.impl(op, never_compiled(_autograd_kernel(name, op)), "Autograd", with_keyset=True)
    torch.library.register_fake(op, fake, lib=_LIBRARY)
