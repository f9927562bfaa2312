"""Explicit vectors for kernels.

Numba's automatic vectoriser gives up on the short, strided loops of likelihood and parsimony. A `Vector` holds `LANES`
floats or `WORDS` 64-bit words, takes the usual operators (also with a scalar), and LLVM maps it to whatever registers
the processor has. Memory is reached through pointers from `at`, and nothing here checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16
WORDS = 4

Pointer = Any
Vector = Any
Emit = Callable[[Any, Any, Any], Any]

_INDEX = ir.IntType(32)


class VectorType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.is_float = isinstance(dtype, types.Float)
        self.count = LANES if self.is_float else WORDS
        super().__init__(f"Vector({dtype})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        super().__init__(manager, vector, ir.VectorType(manager.lookup(vector.dtype).get_value_type(), vector.count))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """The element that an intrinsic's first two arguments, an array or pointer and an offset, refer to."""
    memory, start = signature.args[0], arguments[0]
    if isinstance(memory, types.Array):
        start = context.make_array(memory)(context, builder, start).data
    return builder.gep(start, [context.cast(builder, arguments[1], signature.args[1], types.intp)], inbounds=True)


def _as_vector(context: Any, builder: Any, value: Any, given: Any, vector: VectorType) -> Any:
    if isinstance(given, VectorType):
        return value
    empty = ir.Constant(context.get_value_type(vector), ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, value, given, vector.dtype), _INDEX(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_INDEX, vector.count), None))


def _constant(vector: Any, value: float) -> Any:
    return ir.Constant(vector, [value] * vector.count)


def _call(builder: Any, name: str, result: Any, arguments: list[Any], **flags: Any) -> Any:
    shape = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), arguments, **flags)


@intrinsic
def at(typing: Any, memory: Any, offset: Any) -> Any:
    """A pointer to an element of a contiguous array, counted as if it were flat, or to one past another pointer."""
    return types.CPointer(memory.dtype)(memory, offset), _address


@intrinsic
def load(typing: Any, memory: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        address = builder.bitcast(_address(context, builder, signature, arguments), vector.as_pointer())
        return builder.load(address, align=4)

    return VectorType(memory.dtype)(memory, offset), generate


@intrinsic
def store(typing: Any, memory: Any, offset: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = _as_vector(context, builder, arguments[2], value, VectorType(memory.dtype))
        address = builder.bitcast(_address(context, builder, signature, arguments), vector.type.as_pointer())
        builder.store(vector, address, align=4)

    return types.void(memory, offset, value), generate


@intrinsic
def filled(typing: Any, like: Any, value: Any) -> Any:
    """A vector of one value, with the element type of an array, a pointer or another vector."""
    vector = VectorType(like.dtype)
    return vector(like, value), lambda context, builder, _, given: _as_vector(context, builder, given[1], value, vector)


@intrinsic(prefer_literal=True)
def scratch(typing: Any, like: Any, vectors: Any) -> Any:
    """Room on the stack for a constant number of vectors. What a loop of known length puts there stays in registers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        room = ir.ArrayType(context.get_value_type(VectorType(like.dtype)), vectors.literal_value)
        with builder.goto_entry_block():
            memory = builder.alloca(room)
        return builder.bitcast(memory, context.get_value_type(signature.return_type))

    return (types.CPointer(like.dtype)(like, vectors), generate) if isinstance(vectors, types.IntegerLiteral) else None


def _lowering(emit: Emit) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pair = zip(arguments, signature.args, strict=True)
        return emit(
            builder, *(_as_vector(context, builder, value, given, signature.return_type) for value, given in pair)
        )

    return generate


def _vector_among(left: Any, right: Any) -> VectorType | None:
    return next((side for side in (left, right) if isinstance(side, VectorType)), None)


def _lanewise(emit: Emit) -> Any:
    @intrinsic
    def apply(typing: Any, vector: Any, other: Any) -> Any:
        return vector(vector, other), _lowering(emit)

    return apply


def _define(operations: tuple[Any, ...], emit: Emit) -> None:
    for operation in operations:
        type_callable(operation)(lambda context: _vector_among)
        for sides in (VectorType, VectorType), (VectorType, types.Number), (types.Number, VectorType):
            lower_builtin(operation, *sides)(_lowering(emit))


_FUSED = ("contract", "nsz")
_define((operator.add, operator.iadd), lambda builder, a, b: builder.fadd(a, b, flags=_FUSED))
_define((operator.sub, operator.isub), lambda builder, a, b: builder.fsub(a, b, flags=_FUSED))
_define((operator.mul, operator.imul), lambda builder, a, b: builder.fmul(a, b, flags=_FUSED))
_define((operator.truediv,), lambda builder, a, b: builder.fdiv(a, b))
_define((operator.and_, operator.iand), lambda builder, a, b: builder.and_(a, b))
_define((operator.or_, operator.ior), lambda builder, a, b: builder.or_(a, b))
_define((operator.xor, operator.ixor), lambda builder, a, b: builder.xor(a, b))

maximum = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
minimum = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
without = _lanewise(lambda builder, a, b: builder.and_(a, builder.xor(b, _constant(b.type, -1))))


@intrinsic
def total(typing: Any, vector: Any) -> Any:
    """The sum of a vector of floats, in double precision."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        double = ir.DoubleType()
        wide = builder.fpext(arguments[0], ir.VectorType(double, LANES))
        return _call(builder, f"llvm.vector.reduce.fadd.v{LANES}f64", double, [double(0), wide], fastmath=("reassoc",))

    return types.float64(vector), generate


@intrinsic
def bit_count(typing: Any, vector: Any) -> Any:
    """How many bits are set in a vector of words."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        counts = _call(builder, f"llvm.ctpop.v{WORDS}i64", arguments[0].type, [arguments[0]])
        return _call(builder, f"llvm.vector.reduce.add.v{WORDS}i64", ir.IntType(64), [counts])

    return types.int64(vector), generate


def _float_format(vector: VectorType) -> tuple[Any, int, int]:
    """The integer vector of the same width, the bits of the mantissa, and the bias of the exponent."""
    width = vector.dtype.bitwidth
    return ir.VectorType(ir.IntType(width), LANES), *((23, 127) if width == 32 else (52, 1023))


@intrinsic
def binary_scale(typing: Any, vector: Any) -> Any:
    """For positive floats, the exponent e = floor(log2(x)), and 2 to the power of −e."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        integers, mantissa, bias = _float_format(vector)
        floats, shift = arguments[0].type, _constant(integers, mantissa)
        biased = builder.lshr(builder.bitcast(arguments[0], integers), shift)
        exponent = builder.trunc(builder.sub(biased, _constant(integers, bias)), ir.VectorType(_INDEX, LANES))
        inverse = builder.shl(builder.sub(_constant(integers, 2 * bias), biased), shift)
        parts = builder.sitofp(exponent, floats), builder.bitcast(inverse, floats)
        return context.make_tuple(builder, signature.return_type, parts)

    return types.UniTuple(vector, 2)(vector), generate


@intrinsic
def power_of_two(typing: Any, vector: Any) -> Any:
    """2 to the power of whole numbers; 0 below the range of the type. Above it, the result means nothing."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        integers, mantissa, bias = _float_format(vector)
        whole = builder.fptosi(arguments[0], ir.VectorType(_INDEX, LANES))
        biased, zero = builder.add(whole, _constant(whole.type, bias)), _constant(whole.type, 0)
        biased = builder.zext(builder.select(builder.icmp_signed(">", biased, zero), biased, zero), integers)
        return builder.bitcast(builder.shl(biased, _constant(integers, mantissa)), arguments[0].type)

    return vector(vector), generate


@intrinsic
def by_precision(typing: Any, like: Any, single: Any, double: Any) -> Any:
    """One of two values, by whether an array, a pointer or a vector holds float32 or float64."""
    chosen = 1 if like.dtype.bitwidth == 32 else 2
    return single(like, single, double), lambda context, builder, signature, arguments: arguments[chosen]
