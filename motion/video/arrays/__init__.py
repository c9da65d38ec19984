"""Read NumPy, MATLAB, HDF5 and TIFF files: as frames, or as an event camera's events.

Each format has a file, whose function lists a file's arrays by their headers. `files` chooses it
by the suffix. Nothing is ever unpickled.
"""
