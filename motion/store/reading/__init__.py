"""Read a store, wherever it lies. What is missing, damaged or unsealed is an error, never zeros.

`files` and `remote` fetch bytes. `metadata` reads what a store says of itself, and `stream` the
clips of one stream. `recipes` and `choose` pick streams. `store` and `dataset` are what users get
from `motion.open_store`.
"""
