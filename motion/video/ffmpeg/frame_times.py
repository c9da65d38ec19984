"""Find when each of a video's decoded frames is shown, and decode as few of them as that takes.

A video may have dropped frames, or state a false rate, so its rate does not tell. Its index and its
packets do tell, but only in a codec that has a frame for each packet. They are believed if they
give the times of the first frames that are decoded.
"""

from collections.abc import Callable
from itertools import islice

import numpy as np
from av.video.stream import VideoStream

from motion.video.ffmpeg.streams import open_video
from motion.video.ffmpeg.timeline import decode_packets, min_frame_gap, read_packets, to_seconds
from motion.video.sensors.base import Reading

CHECKED_FRAMES = 32
MAX_REORDERED_FRAMES = 16  # by which H.264 and HEVC may send a frame ahead of its time
_FRAME_IN_EACH_PACKET = ("h264", "hevc", "vp9", "av1", "ffv1")  # and all that have only key frames
_SAME_TIME = 1e-6


def frame_times(path: str, reading: Reading, n_frames: int) -> np.ndarray:
    """Return the seconds of a video's first `n_frames` frames, or of all if it has fewer.

    Raises:
        ClipError: The video cannot be read so far.
    """
    first_times = _by_decoding(path, reading, min(n_frames, CHECKED_FRAMES))
    if len(first_times) < CHECKED_FRAMES:
        return first_times

    shortcuts: list[Callable[[VideoStream, float, int], np.ndarray]] = [_by_index, _by_packets]
    for shortcut in shortcuts:
        with open_video(path, reading) as stream:
            codec = stream.codec_context.codec
            if not (codec.intra_only or codec.canonical_name in _FRAME_IN_EACH_PACKET):
                break
            times = shortcut(stream, first_times[0], n_frames)
        if _goes_on_from(first_times, times):
            return times
    return _by_decoding(path, reading, n_frames)


def _goes_on_from(first_times: np.ndarray, times: np.ndarray) -> bool:
    if len(times) < len(first_times):
        return False
    gaps = np.diff(times)
    if gaps.min() <= min_frame_gap(float(np.median(gaps))):  # decoding moves such a frame
        return False
    return np.allclose(times[: len(first_times)], first_times, rtol=0, atol=_SAME_TIME)


def _by_decoding(path: str, reading: Reading, n_frames: int) -> np.ndarray:
    with open_video(path, reading) as stream:
        pictures = decode_packets(stream, read_packets(stream), reading.source_fps)
        return np.array([picture.time for picture in islice(pictures, n_frames)])


def _by_index(stream: VideoStream, first_time: float, n_frames: int) -> np.ndarray:
    """Return the times by the index, or none unless it lists that many frames at even steps."""
    entries = (entry for entry in stream.index_entries if not entry.is_discard)
    timestamps = [entry.timestamp for entry in islice(entries, n_frames + MAX_REORDERED_FRAMES)]
    steps = set(np.diff(timestamps).tolist())
    if len(steps) != 1 or len(timestamps) < n_frames:
        return np.empty(0)
    return first_time + np.arange(n_frames) * steps.pop() * float(stream.time_base or 0)


def _by_packets(stream: VideoStream, first_time: float, n_frames: int) -> np.ndarray:
    """Return the times of the packets, or none if one has no time. Those too early show nothing."""
    times = []
    for packet in read_packets(stream):
        if not packet.size or packet.is_discard:
            continue
        if packet.pts is None:
            return np.empty(0)
        time = to_seconds(stream, packet.pts)
        if time >= first_time - _SAME_TIME:
            times.append(time)
        if len(times) == n_frames + MAX_REORDERED_FRAMES:
            break
    return np.sort(times)[:n_frames]
