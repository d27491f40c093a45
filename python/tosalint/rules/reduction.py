"""Ops that reduce one axis."""

from tosalint.rules import require
from tosalint.rules.elements import same_element
from tosalint.rules.registry import rule
from tosalint.rules.site import Site


@rule("reduce_all reduce_any reduce_max reduce_min reduce_product reduce_sum", "input -> output")
@rule("argmax argmin", "input -> output")
def reduction(site: Site) -> None:
    keeps_axis = site.name.startswith("reduce")
    if keeps_axis:
        with site.independently():
            same_element(site, "input", "output")
    rank = site.rank("input")
    if rank is None and (written := site.rank("output")) is not None:
        rank = written if keeps_axis else written + 1
    axis = require.axis(site, "input", rank)
    if rank is not None:
        dims = list(require.dims(site, "input", rank))
        dims[axis : axis + 1] = [1] if keeps_axis else []
        require.result(site, "output", dims, about="input")
