"""A SIMD vector of doubles for numba, so that one instruction works on several matrices.

numba does not keep a block of accumulators in vector registers by itself; these few LLVM
operations let the lane solvers say so.
"""

from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.extending import intrinsic, models, register_model

WIDTH = 8 if binding.get_host_cpu_features().get("avx512f") else 4
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)


class _Lanes(types.Type):  # type: ignore[misc]
    pass


_LANES = _Lanes(f"lanes{WIDTH}")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [index])


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """Read vector number `index` of a contiguous array of doubles."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, *arguments), align=8)

    return _LANES(array, types.intp), build


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Overwrite vector number `index` of a contiguous array of doubles."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, array, *arguments[:2]), align=8)
        return context.get_dummy_value()

    return types.void(array, types.intp, _LANES), build


def _llvm(builder: Any, name: str, *arguments: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR] * len(arguments))
    full = f"llvm.{name}.v{WIDTH}f64"
    function = builder.module.globals.get(full) or ir.Function(builder.module, kind, full)
    return builder.call(function, arguments)


@intrinsic
def minus_product(_: Any, total: Any, a: Any, b: Any) -> Any:
    """Compute total - a b in each lane, as one fused operation where the processor can."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _llvm(builder, "fmuladd", builder.fneg(values[1]), values[2], values[0])

    return _LANES(total, a, b), build


@intrinsic
def plus_product(_: Any, total: Any, a: Any, b: Any) -> Any:
    """Compute total + a b in each lane, as one fused operation where the processor can."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _llvm(builder, "fmuladd", values[1], values[2], values[0])

    return _LANES(total, a, b), build


@intrinsic
def splat(_: Any, number: Any) -> Any:
    """Make a vector that has the same number in every lane."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(ir.Constant(_VECTOR, None), values[0], ir.IntType(32)(0))
        mask = ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None)
        return builder.shuffle_vector(first, first, mask)

    return _LANES(types.float64), build


@intrinsic
def plus(_: Any, a: Any, b: Any) -> Any:
    """Add two vectors, lane by lane."""
    return _LANES(a, b), lambda context, builder, signature, values: builder.fadd(*values)


@intrinsic
def times(_: Any, a: Any, b: Any) -> Any:
    """Multiply two vectors, lane by lane."""
    return _LANES(a, b), lambda context, builder, signature, values: builder.fmul(*values)


@intrinsic
def minus(_: Any, a: Any, b: Any) -> Any:
    """Subtract the vector b from a, lane by lane."""
    return _LANES(a, b), lambda context, builder, signature, values: builder.fsub(*values)


@intrinsic
def inverse_root(_: Any, a: Any) -> Any:
    """Compute 1 / sqrt(a) in each lane, which is NaN where a is negative."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.fdiv(ir.Constant(_VECTOR, [1.0] * WIDTH), _llvm(builder, "sqrt", values[0]))

    return _LANES(a), build
