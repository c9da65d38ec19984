"""One vector for a clip: its stream's `fields`, histograms of `patches`, pooled as in `fisher`."""

from typing import Final

# Saved models hold this. Raise it whenever a clip's vector changes under a given vocabulary.
VERSION: Final = 1
