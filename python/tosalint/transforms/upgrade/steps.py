"""The steps of an upgrade, each on the graph that the one before has made."""

from collections.abc import Container

from tosalint.analysis.result import Options
from tosalint.analysis.walker import analyse
from tosalint.graph.ops import Op, Template
from tosalint.rewrite.rewriter import Patch, Rewriter
from tosalint.rules.core.registry import Registry
from tosalint.transforms.strides import plan_repairs, repaired
from tosalint.transforms.upgrade.isolation import isolate_regions
from tosalint.transforms.upgrade.loose_shapes import mended
from tosalint.transforms.upgrade.respelling import respelled
from tosalint.transforms.wildcards import write_known_sizes

_MOST_ROUNDS = 20


def upgraded(root: Op, old: Container[Template], registry: Registry, options: Options) -> Patch:
    """Its refusals are the ops that could not be rewritten."""
    root, _, refusals = respelled(root, registry, old)
    result = analyse(root, registry, options)
    # A transposed convolution's size can hang on that of one before it.
    for _round in range(_MOST_ROUNDS):
        is_loose = any(
            "out_shape" in op.as_read.attributes for op in root.first_by_template.values()
        )
        root = mended(root, registry, options).root if result.errors or is_loose else root
        if root is result.root:
            break
        result = analyse(root, registry, options)
    if repairs := plan_repairs(result, "fixed").repairs:  # as old compilers did
        result = analyse(repaired(result, repairs).root, registry, options)
    rewriter = Rewriter(result.root, registry)
    write_known_sizes(rewriter, result)
    isolate_regions(rewriter)
    return rewriter.finish()._replace(refusals=refusals)
