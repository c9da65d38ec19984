"""A stream's `zarr.json`, by which any Zarr library reads its shards. Our reader needs none."""

from typing import Any

from motion.store.format.manifest import Manifest
from motion.store.format.paths import ROOT
from motion.store.format.shards import CLIPS_PER_SHARD, ZSTD_LEVEL
from motion.streams.kinds import Stream


def array_metadata(stream: Stream, manifest: Manifest) -> str:
    """Return the text that describes a stream as an array, with rows for all of its shards."""
    import zarr  # it is slow to import
    from zarr.codecs import ZstdCodec

    n_shards = max(manifest.shards, default=-1) + 1
    channel_axis = ["channel"] if stream.channels > 1 else []
    files: dict[str, Any] = {}  # zarr takes a dict as a store in memory
    zarr.create_array(
        files,
        shape=(n_shards * CLIPS_PER_SHARD, *stream.shape),
        dtype=stream.dtype,
        chunks=(1, *stream.shape),
        shards=(CLIPS_PER_SHARD, *stream.shape),
        compressors=ZstdCodec(level=ZSTD_LEVEL, checksum=True),
        chunk_key_encoding={"name": "default", "separator": "."},
        dimension_names=["clip", "time", *channel_axis, "y", "x"],
        attributes={"motionlab": stream.model_dump(mode="json")},
    )
    return str(files[ROOT].to_bytes().decode())
