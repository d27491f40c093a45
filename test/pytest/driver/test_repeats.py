"""A graph that repeats itself is printed in short, which must give what upstream prints in full."""

import pytest

from corpus import exported
from support import ROOT, function, tosalint_opt, write
from tosalint.driver import repeats

T, OPEN = "tensor<2x3xf32>", "tensor<?x?xf32>"


def layers(count):
    for n in range(count):
        before = OPEN if n else T
        shape = "{values = dense<[-1, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>"
        yield f"%s{n} = tosa.const_shape {shape}"
        yield f'%a{n} = tosa.add %v{n}, %v0 {{note = "%1, %2"}} : ({before}, {T}) -> {OPEN}'
        yield f"%c{n} = tensor.cast %a{n} : {OPEN} to tensor<?x3xf32>"
        yield f"%f{n}:2 = call @pair(%v0) : ({T}) -> ({T}, {T})"
        yield f"%e{n} = tosa.sub %f{n}#1, %c{n} : ({T}, tensor<?x3xf32>) -> {OPEN}"
        yield f"%v{n + 1} = tosa.reshape %e{n}, %s{n} : ({OPEN}, !tosa.shape<2>) -> {OPEN}"


CHAIN = f"func.func private @pair({T}) -> ({T}, {T})\n" + "".join(
    function(f"%v0: {T}", *layers(4), returns=f"%v4 : {OPEN}", name=name) for name in "fg"
)


@pytest.fixture
def both_ways(monkeypatch):
    def run(text, *flags):
        path, refilled, calls = write(text), repeats.Repeats.refilled, []
        whole = tosalint_opt(path, *flags)
        with monkeypatch.context() as patch:
            patch.setattr(repeats, "LEAST_REPEATS", 1)
            patch.setattr(repeats.Repeats, "refilled", lambda *a: calls.append(a) or refilled(*a))
            assert tosalint_opt(path, *flags) == whole
        return whole, bool(calls)

    return run


@pytest.mark.parametrize("passes", [[], ["--tosalint-infer-shapes"]])
@pytest.mark.parametrize("syntax", ["dictionary", "keyword"])
def test_a_chain(both_ways, passes, syntax):
    done, is_abridged = both_ways(CHAIN, *passes, f"--syntax={syntax}")
    assert (done.status, is_abridged) == (0, True)


def test_real_models(both_ways):
    texts = [*exported(), *(path.read_text() for path in ROOT.glob("examples/*.mlir"))]
    assert sum(both_ways(text, "--tosalint-infer-shapes")[1] for text in texts) >= 2


def test_a_value_outside_the_functions_shifts_their_names(both_ways):
    loose = f'%k = "tosa.const"() <{{values = dense<1.0> : {T}}}> : () -> {T}\n'
    done, is_abridged = both_ways(loose + CHAIN)
    assert (done.status, is_abridged) == (0, False)
