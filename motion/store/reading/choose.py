"""Choose which of a store's streams to read, and say why if it lacks them."""

from motion.core.errors import InputError
from motion.core.settings import describe_difference
from motion.store.format.contents import Contents
from motion.store.reading.files import Location
from motion.store.reading.metadata import read_contents
from motion.store.reading.recipes import find_recipe
from motion.streams.kinds import Kind, Stream
from motion.streams.recipe import RecipeLike, load_recipe, override_recipe


def choose_streams(
    location: Location, contents: Contents, recipe: RecipeLike | None, *, only: Kind | None = None
) -> list[Stream]:
    """Return some of a motion store's streams.

    Args:
        location: The store, for messages.
        contents: What it has.
        recipe: The recipe whose streams are wanted, or None for all.
        only: The one kind of stream that is wanted, or None for any.

    Raises:
        InputError: The store holds RGB, is not sealed, or lacks those streams.
    """
    streams = list(contents.streams.values())
    if contents.holds != "motion" or not all(stream.is_motion for stream in streams):
        raise InputError(f"{location} is a cache of RGB frames, not a motion store")
    if not streams:
        raise InputError(f"{location} is not sealed. Pull or extract again.")

    if recipe is not None:
        found = find_recipe(streams, recipe, only=only)
        if found is None:  # go on, so that `require_stream` says what differs
            found = override_recipe(load_recipe("default"), recipe)
        streams = list(found.streams().values())
    wanted = [stream for stream in streams if only in (None, stream.kind)]
    if not wanted:
        raise InputError(f"{location} has no {only}")
    return [require_stream(location, contents, stream) for stream in wanted]


def choose_one_recipe(location: Location, recipe: RecipeLike | None) -> list[Stream]:
    """Return at most one stream of each kind: the recipe's, or the only ones that the store has.

    Raises:
        InputError: No recipe is given and the store has several, or it lacks the given one.
    """
    streams = choose_streams(location, read_contents(location), recipe)
    kinds = {stream.kind for stream in streams}
    if len(kinds) < len(streams):
        raise InputError(
            f"{location} holds several recipes; choose one with `recipe=` or --recipe. "
            "`motion info` lists their settings."
        )
    return streams


def require_stream(location: Location, contents: Contents, stream: Stream) -> Stream:
    """Return `stream` if the store has it. If not, raise an `InputError` that says what differs."""
    held = contents.streams.values()
    if stream in held:
        return stream
    message = f"{location} has no {stream.kind} by this recipe"
    differences = sorted(_difference(other, stream) for other in held if other.kind == stream.kind)
    if differences:
        message += f": its {' or its '.join(differences)}"
    raise InputError(message)


def _difference(held: Stream, wanted: Stream) -> str:
    """Name a setting that differs. The measured footage is named only if nothing else does."""
    in_settings = describe_difference(held.with_footage(wanted.footage), wanted)
    return in_settings or describe_difference(held, wanted)
