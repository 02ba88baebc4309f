"""A storage writer and reader for `torch.distributed.checkpoint`.

Each rank compresses its own shards into files of its own. `metadata.fh` names those files, and is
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
from types import SimpleNamespace
from typing import Any

import torch
from torch.distributed.checkpoint.default_planner import DefaultSavePlanner
from torch.distributed.checkpoint.metadata import Metadata, StorageMeta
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
from foothill._base import BaseLike, PathLike, opened, require_apart
from foothill._files import read_bytes
from foothill._shards import SHARD_FILE, ShardReader, ShardWriter

__all__ = ["FoothillReader", "FoothillWriter"]

_METADATA = "metadata.fh"

# These are the files of PyTorch's own writer, which shares no name with this one.
_PLAIN_METADATA = re.compile(r"(__[0-9]+)?\.metadata")
_PLAIN_SHARD_FILE = re.compile(r"__[0-9]+_[0-9]+\.distcp")


def _gives_the_state_itself(planner: SavePlanner) -> bool:
    """Whether it resolves items as PyTorch's default planner does, with no buffer of its own."""
    return all(
        getattr(getattr(planner, name, None), "__func__", None) is getattr(DefaultSavePlanner, name)
        for name in ("resolve_data", "lookup_object", "transform_object")
    )


def _done(value: Any) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_result(value)
    return future


class _Folder:
    def __init__(self, path: PathLike, *, base: BaseLike = None) -> None:
        self._base = base
        self._move_to(path)

    def _move_to(self, path: PathLike) -> None:
        if not self.validate_checkpoint_id(path):
            raise ValueError(f"{path} is a URL; a checkpoint's folder must be a path")
        self.path = Path(path)
        self._id = str(uuid.uuid4())

    def reset(self, checkpoint_id: PathLike | None = None) -> None:
        self._move_to(checkpoint_id or self.path)

    @property
    def checkpoint_id(self) -> PathLike:
        return self.path

    @classmethod
    def validate_checkpoint_id(cls, checkpoint_id: PathLike) -> bool:
        return "://" not in os.fspath(checkpoint_id)

    def _files_like(self, pattern: re.Pattern[str]) -> list[Path]:
        return [path for path in self.path.iterdir() if pattern.fullmatch(path.name)]


class FoothillWriter(_Folder, StorageWriter):
    """Saves to the folder `path`, which all ranks must share.

    A checkpoint that is there already, from this writer or from PyTorch's own, stays whole until
    the new one is, and is then removed. With `base`, which is an earlier checkpoint or a list as in
    `foothill.save_file`, only the differences are stored.
    """

    def storage_meta(self) -> StorageMeta:
        return StorageMeta(checkpoint_id=str(self.path), save_id=self._id, modules=[__name__])

    def set_up_storage_writer(self, is_coordinator: bool, *args: Any, **kwargs: Any) -> None:
        if not kwargs.get("use_collectives", True):
            raise ValueError("FoothillWriter does not support use_collectives=False")

    def prepare_local_plan(self, plan: SavePlan) -> SavePlan:
        require_apart(self.path, self._base)
        self.path.mkdir(parents=True, exist_ok=True)
        return plan

    def prepare_global_plan(self, plans: list[SavePlan]) -> list[SavePlan]:
        # A planner may cache a plan and give it to a later save, so this writer keeps nothing
        # in it. That save may use PyTorch's own writer, which needs the prefix.
        return [
            dataclasses.replace(plan, storage_data=SimpleNamespace(prefix=f"__{rank}_"))
            for rank, plan in enumerate(plans)
        ]

    def write_data(self, plan: SavePlan, planner: SavePlanner) -> Future[list[WriteResult]]:
        with ShardWriter(self.path, _gives_the_state_itself(planner), opened(self._base)) as shards:
            results = [shards.add(item, planner.resolve_data(item)) for item in plan.items]
            shards.flush()
        return _done(results)

    def finish(self, metadata: Metadata, results: list[list[WriteResult]]) -> None:
        places = {each.index: each.storage_data for of_rank in results for each in of_rank}
        files = {file for file, _ in places.values()}
        if unseen := sorted(file for file in files if not (self.path / file).exists()):
            raise FileNotFoundError(
                f"{self.path} lacks a file that a rank wrote, {unseen[0]}; "
                "do all ranks share that folder, and is no other save running in it?"
            )
        metadata.storage_data = places
        metadata.storage_meta = self.storage_meta()
        _core.compress_to_file([pickle.dumps(metadata)], os.fsencode(self.path / _METADATA))
        for pattern in (_PLAIN_METADATA, _PLAIN_SHARD_FILE, SHARD_FILE):
            for path in self._files_like(pattern):
                if path.name not in files:
                    path.unlink(missing_ok=True)


class FoothillReader(_Folder, StorageReader):
    """Loads from the folder `path`, on any number of ranks, given the `base` that the writer had.

    As with PyTorch's own reader, the metadata is a pickle: load only checkpoints that you trust.
    """

    def read_metadata(self, *args: Any, **kwargs: Any) -> Metadata:
        if not (self.path / _METADATA).exists():
            raise FileNotFoundError(f"{self.path} has no whole checkpoint: {_METADATA} is missing")
        metadata: Metadata = pickle.loads(read_bytes(self.path / _METADATA))
        metadata.storage_meta = metadata.storage_meta or StorageMeta()
        metadata.storage_meta.load_id = self._id
        self._require_newest(has_removed_older=__name__ in metadata.storage_meta.modules)
        return metadata

    def _require_newest(self, has_removed_older: bool) -> None:
        # Foothill's first release left PyTorch's checkpoint in place, so there only times can tell.
        saved = (self.path / _METADATA).stat().st_mtime_ns
        for plain in self._files_like(_PLAIN_METADATA):
            if has_removed_older or plain.stat().st_mtime_ns >= saved:
                raise ValueError(
                    f"{self.path} also has a checkpoint from PyTorch's own writer, which may be "
                    f"the newer one; load it with FileSystemReader, or remove {plain}"
                )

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
        base = opened(self._base)
        for file, items in by_file.items():
            shards = ShardReader(self.path / file, "pt", base=base)
            with shards:
                for name, item in items:
                    if item.type == LoadItemType.BYTE_IO:
                        planner.load_bytes(item, io.BytesIO(shards.get_tensor(name).numpy()))
                    else:
                        self._load_tensor(shards, name, item, planner)
        return _done(None)

    def _load_tensor(
        self, shards: ShardReader, name: str, item: ReadItem, planner: LoadPlanner
    ) -> None:
        fqn = item.storage_index.fqn
        planned: torch.dtype = self._metadata.state_dict_metadata[fqn].properties.dtype
        source = shards.get_part(name, item, planned)
        target = planner.resolve_tensor(item).detach()
        if target.shape != source.shape:
            raise ValueError(
                f"{fqn!r} was saved with shape {list(source.shape)}, "
                f"but is to go to shape {list(target.shape)}"
            )
        target.copy_(source)
        planner.commit_tensor(item, target)
