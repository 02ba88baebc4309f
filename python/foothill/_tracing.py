"""Keeps PyTorch's tracers away from code that works on a tensor's memory, which they cannot see."""

import functools
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")

_OBSERVING_KEYS = (
    "Python",
    "PythonTLSSnapshot",
    "PreDispatch",
    "Functionalize",
    "FuncTorchDynamicLayerFrontMode",
    "FuncTorchDynamicLayerBackMode",
)


def never_compiled(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """Is `torch.compiler.disable`, but does not import the compiler."""
    disabled: list[Callable[_Parameters, _Result]] = []

    @functools.wraps(function)
    def wrapper(*arguments: _Parameters.args, **named: _Parameters.kwargs) -> _Result:
        if "torch._dynamo" not in sys.modules:
            return function(*arguments, **named)
        if not disabled:
            disabled.append(sys.modules["torch"].compiler.disable(function))
        return disabled[0](*arguments, **named)

    return wrapper


@functools.cache
def _observing_keys() -> Any:
    from torch import _C

    sets = [_C.DispatchKeySet(getattr(_C.DispatchKey, name)) for name in _OBSERVING_KEYS]
    return functools.reduce(lambda first, second: first | second, sets)


@contextmanager
def unobserved() -> Iterator[None]:
    """Tensors that are made inside are plain, and a tracer later takes them as constants."""
    from torch import _C

    trace = _C._get_tracing_state()
    _C._set_tracing_state(None)
    try:
        with _C.DisableTorchFunction(), _C._ExcludeDispatchKeyGuard(_observing_keys()):
            yield
    finally:
        _C._set_tracing_state(trace)


def require_untraced(tensor: Any) -> None:
    """A trace would keep what is made of this tensor's bytes, and give it for every input."""
    import torch

    proxy = torch._C._TorchDispatchModeKey.PROXY
    if (
        torch._C._is_tracing()
        or torch._C._get_dispatch_mode(proxy) is not None
        or torch._ops._get_dispatch_mode_pre_dispatch(proxy) is not None
        or torch._C._functorch.is_functorch_wrapped_tensor(tensor)
    ):
        raise ValueError("a tensor's bytes cannot be read under a tracer or a torch.func transform")
