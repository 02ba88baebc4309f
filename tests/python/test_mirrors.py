"""What mirrors safetensors or NumPy accepts what they do. They give the expected values."""

import io
import json
import subprocess

import numpy as np
import pytest
import safetensors
import safetensors.numpy
import safetensors.torch
import torch

import foothill
from conftest import same_bits


def archive_of(original, folder, name):
    (folder / name).write_bytes(original)
    done = subprocess.run(["foothill", "compress", "-f", folder / name], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return folder / f"{name}.fh"


def test_safetensors_spellings(tmp_path):
    path, x = tmp_path / "x.fh", torch.randn(3)
    foothill.save_file(tensors={"x": x}, filename=path, metadata=None)
    assert same_bits(foothill.load_file(filename=path)["x"], x.numpy())
    foothill.save_file(tensor_dict={"y": x.numpy()}, filename=path)
    assert same_bits(foothill.load_file(path, "cpu")["y"], x)
    assert same_bits(foothill.load_file(path=path, framework="torch", device="cpu")["y"], x)
    with foothill.safe_open(filename=path, framework="numpy", device="cpu") as file:
        assert file.offset_keys() == ["y"]
    with pytest.raises(TypeError, match="'path' or 'filename'"):
        foothill.load_file(path, filename=path)


@pytest.mark.parametrize("framework", ["np", "pt"])
def test_a_slice_is_safetensors_own_and_holds_only_its_bytes(framework, tmp_path):
    x = torch.randn(40, 30, 20)
    path = archive_of(safetensors.torch.save({"x": x}), tmp_path, "x.safetensors")
    theirs = safetensors.safe_open(tmp_path / "x.safetensors", "pt").get_slice("x")
    ours = foothill.safe_open(path, framework).get_slice("x")
    for index in np.s_[:, :2], np.s_[3, 4], np.s_[..., 1:2], [slice(1, 9), slice(2, 3)]:
        part = ours[index]
        assert same_bits(np.asarray(part), theirs[index].numpy())
        if framework == "pt":
            assert part.untyped_storage().nbytes() == part.nbytes
        else:
            assert part.base is None or part.base.nbytes == part.nbytes


@pytest.mark.parametrize("space", [b" ", b"\n\t\r" * 100])
def test_a_header_may_start_with_space(space, tmp_path):
    x = np.arange(6, dtype="f4")
    entry = {"dtype": "F32", "shape": [6], "data_offsets": [0, 24]}
    header = space + json.dumps({"x": entry}).encode()
    original = len(header).to_bytes(8, "little") + header + x.tobytes()
    assert same_bits(safetensors.numpy.load(original)["x"], x)
    assert same_bits(foothill.load_file(archive_of(original, tmp_path, "x.safetensors"))["x"], x)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_every_npy_version(version, tmp_path):
    arrays = [np.asfortranarray(np.arange(600, dtype="f4").reshape(20, 30))]
    arrays.append(np.ones(5, [("权重" if version == (3, 0) else "é", "f4")]))
    for array in arrays:
        np.lib.format.write_array(original := io.BytesIO(), array, version)
        packed = archive_of(original.getvalue(), tmp_path, "x.npy").read_bytes()
        assert same_bits(foothill.decompress(packed), array)
        assert same_bits(foothill.decompress(foothill.compress(array)), array)
