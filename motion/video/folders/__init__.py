"""Find a clip's frames among numbered files, in a folder or in an archive.

- `names` says which files could be frames, and `order` puts those in their order.
- `counters` tells the number that counts frames from those that name a take or a lens.
- `series` groups the files by their names, and chooses the series that is the clip.
- `takes` tells when several series are several clips.
- `grids` and `arrays` read frames that are no images, and `archives` the files of a tar or a zip.
- `listing` puts these together for a path.
"""
