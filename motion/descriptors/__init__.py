"""One vector for a clip: histograms of `patches` of its stream's fields, pooled as in `fisher`."""

from typing import Final

# Saved models hold this. Raise it whenever a clip's vector changes under a given vocabulary.
VERSION: Final = 1
