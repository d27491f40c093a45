"""Mends what old compilers took and today's refuse: unequal ranks, scalars, a loose `out_pad`."""

from copy import copy
from functools import partial

from tosalint.analysis.frames import by_owner, common, reachable
from tosalint.analysis.result import Options
from tosalint.analysis.walker import analyse
from tosalint.graph.attributes import Integers, Number, Numbers
from tosalint.graph.ops import Op
from tosalint.graph.types import dims_of
from tosalint.rewrite.builder import Entry
from tosalint.rewrite.rewriter import Patch, Rewriter
from tosalint.rules.core.description import Description
from tosalint.rules.core.facts import static_part
from tosalint.rules.core.registry import Registry
from tosalint.rules.core.site import Site
from tosalint.rules.tosa.stride_repair import FLOOR
from tosalint.solver.forms import resolve


def _with_leading_ones(rule: Description, site: Site) -> None:
    """Lets one analysis see past all unequal ranks, also those behind unranked types."""
    data = {
        n: site.tensor(name)
        for name, n in site.operand_index.items()
        if name not in rule.parameters.split()
    }
    rank = max(len(tensor.dims or ()) for tensor in data.values())
    for position, tensor in data.items():
        if tensor.dims is not None:
            dims = (1,) * (rank - len(tensor.dims)) + tensor.dims
            site.facts[position] = tensor._replace(dims=dims)
    rule.check(site)


def mended(root: Op, registry: Registry, options: Options) -> Patch:
    lenient = copy(registry)
    lenient.descriptions = {
        name: rule._replace(check=partial(_with_leading_ones, rule)) if rule.broadcasts else rule
        for name, rule in registry.descriptions.items()
    }
    repairable = dict.fromkeys(root.walk(), FLOOR)
    result = analyse(root, lenient, options._replace(detailed=True, repairable=repairable))
    rewriter = Rewriter(root, registry)
    for frames in by_owner(reachable(result.roots)).values():
        for op in frames[0].sites:
            sites = [site for frame in frames if (site := frame.sites.get(op))]
            if (rule := registry.of(op)) and rule.broadcasts:
                for position, value in enumerate(op.operands):
                    own = common([static_part(frame.facts[value]) for frame in frames])
                    wanted = common([static_part(site.facts[position]) for site in sites])
                    if own is not None and wanted is not None and len(own) < len(wanted):
                        entries: list[Entry] = [1] * (len(wanted) - len(own))
                        entries += [dim or (value, axis) for axis, dim in enumerate(own)]
                        rewriter.set_operand(
                            op, position, rewriter.before(op).reshape(value, entries)
                        )
            elif op.name.startswith("tosa.reduce_") and _keeps_a_scalar(op):
                rewriter.replace(op, rewriter.before(op).identity(op.operands[0]))
            elif "out_shape" in op.as_read.attributes and not op.is_new:
                pads = {_out_pad(site) for site in sites}
                if len(pads) == 1 and (pad := pads.pop()):
                    rewriter.update(op, out_pad=pad)
    return rewriter.finish()


def _keeps_a_scalar(op: Op) -> bool:
    shapes, axis = [dims_of(v.type) for v in (*op.operands, *op.results)], op.attributes.get("axis")
    return shapes == [(), ()] and isinstance(axis, Number) and axis.value == 0


def _out_pad(site: Site) -> tuple[int, ...] | None:
    """The old op took its size from its result, and cut or filled at the far ends."""
    if "out_pad" not in site.op.attributes or len(site.axes) != 2:
        return None
    pad, stated = list(site.integers("out_pad")), site.op.as_read.attributes["out_shape"]
    shapes = [
        dims_of(site.written("output")),
        stated[0] if isinstance(stated, Integers | Numbers) else (),
    ]
    for n, axis in enumerate(site.axes):
        sizes = (shape[n + 1] for shape in shapes if shape and len(shape) == 4)
        wanted = next((size for size in sizes if isinstance(size, int) and size > 0), None)
        if wanted and isinstance(size := resolve(axis.window.transposed_size()), int):
            pad[2 * n + 1] += wanted - size
    return tuple(pad)
