"""The page that tells an export's recipient what it is. Its first line has the attack's result."""

from motion.store.access import Location, MissingError, StoreFiles

DATASHEET = "DATASHEET.txt"


def read_datasheet(location: Location) -> str:
    """Return a store's datasheet, or nothing if it is no export.

    It may be a stranger's, so what could steer a terminal is left out.
    """
    try:
        text = StoreFiles(location).read(DATASHEET).decode(errors="replace")
    except MissingError:
        return ""
    return "".join(letter for letter in text if letter.isprintable() or letter == "\n")
