"""Read what FFmpeg plays: open a stream, decode it with right times, and seek to a segment."""
