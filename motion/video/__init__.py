"""From footage on disk to the small, upright frames that motion is computed from."""
