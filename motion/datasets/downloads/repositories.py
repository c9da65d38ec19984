"""Find a list inside its authors' repository, cloned or unpacked whole."""

from dataclasses import dataclass
from pathlib import Path

from motion.core.errors import InputError


@dataclass(frozen=True)
class Repository:
    """A repository of lists or of privacy labels.

    Attributes:
        title: What its authors call it.
        folder: The folder that config expects it in.
        clone: The name of a clone. GitHub's archive adds the branch, as in `tc-clip-main`.
        list_folders: The folders in it under which its lists lie.
        sign: A path that only this repository has.
    """

    title: str
    folder: str
    clone: str
    list_folders: tuple[str, ...]
    sign: str

    def find(self, path: Path) -> Path:
        """Find a file that config names as if the lists had been copied out of the repository.

        Args:
            path: Where config says that it is, such as `tc_clip/hmdb_splits/val1.txt`.

        Returns:
            Its place in the repository, such as `tc_clip/datasets_splits/hmdb_splits/val1.txt`.
            That is `path` itself if it exists, or if no copy of the repository there has the file.

        Raises:
            InputError: If two copies of the repository have it.
        """
        if path.exists():
            return path
        base = next(folder for folder in path.parents if folder.exists())
        missing = path.relative_to(base)
        copies = [*base.glob(self.clone), *sorted(base.glob(f"{self.clone}-*"))]
        if missing.parts[0] == self.folder:  # a copy may stand in that folder's place
            missing = missing.relative_to(self.folder)
        else:
            copies.append(base)
        places = []
        for copy in copies:
            places.append(copy / missing)
            places += [copy / folder / missing for folder in self.list_folders]
        found = [place for place in places if place.exists()]
        if len(found) > 1:
            raise InputError(f"{found[0]} and {found[1]} could both be {path}. Move one away.")
        return found[0] if found else path
