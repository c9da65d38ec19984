"""The ways to compute optical flow. Each has a file.

To add one, put a subclass of `base.FlowMethod` in a new file here: `dis.py` is a short example. Its
`name` is then a value of a recipe's `flow.method`. All these files are imported whenever a recipe
is read, so a heavy library is imported by the method that needs it.

A recipe gives a new method no settings, since a stream records only the method's name. Make each
variant a subclass with a name of its own, such as `dis_fast`. Only Farnebäck has presets, in the
field `flow.farneback`, which stores have always recorded.

An edit here reruns no job, and stores keep the flow that they have. If a method's output changes,
raise `FlowStream.version` in `motion/streams/flow.py`, which has all flow extracted again. To spare
the other methods' stores, give the changed method a new name instead.
"""
