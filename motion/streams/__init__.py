"""From frames to motion. A stream is one array of each clip: flow, motion history, or RGB.

- `base` has the interface of a stream; `flow`, `mhi` and `rgb` are its kinds, which `kinds` lists.
- `flow_methods/` has a file for each way to compute optical flow. A new method goes there.
- `recipe` is what a user asks for: the settings of both motion streams.
- `sample` picks the frames that streams need, and `extractor` computes the streams from those.
- `protection` turns flow into one that shows less of the person, whom `body` locates.
- `fields` and `pictures` show a stream to the descriptors and to people.
"""
