"""From files, folders, pipes and cameras to timed grey frames.

From the bottom up:

- `picture` is one decoded frame, and `framing` the settings that say how footage is read.
- `ffmpeg/`, `arrays/`, `logs/` and `folders/` read each kind of file.
- `pixels/` converts, scales and resizes a frame.
- `sensors/` has a file for each kind of sensor. A new sensor goes there.
- `sources/` joins these: a source yields its frames in 8 bits, at the recipe's rate.
- `clocks` says when each frame is shown, and what a file's own clock shows.
- `probe` and `suitable` say what some footage is like, and whether a model can use it.
"""
