"""The activations as modules. Each is PyTorch's class of that name, with Foothill's kernel."""

from torch import Tensor, nn

import foothill


class ELU(nn.ELU):
    def forward(self, input: Tensor) -> Tensor:
        return foothill.elu(input, self.alpha, self.inplace)


class GELU(nn.GELU):
    def forward(self, input: Tensor) -> Tensor:
        return foothill.gelu(input, self.approximate)


class Hardshrink(nn.Hardshrink):
    def forward(self, input: Tensor) -> Tensor:
        return foothill.hardshrink(input, self.lambd)


class Hardsigmoid(nn.Hardsigmoid):
    def forward(self, input: Tensor) -> Tensor:
        return foothill.hardsigmoid(input, self.inplace)


class Hardswish(nn.Hardswish):
    def forward(self, input: Tensor) -> Tensor:
        return foothill.hardswish(input, self.inplace)


class Hardtanh(nn.Hardtanh):
    def forward(self, input: Tensor) -> Tensor:
        return foothill.hardtanh(input, self.min_val, self.max_val, self.inplace)


class LeakyReLU(nn.LeakyReLU):
    def forward(self, input: Tensor) -> Tensor:
        return foothill.leaky_relu(input, self.negative_slope, self.inplace)


class Mish(nn.Mish):
    def forward(self, input: Tensor) -> Tensor:
        return foothill.mish(input, self.inplace)


class ReLU(nn.ReLU):
    def forward(self, input: Tensor) -> Tensor:
        return foothill.relu(input, self.inplace)


class Sigmoid(nn.Sigmoid):
    def forward(self, input: Tensor) -> Tensor:
        return foothill.sigmoid(input)


class SiLU(nn.SiLU):
    def forward(self, input: Tensor) -> Tensor:
        return foothill.silu(input, self.inplace)


class Softplus(nn.Softplus):
    def forward(self, input: Tensor) -> Tensor:
        return foothill.softplus(input, self.beta, self.threshold)


class Softshrink(nn.Softshrink):
    def forward(self, input: Tensor) -> Tensor:
        return foothill.softshrink(input, self.lambd)


class Tanh(nn.Tanh):
    def forward(self, input: Tensor) -> Tensor:
        return foothill.tanh(input)


class SwiGLU(nn.Module):
    """PyTorch has no such class; this is `foothill.swiglu`."""

    def __init__(self, dim: int = -1) -> None:
        super().__init__()
        self.dim = dim

    def forward(self, input: Tensor) -> Tensor:
        return foothill.swiglu(input, self.dim)


class Swish(nn.Module):
    """PyTorch has no such class; this is `foothill.swish`."""

    def __init__(self, beta: float = 1.0) -> None:
        super().__init__()
        self.beta = beta

    def forward(self, input: Tensor) -> Tensor:
        return foothill.swish(input, self.beta)
