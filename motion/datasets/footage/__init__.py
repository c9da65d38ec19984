"""Find a dataset's footage on disk, and know it again.

- `search.py` walks a folder, and gives each clip in it an id.
- `contents.py` tells the clips in one folder from the previews and other files beside them.
- `matching.py` finds the footage of the clips that a table or a publisher lists.
- `identity.py` gives each video its fingerprint.
- `deleted.py` lets clips go on with their stored motion when their videos are deleted.
"""
