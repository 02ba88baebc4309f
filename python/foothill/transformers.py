"""Hugging Face's classes, loaded straight from a compressed folder."""

from __future__ import annotations

import functools
import importlib
import os
import re
import shutil
import tempfile
import weakref
from pathlib import Path
from typing import Any

from foothill import _core
from foothill._base import BaseLike, PathLike, opened
from foothill._files import safe_open
from foothill._safetensors import read_range

__all__ = ["from_pretrained"]

_SHARD = re.compile(r"model([.-].*)?\.safetensors")
_PICKLED_WEIGHTS = re.compile(r"pytorch_model.*\.bin")
_OTHER_WEIGHTS = re.compile(
    r".*\.(h5|msgpack|onnx|onnx_data|ot|tflite|mlmodel|gguf|pt|pth|ckpt)|openvino_model.*\.bin"
)

# These modules read safetensors files by name. The last does so at each pass of an offloaded model.
_READERS = (
    "transformers.modeling_utils",
    "transformers.modeling_layers",
    "transformers.integrations.accelerate",
    "transformers.quantizers.quantizer_torchao",
    "accelerate.utils.offload",
)

# transformers is shown an empty file for each shard, so a reader that is not ours fails, and never
# gets wrong weights. By that file's path, this has the archive and its base.
_stand_ins: dict[str, tuple[Path, _core.Base | None]] = {}


def _open_shard(original: Any, filename: PathLike, *args: Any, **kwargs: Any) -> Any:
    if (stand_in := _stand_ins.get(os.fspath(filename))) is None:
        return original(filename, *args, **kwargs)
    return safe_open(stand_in[0], *args, base=stand_in[1], **kwargs)


@functools.cache
def _redirect_readers() -> None:
    for name in _READERS:
        try:
            module: Any = importlib.import_module(name)
        except ImportError:
            continue
        if hasattr(module, "safe_open"):
            module.safe_open = functools.partial(_open_shard, module.safe_open)


def _extract(archive: Path, base: _core.Base | None, output: Path) -> None:
    step = 16 << 20
    source = _core.Archive(os.fsencode(archive), True, base)
    source.verify_structure()
    with output.open("wb") as file:
        for at in range(0, source.size, step):
            file.write(read_range(source, at, min(step, source.size - at)))


def _lay_out(
    folder: Path, base: _core.Base | None, view: Path, needs_weights: bool, options: dict[str, Any]
) -> None:
    """Fills `view` with the folder's files, leaving out the weights that will not be read."""
    for path in sorted(each for each in folder.rglob("*") if each.is_file()):
        name = path.name.removesuffix(".fh")
        output = view / path.relative_to(folder).with_name(name)
        output.parent.mkdir(parents=True, exist_ok=True)
        prefers_shards = options.get("use_safetensors") is not False and any(
            path.parent.glob("model*.safetensors*")
        )
        if path.name == name:
            output.unlink(missing_ok=True)
            output.symlink_to(path)
        elif output.exists():
            continue
        elif _SHARD.fullmatch(name) and not options.get("disable_mmap"):
            output.touch()
            _stand_ins[str(output)] = path, base
        elif _PICKLED_WEIGHTS.fullmatch(name) and (prefers_shards or not needs_weights):
            continue
        elif (
            not _OTHER_WEIGHTS.fullmatch(name)
            or name == options.get("gguf_file")
            or path.stat().st_size < 1 << 20
        ):
            _extract(path, base, output)


def _remove(view: Path, owner: int) -> None:
    if os.getpid() != owner:  # A data loader's worker has a copy of the tokenizer.
        return
    shutil.rmtree(view, ignore_errors=True)


def from_pretrained(
    cls: Any, folder: PathLike, *args: Any, base: BaseLike = None, **options: Any
) -> Any:
    """Does what `cls.from_pretrained` would on the folder that `foothill compress` was given.

    Each tensor is decoded when it is needed. `base` is the model that the folder was compressed
    against, if any. Raises ValueError if an archive is lost or damaged.
    """
    source = Path(folder).resolve(strict=True)
    if not source.is_dir():
        raise NotADirectoryError(f"{folder} is not a folder")
    _core.require_whole_folder(os.fsencode(source))
    needs_weights = not re.search("Tokenizer|Processor|Extractor|Config", cls.__name__)
    if needs_weights:
        _redirect_readers()
    view = Path(tempfile.mkdtemp(prefix="foothill-")).resolve()
    try:
        _lay_out(source, opened(base), view, needs_weights, options)
        loaded = cls.from_pretrained(str(view), *args, **options)
    except BaseException:
        shutil.rmtree(view, ignore_errors=True)
        raise
    # A tokenizer reads its files again when it is saved, so they last as long as it does.
    result = loaded[0] if isinstance(loaded, tuple) else loaded
    weakref.finalize(result, _remove, view, os.getpid())
    for each in (result, getattr(result, "config", None), getattr(result, "tokenizer", None)):
        if getattr(each, "name_or_path", None) == str(view):
            each.name_or_path = os.fspath(folder)  # type: ignore[union-attr]
    return loaded
