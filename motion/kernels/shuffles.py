"""Move values between the lanes of vectors, and between vectors and scattered places."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from motion.kernels.jit import LANES
from motion.kernels.vectors import Place, shuffle, vector


def _joined(builder: Any, parts: list[Any]) -> Any:
    while len(parts) > 1:
        both = range(2 * parts[0].type.count)
        parts = [shuffle(builder, parts[n], parts[n + 1], both) for n in range(0, len(parts), 2)]
    return parts[0]


def _zipped(builder: Any, rows: list[Any]) -> list[Any]:
    """Transpose four vectors within each four lanes, by shuffles that are cheap on every CPU."""
    low = [lane % 2 * LANES + lane // 4 * 4 + lane % 4 // 2 for lane in range(LANES)]
    halves = low, [pick + 2 for pick in low]
    for _ in range(2):
        rows = [shuffle(builder, rows[n], rows[n + 2], half) for n in range(2) for half in halves]
    return rows


@intrinsic
def transpose(_: Any, rows: Any) -> Any:
    """Transpose each square of the matrix whose rows are a tuple of 4, 8 or 16 vectors."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        block = cgutils.unpack_tuple(builder, values[0])
        for bit in (bit for bit in (8, 4) if bit < len(rows)):
            low = [LANES + lane - bit if lane & bit else lane for lane in range(LANES)]
            high = [pick + bit for pick in low]
            block = [
                shuffle(builder, block[n & ~bit], block[n | bit], high if n & bit else low)
                for n in range(len(rows))
            ]
        fours = (_zipped(builder, block[n : n + 4]) for n in range(0, len(rows), 4))
        return context.make_tuple(builder, rows, [column for four in fours for column in four])

    return rows(rows), generate


def _straddling(start: int) -> Any:
    """Make the function that takes a vector from lane `start` on, of two laid end to end."""

    @intrinsic
    def straddle(_: Any, first: Any, second: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return shuffle(builder, values[0], values[1], range(start, start + LANES))

        return vector(vector, vector), generate

    return straddle


slide_down = _straddling(1)  # of `a` and `b`: all of `a` but its first lane, then `b`'s first
slide_up = _straddling(LANES - 1)  # `a`'s last lane, then all of `b` but its last


def _gathering(size: int) -> Any:
    @intrinsic
    def gather(_: Any, array: Any, starts: Any, lane: Any) -> Any:
        """Fill each `size` lanes with the floats of `array` from one of `starts` on.

        The start is the one that a `load` at `lane` would put first in them. It counts in
        quarters of `size`, so that one array of starts serves both sizes.
        """

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            data, table = (
                context.make_array(kind)(context, builder, value).data
                for kind, value in zip((array, starts), values, strict=False)
            )
            number = values[2].type
            kind = ir.VectorType(ir.FloatType(), size)
            parts = []
            for first in range(0, LANES, size):
                start = builder.load(builder.gep(table, [builder.add(values[2], number(first))]))
                start = builder.mul(builder.zext(start, number), number(size // 4))
                pointer = builder.bitcast(builder.gep(data, [start]), kind.as_pointer())
                parts.append(builder.load(pointer, align=1, typ=kind))
            return _joined(builder, parts)

        return vector(array, starts, types.intp), generate

    return gather


gather_fours = _gathering(4)
gather_eights = _gathering(8)


@intrinsic
def splat_eights(_: Any, value: Any) -> Any:
    """Return eight vectors. In each eight lanes, the n-th has the n-th of those of `value`."""
    result = types.UniTuple(vector, 8)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        picks = ([lane // 8 * 8 + n for lane in range(LANES)] for n in range(8))
        splats = [shuffle(builder, values[0], values[0], lanes) for lanes in picks]
        return context.make_tuple(builder, result, splats)

    return result(vector), generate


@intrinsic
def scatter(_: Any, array: Any, index: Any, pitch: Any, planes: Any) -> Any:
    """Write lane 0 of four vectors side by side, their lane 1 a `pitch` further, and so on."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        place = Place(context, builder, signature, values, 4)
        zipped = _zipped(builder, cgutils.unpack_tuple(builder, values[3]))
        for lane in range(LANES):
            part = zipped[lane % 4]
            first = lane // 4 * 4
            pointer = place.pointer(builder.mul(values[2], cgutils.intp_t(lane)))
            builder.store(shuffle(builder, part, part, range(first, first + 4)), pointer, align=1)

    return types.void(array, index, types.intp, planes), generate
