"""A vector of floats for Numba kernels, as wide as the CPU's registers.

Everything here is generic LLVM. Vectors mix with numbers under `+ - * /`. An index names a
vector's first element, and is not checked. The last axis of every array must be contiguous.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from motion.kernels.jit import LANES

_CACHE_LINE = 16  # floats
_INT = ir.IntType(32)


class _Vector(types.Type):
    def __init__(self, lanes: int) -> None:
        super().__init__(f"vector{lanes}")
        self.floats = ir.VectorType(ir.FloatType(), lanes)


vector = _Vector(LANES)
register_model(_Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.floats))


def round_up(count: int, lanes: int = LANES) -> int:
    """Round a count of elements up to whole vectors."""
    return -(-count // lanes) * lanes


def aligned(*shape: int, dtype: type = np.float32) -> np.ndarray:
    """Return zeros of a 4-byte type that start on a cache line."""
    size = int(np.prod(shape))
    spare: np.ndarray = np.zeros(size + _CACHE_LINE, dtype)
    start = -spare.ctypes.data // 4 % _CACHE_LINE
    return spare[start : start + size].reshape(shape)


def shuffle(builder: Any, first: Any, second: Any, lanes: Sequence[int]) -> Any:
    """Emit the vector that has these `lanes` of `first` and `second`, laid end to end."""
    picks = ir.Constant(ir.VectorType(_INT, len(lanes)), list(lanes))
    return builder.shuffle_vector(first, second, picks)


def _repeat(builder: Any, value: Any, lanes: int) -> Any:
    one = builder.insert_element(ir.VectorType(value.type, lanes)(None), value, _INT(0))
    return shuffle(builder, one, one, [0] * lanes)


def _as_vector(context: Any, builder: Any, value: Any, kind: Any, wanted: _Vector) -> Any:
    if kind == wanted:
        return value
    return _repeat(builder, context.cast(builder, value, kind, types.float32), wanted.floats.count)


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _lanewise(emit: Callable[..., Any]) -> Any:
    """Make a function of two vectors, or a vector and a number, from `emit(builder, a, b)`."""

    @intrinsic
    def function(_: Any, a: Any, b: Any) -> Any:
        result = a if isinstance(a, _Vector) else b

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            pairs = zip(values, signature.args, strict=True)
            return emit(builder, *(_as_vector(context, builder, *pair, result) for pair in pairs))

        return result(a, b), generate

    return function


def _define(symbol: Callable[..., Any], instruction: str) -> None:
    """Make a Python operator emit an LLVM instruction, wherever it meets a vector."""
    function = _lanewise(lambda b, x, y: getattr(b, instruction)(x, y, flags=["contract"]))

    @overload(symbol, jit_options={"forceinline": True, "no_cfunc_wrapper": True})
    def on_vectors(a, b):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        # Numba wants this signature to be the lambda's, which can have no annotations.
        return (lambda a, b: function(a, b)) if _Vector in (type(a), type(b)) else None


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), _instruction)
    _define(getattr(operator, f"i{_name}"), _instruction)

# Both give their second argument where the first is NaN.
minimum = _lanewise(lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y))
maximum = _lanewise(lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))


@intrinsic
def where_equal(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """Return `then` in the lanes where `a` equals `b`, and `otherwise` in the rest."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        x, y, *choices = (_as_vector(context, builder, *pair, vector) for pair in pairs)
        return builder.select(builder.fcmp_ordered("==", x, y), *choices)

    return vector(a, b, then, otherwise), generate


@intrinsic
def constant(_: Any, table: Any, index: Any) -> Any:
    """Read an element of a table that no kernel writes, so that a loop need not read it again."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(table)(context, builder, values[0]).data
        value = builder.load(builder.gep(data, [values[1]]))
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
        return value

    return table.dtype(table, types.intp), generate


@intrinsic
def floor(_: Any, value: Any) -> Any:
    """Round each lane down."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(builder, f"llvm.floor.v{LANES}f32", vector.floats, *values)

    return vector(vector), generate


class Place:
    """So many elements of an array, from an index on: an intrinsic's first two arguments."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any, lanes: int) -> None:
        kind, index_kinds = signature.args[:2]
        array = context.make_array(kind)(context, builder, values[0])
        pairs = zip(cgutils.unpack_tuple(builder, values[1]), index_kinds, strict=True)
        index = [context.cast(builder, *pair, types.intp) for pair in pairs]
        self.builder = builder
        self.dtype = kind.dtype
        self.lanes = lanes
        self.raw = ir.VectorType(context.get_data_type(kind.dtype), lanes)
        self.element = cgutils.get_item_pointer(context, builder, kind, array, index)
        width = cgutils.unpack_tuple(builder, array.shape)[-1]
        self.room = builder.trunc(builder.sub(width, index[-1]), _INT)

    def pointer(self, further: Any = None) -> Any:
        """Emit a pointer to these elements, or to those that lie so many `further` on."""
        element = self.element if further is None else self.builder.gep(self.element, [further])
        return self.builder.bitcast(element, self.raw.as_pointer())

    def load(self) -> Any:
        """Emit a load of these elements, as floats."""
        raw = self.builder.load(self.pointer(), align=1, typ=self.raw)
        if self.dtype == types.float32:
            return raw
        return self.builder.uitofp(raw, ir.VectorType(ir.FloatType(), self.lanes))

    def from_floats(self, value: Any) -> Any:
        """Emit a vector's conversion to the array's type, rounded and saturated."""
        if self.dtype == types.float32:
            return value
        builder = self.builder
        integers = ir.VectorType(_INT, self.lanes)
        nearest = _call(builder, f"llvm.lrint.v{self.lanes}i32.v{self.lanes}f32", integers, value)
        if self.dtype.bitwidth == 32:
            return nearest
        for name, bound in {"smin": self.dtype.maxval, "smax": self.dtype.minval}.items():
            bounds = integers([bound] * self.lanes)
            nearest = _call(builder, f"llvm.{name}.v{self.lanes}i32", integers, nearest, bounds)
        return builder.trunc(nearest, self.raw)

    def fits(self) -> Any:
        """Emit the test of whether all these elements lie within their row."""
        return self.builder.icmp_signed(">=", self.room, _INT(self.lanes))

    def copy_what_fits(self, target: Any, source: Any) -> None:
        """Emit a copy of as many elements as the row has room for."""
        size = self.dtype.bitwidth // 8
        cgutils.raw_memcpy(self.builder, target, source, self.room, size)


def of_width(lanes: int) -> tuple[Any, Any]:
    """Return `load` and `splat` for vectors of this many lanes, whatever the CPU."""
    result = _Vector(lanes)

    @intrinsic
    def load(_: Any, array: Any, index: Any) -> Any:
        """Read a vector from a float32 or uint8 array."""

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return Place(context, builder, signature, values, lanes).load()

        return result(array, index), generate

    @intrinsic
    def splat(_: Any, number: Any) -> Any:
        """Return a number in every lane."""

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return _as_vector(context, builder, values[0], number, result)

        return result(number), generate

    return load, splat


load, splat = of_width(LANES)


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Write a vector. An integer array gets the nearest integers, and bytes saturate."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        place = Place(context, builder, signature, values, value.floats.count)
        builder.store(place.from_floats(values[2]), place.pointer(), align=1)

    return types.void(array, index, value), generate


@intrinsic
def store_all(_: Any, array: Any, index: Any, pitch: Any, vectors: Any) -> Any:
    """Write a tuple of vectors to a float32 array, each a `pitch` after the last."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        place = Place(context, builder, signature, values, LANES)
        for n, value in enumerate(cgutils.unpack_tuple(builder, values[3])):
            builder.store(value, place.pointer(builder.mul(values[2], cgutils.intp_t(n))), align=1)

    return types.void(array, index, types.intp, vectors), generate


@intrinsic
def store_within(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Like `store`, but stop at the end of the row."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        place = Place(context, builder, signature, values, value.floats.count)
        raw = place.from_floats(values[2])
        with builder.if_else(place.fits(), likely=True) as (fits, overhangs):
            with fits:
                builder.store(raw, place.pointer(), align=1)
            with overhangs:
                place.copy_what_fits(place.pointer(), cgutils.alloca_once_value(builder, raw))

    return types.void(array, index, value), generate
