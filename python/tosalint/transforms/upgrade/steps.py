"""The steps of an upgrade, each on the graph that the one before has made."""

from collections.abc import Container

from tosalint.analysis.findings import Finding
from tosalint.analysis.result import Options
from tosalint.analysis.walker import analyse
from tosalint.graph.ops import Op, Template
from tosalint.rules.core.registry import Registry
from tosalint.transforms.strides import plan_repairs, repaired
from tosalint.transforms.upgrade.isolation import isolated
from tosalint.transforms.upgrade.loose_shapes import mended
from tosalint.transforms.upgrade.respelling import respelled
from tosalint.transforms.wildcards import without_wildcards

_MOST_ROUNDS = 20


def upgraded(
    root: Op, old: Container[Template], registry: Registry, options: Options
) -> tuple[Op, list[Finding]]:
    """Gives a changed copy, and the ops that could not be rewritten."""
    patch, findings = respelled(root, registry.schemas, old)
    result = analyse(patch.applied(), registry, options)
    # A transposed convolution's size can hang on that of one before it.
    for _ in range(_MOST_ROUNDS):
        is_loose = any(
            "out_shape" in op.as_read.attributes for op in result.root.first_by_template.values()
        )
        if not (result.errors or is_loose) or not (patch := mended(result.root, registry, options)):
            break
        result = analyse(patch.applied(), registry, options)
    if repairs := plan_repairs(result, "fixed").repairs:  # as old compilers did
        result = analyse(repaired(result.root, repairs).applied(), registry, options)
    return isolated(without_wildcards(result)[0].applied(), registry).applied(), findings
