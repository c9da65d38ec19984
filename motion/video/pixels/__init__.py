"""Work on a frame's pixels: convert them, scale a sensor's values to grey, and resize them."""
