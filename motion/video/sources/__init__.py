"""Where frames come from: a file, memory, a pipe or a camera. `base` has their interface."""
