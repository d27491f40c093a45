"""A model as a .tosa flatbuffer holds it: one function of TOSA ops on signless types."""

from collections.abc import Iterator, Sequence

from tosalint.analysis.findings import Finding
from tosalint.analysis.result import Result
from tosalint.analysis.symbols import functions_in
from tosalint.analysis.walker import analyse
from tosalint.diagnostics.codes import Code
from tosalint.graph import numbers
from tosalint.graph.attributes import Elements, Integers, Number, Unread
from tosalint.graph.ops import MODULE, Op
from tosalint.graph.types import Element, TensorType, dims_of, element_named
from tosalint.rewrite.rewriter import Rewriter
from tosalint.rules.core.registry import Registry
from tosalint.target.check import breach
from tosalint.target.names import ATTRIBUTE, DRAFT, VERSIONS, Target
from tosalint.target.needs import requirements
from tosalint.transforms.fit import plain_forms
from tosalint.transforms.retyping import retype_elements
from tosalint.transforms.wildcards import write_known_sizes


def _stored(element: Element) -> Element:
    return element_named(f"i{element.bits}") if element.is_integer else element


def _same_bits(_op: Op, found: Number | Elements, new: Element) -> Sequence[numbers.Scalar]:
    values = [found.value] if isinstance(found, Number) else found.stored or ()
    return [numbers.from_bits(int(value), new) for value in values]


def _obstacle(op: Op, message: str, cause: str, help: str) -> Finding:
    return Finding(op, Code.TARGET_UNSUPPORTED, message, help=help, cause=cause)


def _too_wide(op: Op) -> int | None:
    """A dim, or a number of a list such as a stride, that does not fit in the format's 32 bits."""
    found = [dim or 0 for value in op.defined() for dim in dims_of(value.type) or ()]
    for name, value in op.attributes.items() if op.dialect == "tosa" else ():
        if isinstance(value, Integers):
            found += value.values
        elif isinstance(value, Elements) and name == "var_shape":
            found += value.integers() or ()
    return next((number for number in found if not -(2**31) <= number < 2**31), None)


def _has_minus_eight(constant: Elements) -> bool:
    """The serializer would write a file that it cannot read."""
    element = constant.type.element
    is_i4 = element.is_integer and element.bits == 4
    return is_i4 and any(int(value) % 16 == 8 for value in constant.stored or ())


def _losses(root: Op, registry: Registry) -> Iterator[Finding]:
    functions = functions_in(root)
    if not functions:
        message, help = "has no function, but a .tosa file has one", "write it as text or bytecode"
        yield _obstacle(root, message, "no function", help)
    for module in (op for op in root.children() if op.name == MODULE):
        message = "is inside another, but a .tosa file has one module"
        yield _obstacle(module, message, "an inner module", "take away the module around it")
    for function in functions[1:]:
        help = "inline the calls with `tosalint-opt --inline --symbol-dce`"
        yield _obstacle(
            function, "is a second function, but a .tosa file has one", "a second function", help
        )
    for op in root.walk():
        rule = registry.of(op)
        if number := _too_wide(op):
            message = f"has the number {number}, but a .tosa file holds sizes in 32 bits"
            yield _obstacle(op, message, "a size past 32 bits", "write it as text or as bytecode")
        for value in op.attributes.values():
            if isinstance(value, Elements) and value.is_resource and value.is_elided():
                yield _obstacle(
                    op, "has no data in this file", "missing data", "export it with its weights"
                )
            elif isinstance(value, Elements) and _has_minus_eight(value):
                message = "holds -8, but the i4 of a .tosa file goes from -7 to 7"
                yield _obstacle(op, message, "an i4 of -8", "quantize to the symmetric range")
        if rule is None or rule.role in ("view", "constant", "terminator") or op.regions:
            continue
        for side, values in (("input", op.operands[:1]), ("output", op.results)):
            types = [value.type for value in values if isinstance(value.type, TensorType)]
            is_unsigned = any(written.element.is_unsigned for written in types)
            if is_unsigned and op.attributes.get(f"{side}_unsigned") is not True:
                help = "only a rescale with input_unsigned or output_unsigned can have one"
                yield _obstacle(
                    op,
                    f"has an unsigned {side}, which a .tosa file cannot say",
                    "an unsigned type",
                    help,
                )


def serializable(result: Result) -> tuple[Op, list[Finding]]:
    """The module is stamped with the least version that fits. Also gives what is in the way."""
    registry = result.registry
    if losses := list(_losses(result.root, registry)):
        return result.root, losses
    rewriter = Rewriter(result.root, registry, result.failed)
    write_known_sizes(rewriter, result)
    rewriter.apply([plain_forms.use_tosa_constant])
    retype_elements(rewriter, _stored, _same_bits)
    rewriter.apply([plain_forms.drop_idle_cast])
    root = rewriter.finish().root
    needs = requirements(analyse(root, registry, result.options))
    # The serializer would write f64 as f32 without a word, so a model must fit some target.
    if obstacles := [breach(op, need, frozenset()) for op, need in needs if not need.options]:
        return root, obstacles
    released = Target().without(DRAFT).parts
    version = VERSIONS[not all(need.is_met(released) for _, need in needs)]
    stamp = (
        f'#{ATTRIBUTE}<specification_version = "{version}", level = "8k", '
        "profiles = [pro_int, pro_fp], extensions = [variable]>"
    )
    rewriter = Rewriter(root, registry)
    rewriter.respell(root, root.name, None, {ATTRIBUTE: Unread()}, {ATTRIBUTE: stamp})
    return rewriter.finish().root, []
