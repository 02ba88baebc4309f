"""PyTorch's CUDA tensors, on a real GPU. gpu-check runs this file where there is no pytest."""

import os
import unittest
from pathlib import Path

import torch

import foothill

BUILT = Path(__file__).parent / "../../build/lib64/libfoothill_cuda.so"
MODULE = os.environ.get("FOOTHILL_CUDA_MODULE") or str(BUILT)


@unittest.skipUnless(torch.cuda.is_available(), "there is no GPU")
@unittest.skipUnless(Path(MODULE).exists(), "the release suite builds the module, if there is nvcc")
class OnGpu(unittest.TestCase):
    def setUp(self):
        os.environ["FOOTHILL_CUDA_MODULE"] = MODULE
        torch.manual_seed(1)

    def test_operators_take_any_strides(self):
        for dtype in (torch.float32, torch.float16, torch.bfloat16):
            x = torch.randn(300, 200, device="cuda").to(dtype)
            for view in (x, x.T, x[1:, 3:], x[:0]):
                result = foothill.silu(view)
                self.assertEqual(result.device, x.device)
                torch.testing.assert_close(
                    result, torch.nn.functional.silu(view.double()).to(dtype)
                )
            torch.testing.assert_close(foothill.add(x, x[0].float()), x + x[0].float())
            torch.testing.assert_close(foothill.mul(torch.tensor(2.0), x), 2 * x)

    def test_work_follows_the_current_stream(self):
        x = torch.zeros(1 << 26, device="cuda")
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            for _ in range(50):
                x += 1
                foothill.add(x, 1, out=x)
            self.assertTrue(bool((x == 100).all()))

    def test_autograd(self):
        x = torch.randn(1000, device="cuda", requires_grad=True)
        (ours,) = torch.autograd.grad(foothill.gelu(x).sum(), x)
        (theirs,) = torch.autograd.grad(torch.nn.functional.gelu(x).sum(), x)
        torch.testing.assert_close(ours, theirs)

    def test_hans_writes_the_bytes_of_the_cpu(self):
        x = (0.02 * torch.randn(1 << 22, device="cuda")).bfloat16()
        parts = foothill.hans_encode(x)
        for ours, cpus in zip(parts, foothill.hans_encode(x.cpu()), strict=True):
            self.assertEqual(ours.device, x.device)
            self.assertTrue(torch.equal(ours.cpu().view(torch.uint8), cpus.view(torch.uint8)))
        pdf, mantissa, fixed, var = parts
        self.assertTrue(
            torch.equal(foothill.hans_decode(mantissa, fixed, var.cpu().pin_memory(), pdf), x)
        )
        var.view(torch.int16)[100] ^= 1
        with self.assertRaisesRegex(ValueError, "block 0 is damaged"):
            foothill.hans_decode(mantissa, fixed, var, pdf)

    def test_a_pinned_var_is_complete_when_the_encoder_returns(self):
        x = (0.02 * torch.randn(1 << 24)).bfloat16()
        *expected, wanted = foothill.hans_encode(x)
        var = torch.zeros(1 << 24, dtype=x.dtype).pin_memory()
        foothill.hans_encode(x.cuda(), True, out=(*(each.cuda() for each in expected), var))
        self.assertTrue(torch.equal(var[: len(wanted)].view(torch.uint8), wanted.view(torch.uint8)))

    def test_devices_may_not_be_mixed(self):
        with self.assertRaisesRegex(ValueError, "other is on the CPU"):
            foothill.add(torch.ones(3, device="cuda"), torch.ones(3))


if __name__ == "__main__":
    unittest.main()
