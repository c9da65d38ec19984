"""A vector of 16 floats for Numba kernels.

Everything here is generic LLVM, which becomes one AVX-512 instruction, two of AVX2 or four of
NEON. Vectors mix with numbers under `+ - * /`. An index names a vector's first element, and is
not checked. The last axis of every array must be contiguous.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16

_INT = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTS = ir.VectorType(_INT, LANES)


class _Vector(types.Type):
    def __init__(self) -> None:
        super().__init__("vector")


vector = _Vector()
register_model(_Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def whole(count: int) -> int:
    """Round a count of elements up to whole vectors."""
    return -(-count // LANES) * LANES


def aligned(*shape: int, dtype: type = np.float32) -> np.ndarray:
    """Return zeros of a 4-byte type that start on a cache line."""
    size = int(np.prod(shape))
    spare: np.ndarray = np.zeros(size + LANES, dtype)
    start = -spare.ctypes.data // 4 % LANES
    return spare[start : start + size].reshape(shape)


def _shuffle(builder: Any, first: Any, second: Any, lanes: Sequence[int]) -> Any:
    picks = ir.Constant(ir.VectorType(_INT, len(lanes)), list(lanes))
    return builder.shuffle_vector(first, second, picks)


def _repeat(builder: Any, value: Any) -> Any:
    one = builder.insert_element(ir.VectorType(value.type, LANES)(None), value, _INT(0))
    return _shuffle(builder, one, one, [0] * LANES)


def _as_vector(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == vector:
        return value
    return _repeat(builder, context.cast(builder, value, kind, types.float32))


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _lanewise(emit: Callable[..., Any]) -> Any:
    """Make a function of two vectors or numbers from `emit(builder, a, b)`."""

    @intrinsic
    def function(_: Any, a: Any, b: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            pairs = zip(values, signature.args, strict=True)
            return emit(builder, *(_as_vector(context, builder, *pair) for pair in pairs))

        return vector(a, b), generate

    return function


def _define(symbol: Callable[..., Any], instruction: str) -> None:
    function = _lanewise(lambda b, x, y: getattr(b, instruction)(x, y, flags=["contract"]))

    @overload(symbol, jit_options={"forceinline": True})
    def on_vectors(a, b):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        # Numba wants this signature to be the lambda's, which can have no annotations.
        return (lambda a, b: function(a, b)) if vector in (a, b) else None


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), _instruction)
    _define(getattr(operator, f"i{_name}"), _instruction)

# Both give their second argument where the first is NaN.
minimum = _lanewise(lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y))
maximum = _lanewise(lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))
# 1 in the lanes that are equal, 0 in the others.
equal = _lanewise(lambda b, x, y: b.uitofp(b.fcmp_ordered("==", x, y), _FLOATS))


@intrinsic
def splat(_: Any, number: Any) -> Any:
    """Return a number in every lane."""
    return vector(number), lambda context, b, _, values: _as_vector(context, b, values[0], number)


@intrinsic
def lane_numbers(_: Any) -> Any:
    """Return 0, 1, ..., 15."""
    return vector(), lambda *_: _FLOATS([float(lane) for lane in range(LANES)])


@intrinsic
def floor(_: Any, value: Any) -> Any:
    """Round each lane down."""
    return vector(vector), lambda _, b, __, values: _call(b, "llvm.floor.v16f32", _FLOATS, *values)


class _Place:
    """The 16 elements of an array that start at an index."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        kind, index_kinds = signature.args[:2]
        array = context.make_array(kind)(context, builder, values[0])
        pairs = zip(cgutils.unpack_tuple(builder, values[1]), index_kinds, strict=True)
        index = [context.cast(builder, *pair, types.intp) for pair in pairs]
        self.builder, self.dtype = builder, kind.dtype
        self.raw = ir.VectorType(context.get_data_type(kind.dtype), LANES)
        element = cgutils.get_item_pointer(context, builder, kind, array, index)
        self.pointer = builder.bitcast(element, self.raw.as_pointer())
        width = cgutils.unpack_tuple(builder, array.shape)[-1]
        self.room = builder.trunc(builder.sub(width, index[-1]), _INT)

    def to_floats(self, raw: Any) -> Any:
        return raw if self.dtype == types.float32 else self.builder.uitofp(raw, _FLOATS)

    def from_floats(self, value: Any) -> Any:
        if self.dtype == types.float32:
            return value
        rounded = self.builder.fptosi(
            _call(self.builder, "llvm.rint.v16f32", _FLOATS, value), _INTS
        )
        return self.builder.trunc(rounded, self.raw)

    def fits(self) -> Any:
        return self.builder.icmp_signed(">=", self.room, _INT(LANES))

    def copy_what_fits(self, target: Any, source: Any) -> None:
        size = self.dtype.bitwidth // 8
        cgutils.raw_memcpy(self.builder, target, source, self.room, size)


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """Read 16 elements of a float32 or uint8 array."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        place = _Place(context, builder, signature, values)
        return place.to_floats(builder.load(place.pointer, align=1, typ=place.raw))

    return vector(array, index), generate


@intrinsic
def shifts(_: Any, left: Any, middle: Any, right: Any) -> Any:
    """Given three vectors of a row, return a tuple whose item k is what lies k places to the right.

    k runs from -16 to 15. Items that go unused cost nothing, and the others less than loads that
    straddle two cache lines.
    """
    result = types.UniTuple(vector, 2 * LANES)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        items = [
            _shuffle(builder, first, second, range(k, k + LANES))
            for first, second in (values[1:], values[:2])
            for k in range(LANES)
        ]
        return context.make_tuple(builder, result, items)

    return result(vector, vector, vector), generate


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Write 16 elements. An integer array gets the nearest integers, which must fit its type."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        place = _Place(context, builder, signature, values)
        builder.store(place.from_floats(values[2]), place.pointer, align=1)

    return types.void(array, index, vector), generate


@intrinsic
def store_within(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Like `store`, but stop at the end of the row."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        place = _Place(context, builder, signature, values)
        raw = place.from_floats(values[2])
        with builder.if_else(place.fits(), likely=True) as (fits, overhangs):
            with fits:
                builder.store(raw, place.pointer, align=1)
            with overhangs:
                place.copy_what_fits(place.pointer, cgutils.alloca_once_value(builder, raw))

    return types.void(array, index, vector), generate


@intrinsic
def store_interleaved(_: Any, array: Any, index: Any, planes: Any) -> Any:
    """Write lane 0 of each vector of a tuple, then lane 1 of each, and so on."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        place = _Place(context, builder, signature, values)
        sources = cgutils.unpack_tuple(builder, values[2])
        count = len(sources)
        for part in range(count):
            mixed = sources[0]
            wanted = [divmod(part * LANES + lane, count) for lane in range(LANES)]
            picks = [lane for lane, _ in wanted]
            for number in range(1, count):
                picks = [
                    LANES + lane if source == number else pick
                    for pick, (lane, source) in zip(picks, wanted, strict=True)
                ]
                mixed = _shuffle(builder, mixed, sources[number], picks)
                picks = list(range(LANES))
            builder.store(mixed, builder.gep(place.pointer, [_INT(part)]), align=1)

    return types.void(array, index, planes), generate


@intrinsic
def transpose(_: Any, rows: Any) -> Any:
    """Transpose a tuple of 16 vectors. Columns that go unused cost nothing."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        block = cgutils.unpack_tuple(builder, values[0])
        for bit in (8, 4, 2, 1):
            low = [LANES + lane - bit if lane & bit else lane for lane in range(LANES)]
            high = [pick + bit for pick in low]
            block = [
                _shuffle(builder, block[row & ~bit], block[row | bit], high if row & bit else low)
                for row in range(LANES)
            ]
        return context.make_tuple(builder, rows, block)

    return rows(rows), generate
