"""Find and read a publisher's lists. What is particular to one publisher is in `../formats/`.

- `search.py` finds lists in a download, wherever it was unpacked.
- `repositories.py` finds a list in a clone or an archive of its authors' repository.
- `lists.py` reads their lines, and merges several lists into clips.
"""
