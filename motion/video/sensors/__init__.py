"""The kinds of sensor that footage comes from. Each has a file.

To add one, put a subclass of `base.Sensor` in a new file here. Its `name` is then a value of a
recipe's `sensor` and of `--sensor`. All these files are imported whenever a recipe is read, so a
heavy library is imported by the method that needs it.

A sensor with settings of its own needs a field for them in `base.Reading`, as `events` is for event
cameras. Streams record that field, so its default must mean what was done before it existed.

An edit here reruns no job, and stores keep the streams that they have. If a sensor's frames change,
raise the `version` of `FlowStream`, `MhiStream` and `RgbStream` in `motion/streams/`, which has all
streams extracted again. To spare the other sensors' stores, give the sensor a new name instead.
"""
