"""Find a dataset's footage on disk, and know it again.

- `search.py` walks a folder, and gives each clip in it an id.
- `contents.py` tells the clips in one folder from the previews and other files beside them.
- `videos.py` tells which files are videos, and `left_out.py` counts all that is no clip.
- `matching.py` finds the footage of the clips that a table or a publisher lists.
- `moved.py` follows a table's full paths from another machine.
- `identity.py` gives each video its fingerprint.
- `deleted.py` lets clips go on with their stored motion when their videos are deleted.
"""
