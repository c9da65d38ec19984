"""What a store knows of the files that it was extracted from.

Extraction reads each video whole, and notes its checksum here. So whoever plans later has to read
only the files that have been written to since.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

from motion.core.files import read_json, text_digest, write_text


class VideoVersion(NamedTuple):
    """One version of a video, and its file's stamp when it was last seen.

    Attributes:
        checksum: That of all its bytes, or "" if nobody has read them all.
        state: Changes whenever the file is written to or copied.
        modified: When the file was last written to, in ns.
    """

    checksum: str
    state: str
    modified: int


class VideoVersions:
    """The known versions of some videos. A video is filed under a digest of its id."""

    def __init__(self) -> None:
        self._videos: dict[str, dict[str, list]] = {}

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read the versions in a file. If it does not exist, there are none."""
        versions = cls()
        if path.exists():
            versions._videos = read_json(path).get("videos", {})
        return versions

    def save(self, path: Path) -> None:
        """Write the versions to a file."""
        write_text(path, json.dumps({"videos": self._videos}, sort_keys=True))

    def of(self, video: str) -> dict[str, VideoVersion]:
        """Return the versions of the video of this id, by their fingerprints."""
        versions = self._videos.get(text_digest(video), {})
        return {fingerprint: VideoVersion._make(fields) for fingerprint, fields in versions.items()}

    def add(self, video: str, fingerprint: str, version: VideoVersion) -> None:
        """Note a version of the video of this id, in place of any with the same fingerprint."""
        self._videos.setdefault(text_digest(video), {})[fingerprint] = list(version)

    def checksums(self) -> Iterator[tuple[str, str]]:
        """Yield the fingerprint and the checksum of each version that was read whole."""
        for versions in self._videos.values():
            for fingerprint, (checksum, *_) in versions.items():
                if checksum:
                    yield fingerprint, checksum
