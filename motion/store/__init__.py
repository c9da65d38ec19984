"""The motion store: sharded Zarr 3 arrays, sealed by manifests. See `docs/store-format.md`."""
