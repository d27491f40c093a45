"""The spatial axes of a window op, read from its attributes or shape operands."""

from __future__ import annotations

from tosalint.diagnostics.codes import Code
from tosalint.rules.core import require
from tosalint.rules.core.site import Site
from tosalint.rules.core.spatial import Axis
from tosalint.rules.core.violation import Subject
from tosalint.shapes.window import Window
from tosalint.solver.forms import Size
from tosalint.solver.progression import show

# The specification's words: the axis, its letter, its suffix and its two sides.
_WORDS = (
    ("depth", "D", "d", "d0", "d1"),
    ("height", "H", "y", "top", "bottom"),
    ("width", "W", "x", "left", "right"),
)


def is_pool(site: Site) -> bool:
    """A pool has no weight that would give its kernel."""
    return "KH" not in site.letters


def check_lists(site: Site, count: int, transposed: bool, pool: bool = False) -> None:
    """What holds of the strides, pads and dilations even if the tensors' layout is in doubt."""
    for _, letter, *_ in _WORDS[-count:]:
        for name in [f"I{letter}", *[f"K{letter}"] * (not pool)]:
            site.letters[name] = site.solver.unknown()
    read_axes(site, count, transposed)
    site.axes = ()


def read_axes(site: Site, count: int, transposed: bool) -> list[Axis]:
    """Needs the input's and the weight's letters bound. Checks every list's length and range."""
    pool = is_pool(site)
    pad_name = "out_pad" if transposed else "pad"
    words = _WORDS[-count:]
    pads, strides = site.sizes(pad_name, 2 * count), site.sizes("stride", count)
    dilated = not (pool or transposed)
    dilations = site.sizes("dilation", count) if dilated else (1,) * count
    kernels = site.sizes("kernel", count) if pool else [site.letters[f"K{w[1]}"] for w in words]

    axes = []
    for n, (word, letter, suffix, start, end) in enumerate(words):
        size, (before, after) = site.letters[f"I{letter}"], pads[2 * n : 2 * n + 2]
        window = Window(size, kernels[n], strides[n], dilations[n], before, after)
        kernel = f"kernel_{suffix}" if pool else f"K{letter}"
        dilation = f"dilation_{suffix}" if dilated else ""
        sides = f"{pad_name}_{start}", f"{pad_name}_{end}"
        names = (f"I{letter}", kernel, f"stride_{suffix}", dilation, *sides)
        for source, field in (("kernel", 1), ("stride", 2), ("dilation", 3)):
            require.within(
                site, Code.WINDOW_ATTRIBUTE, names[field], window[field], 1, None, source
            )
        for side, pad in zip(sides, (before, after), strict=True):
            if not transposed:
                require.within(site, Code.WINDOW_ATTRIBUTE, side, pad, 0, None, pad_name)
            if pool and not site.solver.within(window.kernel - pad, 1):
                limit = f"less than {kernel} = {show(window.kernel)}"
                help = "a window of padding alone has no value; pad with tosa.pad instead"
                raise _pad_fault(site, side, pad, limit, pad_name, help)
            if transposed and not site.solver.within(window.kernel + pad, 1):
                limit = f"greater than -{kernel} = {show(-window.kernel)}"
                help = "use a larger out_pad, and remove the extra rows with tosa.slice"
                raise _pad_fault(site, side, pad, limit, kernel, help)
        axes.append(Axis(word, f"I{letter}", f"O{letter}", window, names))
    site.axes = axes
    return axes


def _pad_fault(
    site: Site, side: str, pad: Size, limit: str, about: str | Subject, help: str
) -> Exception:
    message = f"{side} is {show(pad)}, but must be {limit}"
    return site.fault(Code.WINDOW_ATTRIBUTE, message, about, help=help)
