"""The arithmetic of extraction and of the descriptors, in Numba and in torch.

- `jit` compiles and caches; `vectors` and `shuffles` give kernels the CPU's vector registers.
- `farneback` is the flow, built from `expansion`, `warp`, `window`, `rows` and `resample`.
- `pixels` has motion history and other loops over pixels, and `histograms` the descriptors' loops.
- `tensors` is flow and motion history in torch, and `filters` the constants that both share.
"""
