"""A storage writer and reader for `torch.distributed.checkpoint`.

Each rank compresses its own shards into a file of its own. `metadata.fh` names those files, and is
written last, so a checkpoint that has it is whole.
"""

from __future__ import annotations

import dataclasses
import io
import os
import pickle
import re
import uuid
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.distributed.checkpoint.metadata import Metadata
from torch.distributed.checkpoint.planner import (
    LoadItemType,
    LoadPlan,
    LoadPlanner,
    ReadItem,
    SavePlan,
    SavePlanner,
)
from torch.distributed.checkpoint.storage import StorageReader, StorageWriter, WriteResult
from torch.futures import Future

from foothill import _core
from foothill._arrays import dtype_name
from foothill._files import PathLike, read_bytes, safe_open, save_file
from foothill._safetensors import DTYPES

__all__ = ["FoothillReader", "FoothillWriter"]

_METADATA = "metadata.fh"
_SHARD_FILE = re.compile(r"[0-9a-f]{32}-[0-9]+\.safetensors\.fh")


def _done(value: Any) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_result(value)
    return future


class _Folder:
    def __init__(self, path: PathLike) -> None:
        self._move_to(path)

    def _move_to(self, path: PathLike) -> None:
        if not self.validate_checkpoint_id(path):
            raise ValueError(f"{path} is a URL; a checkpoint's folder must be a path")
        self.path = Path(path)

    def reset(self, checkpoint_id: PathLike | None = None) -> None:
        if checkpoint_id:
            self._move_to(checkpoint_id)

    @classmethod
    def validate_checkpoint_id(cls, checkpoint_id: PathLike) -> bool:
        return "://" not in os.fspath(checkpoint_id)


class FoothillWriter(_Folder, StorageWriter):
    """Saves to the folder `path`, which all ranks must share.

    A checkpoint that is there already stays whole until the new one is, and is then removed.
    """

    def set_up_storage_writer(self, is_coordinator: bool, *args: Any, **kwargs: Any) -> None:
        if not kwargs.get("use_collectives", True):
            raise ValueError("FoothillWriter does not support use_collectives=False")

    def prepare_local_plan(self, plan: SavePlan) -> SavePlan:
        self.path.mkdir(parents=True, exist_ok=True)
        return plan

    def prepare_global_plan(self, plans: list[SavePlan]) -> list[SavePlan]:
        save = uuid.uuid4().hex
        return [
            dataclasses.replace(plan, storage_data=f"{save}-{rank}.safetensors.fh")
            for rank, plan in enumerate(plans)
        ]

    def write_data(self, plan: SavePlan, planner: SavePlanner) -> Future[list[WriteResult]]:
        tensors: dict[str, Any] = {}
        results = []
        for number, item in enumerate(plan.items):
            data: Any = planner.resolve_data(item)
            if isinstance(data, io.BytesIO):
                data = np.frombuffer(data.getbuffer(), np.uint8)
            elif dtype_name(data) not in DTYPES:
                data = data.detach().resolve_conj().contiguous().unsqueeze(-1).view(torch.uint8)
            name = f"{item.index.fqn}#{number}"
            tensors[name] = data
            results.append(WriteResult(item.index, data.nbytes, (plan.storage_data, name)))
        if tensors:
            save_file(tensors, self.path / plan.storage_data)
        return _done(results)

    def finish(self, metadata: Metadata, results: list[list[WriteResult]]) -> None:
        places = {each.index: each.storage_data for of_rank in results for each in of_rank}
        files = {file for file, _ in places.values()}
        if unseen := sorted(file for file in files if not (self.path / file).exists()):
            raise FileNotFoundError(
                f"{self.path / unseen[0]} is missing; do all ranks share that folder?"
            )
        metadata.storage_data = places
        _core.compress_to_file([pickle.dumps(metadata)], os.fsencode(self.path / _METADATA))
        for path in self.path.iterdir():
            if _SHARD_FILE.fullmatch(path.name) and path.name not in files:
                path.unlink(missing_ok=True)


class FoothillReader(_Folder, StorageReader):
    """Loads from the folder `path`, on any number of ranks.

    As with PyTorch's own reader, the metadata is a pickle: load only checkpoints that you trust.
    """

    def read_metadata(self, *args: Any, **kwargs: Any) -> Metadata:
        if not (self.path / _METADATA).exists():
            raise FileNotFoundError(f"{self.path} has no whole checkpoint: {_METADATA} is missing")
        metadata: Metadata = pickle.loads(read_bytes(self.path / _METADATA))
        return metadata

    def set_up_storage_reader(
        self, metadata: Metadata, is_coordinator: bool, *args: Any, **kwargs: Any
    ) -> None:
        self._metadata = metadata

    def prepare_local_plan(self, plan: LoadPlan) -> LoadPlan:
        return plan

    def prepare_global_plan(self, plans: list[LoadPlan]) -> list[LoadPlan]:
        return plans

    def read_data(self, plan: LoadPlan, planner: LoadPlanner) -> Future[None]:
        by_file = defaultdict(list)
        for item in plan.items:
            file, name = self._metadata.storage_data[item.storage_index]
            by_file[file].append((name, item))
        for file, items in by_file.items():
            with safe_open(self.path / file, "pt") as shards:
                for name, item in items:
                    if item.type == LoadItemType.BYTE_IO:
                        planner.load_bytes(item, io.BytesIO(shards.get_tensor(name).numpy()))
                    else:
                        self._load_tensor(shards, name, item, planner)
        return _done(None)

    def _load_tensor(
        self, shards: safe_open, name: str, item: ReadItem, planner: LoadPlanner
    ) -> None:
        target = planner.resolve_tensor(item).detach()
        if target.shape != item.lengths:
            raise ValueError(f"{name} has shape {item.lengths}, but is to go to {target.shape}")
        spans = zip(item.storage_offsets, item.lengths, strict=True)
        index = tuple(slice(at, at + length) for at, length in spans)
        stored = self._metadata.state_dict_metadata[item.storage_index.fqn].properties
        if target.numel() != 0:
            source = shards.get_slice(name)[index]
            target.copy_(
                source if source.dtype == stored.dtype else source.view(stored.dtype).squeeze(-1)
            )
        planner.commit_tensor(item, target)
