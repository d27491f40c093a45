"""The four pools."""

from tosalint.rules import require
from tosalint.rules.elements import same_element, zero_point_types, zero_point_values
from tosalint.rules.registry import rule
from tosalint.rules.site import Site
from tosalint.rules.window import windowed_output
from tosalint.rules.window_types import legal_combination

_SHAPES = "kernel:shape stride:shape pad:shape"


@rule("max_pool2d", "input -> output")
@rule("max_pool2d_adaptive", f"input {_SHAPES} -> output")
@rule("avg_pool2d", "input input_zp output_zp -> output")
@rule("avg_pool2d_adaptive", f"input input_zp output_zp {_SHAPES} -> output")
def pool(site: Site) -> None:
    with site.independently():
        same_element(site, "input", "output")
        legal_combination(site, "input")
        if "input_zp" in site:
            zero_point_types(site, input_zp="input", output_zp="output")
    if "input_zp" in site:
        with site.independently():
            zero_point_values(site, "input_zp", "output_zp")
    require.signature(site, input="N IH IW C")
    windowed_output(site, "N OH OW C")
