"""Write recordings that `write_video` cannot: with sound, and in Theora."""

import struct
import zlib
from fractions import Fraction

import av
import numpy as np

from motion.video.framing import Framing
from motion.video.sources.pipes import PipeSource

SAMPLE_RATE = 48_000
THEORA_BLACK = 163  # the grey level of `write_theora`'s frame 0, and each is 2 brighter
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def write_with_sound(path, frames, codec, sound, *, picture_at=0, sound_at=0, fps=25, **muxer):
    """Write RGB frames and silence, which begin at so many seconds and end together."""
    with av.open(str(path), "w", **muxer) as file:
        video = file.add_stream(codec, fps, options={"crf": "4", "g": "8", "qmax": "4"})
        video.height, video.width = frames[0].shape[:2]
        video.pix_fmt = "yuv420p"
        audio = file.add_stream(sound, SAMPLE_RATE, layout="mono")

        packets = []
        for number, image in enumerate(frames, round(picture_at * fps)):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), "rgb24")
            frame.pts = number
            packets += video.encode(frame)
        end = picture_at + len(frames) / fps
        for start in range(round(sound_at * SAMPLE_RATE), round(end * SAMPLE_RATE), 1920):
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 1920), np.int16), "s16", "mono")
            silence.sample_rate = SAMPLE_RATE
            silence.time_base = Fraction(1, SAMPLE_RATE)
            silence.pts = start
            packets += audio.encode(silence)
        packets += video.encode() + audio.encode()
        file.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path


def write_theora(path, numbers, fps=25, serial=1):
    """Write Ogg Theora of flat grey frames. A number that is repeated gives an empty packet.

    PyAV has no Theora encoder, so this follows the specification, with the plainest tables.
    """
    size = [(4, 16), (3, 16), (64, 24), (48, 24), (0, 16)]  # in blocks of 16, and in pixels
    rate_and_aspect = [(fps, 32), (1, 32), (1, 24), (1, 24)]
    granule_shift = [(0, 38), (6, 5), (0, 5)]
    identity = b"\x80theora\3\2\1" + _packed(size + rate_and_aspect + granule_shift)
    comments = b"\x81theora" + bytes(8)
    no_filter = [(0, 3)]
    scales = [(0, 4), *[(1, 1)] * 64] * 2
    matrices = [(1, 9), *[(1, 8)] * 128, (0, 1), (62, 6), (0, 1), (0, 8)]
    setup = b"\x82theora" + _packed(no_filter + scales + matrices + _token_tree(0, 5) * 80)

    pages = [(2, 0, identity), (0, 0, comments), (0, 0, setup)]
    granule = 0
    for count, number in enumerate(numbers, 1):
        is_repeat = count > 1 and number == numbers[count - 2]
        granule = granule + 1 if is_repeat else count << 6
        flags = 4 if count == len(numbers) else 0
        pages.append((flags, granule, b"" if is_repeat else _flat_key_frame(number)))
    path.write_bytes(b"".join(_ogg_page(serial, n, *page) for n, page in enumerate(pages)))
    return path


def theora_numbers(greys):
    """Return which of `write_theora`'s frames these are. They have been stretched to full range."""
    levels = greys.mean((1, 2)) * 219 / 255 + 16
    return np.rint((levels - THEORA_BLACK) / 2).astype(int).tolist()


def join(path, parts):
    """Write some files end to end, as `cat` does."""
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    return path


class Trickle:
    """A pipe that hands over a file in small pieces."""

    def __init__(self, path, piece=188):
        self._data = path.read_bytes()
        self._piece = piece
        self.n_sent = 0

    def read(self, size):
        data = self._data[self.n_sent : self.n_sent + min(size, self._piece)]
        self.n_sent += len(data)
        return data


def piped_pictures(path, piece=188):
    """Return the frames of a file that comes through a pipe."""
    return list(PipeSource(Trickle(path, piece), "pipe").raw_pictures(Framing()))


def _token_tree(prefix, depth):
    """Return a Huffman tree in which each token's code is its own 5 bits."""
    if depth == 0:
        return [(1, 1), (prefix, 5)]
    return [(0, 1), *_token_tree(2 * prefix, depth - 1), *_token_tree(2 * prefix + 1, depth - 1)]


def _flat_key_frame(number):
    """The first block has a mean and nothing else, and all others are predicted from it."""
    header = [(0, 12)]
    tables = [(0, 8)]
    mean = [(22, 5), (0, 1), (1 + 4 * number, 9)]  # in halves of a level, above 162.5
    end_all_blocks = [(6, 5), (0, 12)]
    return _packed(header + tables + mean + end_all_blocks + tables) + bytes(4)


def _packed(fields):
    """Return (value, count of bits) pairs as bytes."""
    bits = "".join(f"{value:0{n_bits}b}" for value, n_bits in fields)
    return np.packbits([int(bit) for bit in bits]).tobytes()


def _ogg_page(serial, number, flags, granule, packet):
    lengths = bytes([255] * (len(packet) // 255) + [len(packet) % 255])
    header = struct.pack("<4sBBqII", b"OggS", 0, flags, granule, serial, number)
    rest = bytes([len(lengths)]) + lengths + packet
    reversed_sum = ~zlib.crc32((header + bytes(4) + rest).translate(_REVERSED_BITS), 2**32 - 1)
    checksum = (reversed_sum % 2**32).to_bytes(4).translate(_REVERSED_BITS)
    return header + checksum + rest
