"""Tell a fault of the machine from a fault of the footage. Only the second may skip a clip."""

import errno
import mmap

from motion.core.errors import MachineError

_EXHAUSTED = {errno.EMFILE, errno.ENFILE, errno.ENOSPC, errno.EDQUOT}
# FFmpeg gives some of these codes for damaged files too, so they count only from the system.
_FAILING = {
    *(errno.ENOMEM, errno.EAGAIN, errno.ENOBUFS, errno.ENOLCK),
    *(errno.EIO, errno.ENODEV, errno.ESTALE, errno.ENOTCONN, errno.ETIMEDOUT, errno.EHOSTDOWN),
}
_FFMPEGS_LARGEST_BLOCK = 2**31  # bytes


def raise_if_machine_fault(error: BaseException, path: object) -> None:
    """Raise `MachineError` if the machine caused `error`, or an error that led to it.

    `path` is the footage that was being read.
    """
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, MachineError):
            raise cause from None
        if _is_machine_fault(cause):
            reason = getattr(cause, "strerror", None) or str(cause) or "out of memory"
            raise MachineError(f"this machine failed while reading {path}: {reason}") from None
        cause = cause.__cause__ or cause.__context__


def _is_machine_fault(error: BaseException) -> bool:
    import av

    if isinstance(error, av.FFmpegError):
        # A damaged header can ask for more than FFmpeg allows, which it reports as no memory.
        return error.errno in _EXHAUSTED or (error.errno == errno.ENOMEM and _is_short_of_memory())
    if isinstance(error, OSError):
        return error.errno in _EXHAUSTED | _FAILING
    # A library could not be loaded. imagecodecs has a subclass for codecs that it lacks.
    return isinstance(error, MemoryError) or type(error) in (ImportError, ModuleNotFoundError)


def _is_short_of_memory() -> bool:
    """Ask for as much as FFmpeg could have, and touch none of it."""
    try:
        mmap.mmap(-1, _FFMPEGS_LARGEST_BLOCK, mmap.MAP_PRIVATE).close()
    except OSError:
        return True
    return False
