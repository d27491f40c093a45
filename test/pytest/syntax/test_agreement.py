"""The reader against upstream's parser. `--scale=N` tries N times as much damage."""

import difflib
import random

import pytest

from corpus import ILLEGAL, LEGAL, PASSED_OVER, damaged, exported, fixtures
from support import (
    GENERIC,
    UNVERIFIED,
    codes,
    diagnostics,
    document,
    normal_form,
    process,
    summary,
    tosalint_opt,
    write,
)
from tosalint.graph.attributes import Elements, Record, Signature, Unread
from tosalint.graph.locations import Location
from tosalint.graph.types import UNKNOWN, may_be_equal
from tosalint.mlir.bundled import new_context
from tosalint.mlir.parse import ParseError, parse_unverified
from tosalint.mlir.read import Graph


def upstreams(text, context=None):
    """What upstream's parser makes of the text as it stands, or None if it refuses it."""
    try:
        return parse_unverified([text.encode()], context or new_context(allow_unregistered=True))
    except ParseError:
        return None


def meaning(attribute):
    """As text, in which a NaN equals itself."""
    if isinstance(attribute, Elements):
        # The bindings cannot give the elements of a microscaling type, and no rule reads them.
        is_read = not attribute.type.element.name.startswith("!tosa")
        stored = [repr(value) for value in attribute.stored or () if is_read]
        return attribute.type, stored[:1] if len(set(stored)) == 1 else stored
    if isinstance(attribute, Signature):
        return [[str(written).partition("!quant")[0] for written in side] for side in attribute]
    if isinstance(attribute, Location):
        return attribute.positions()
    return attribute.name if isinstance(attribute, Record) else repr(attribute)


def assert_same_graph(read, parsed):
    ours, theirs = list(read.root.walk()), list(Graph(parsed.root).root.walk())
    # An op in a custom form of another dialect may have a terminator that is not written.
    hidden = [op for op in theirs if op.name.endswith(".yield") and not op.operands]
    theirs = [op for op in theirs if op not in hidden or op.dialect == "tosa"]
    ours = [op for op in ours if op.operands or op.dialect == "tosa" or "yield" not in op.name]
    assert [op.name for op in ours] == [op.name for op in theirs]
    pairs, twins = list(zip(ours, theirs, strict=True)), {}
    for op, twin in pairs:
        twins.update(zip(op.results, twin.results, strict=not op.template.is_unread))
        if not op.template.is_unread:
            for block, other in zip(op.blocks(), twin.blocks(), strict=True):
                twins.update(zip(block.arguments, other.arguments, strict=True))
    for value, twin in twins.items():
        assert value.type is UNKNOWN or may_be_equal(value.type, twin.type)
    for op, twin in (pair for pair in pairs if not pair[0].template.is_unread):
        for value, other in zip(op.operands, twin.operands, strict=True):
            assert twins.get(value, other) is other
        schema = read.registry.schemas.get(op.name)
        defaults = {name for name, f in schema.fields.items() if f.optional} if schema else set()
        assert op.attributes.keys() <= twin.attributes.keys()
        assert not schema or twin.attributes.keys() - op.attributes.keys() <= defaults
        for name, value in op.attributes.items():
            if not isinstance(value, Unread):
                assert meaning(value) == meaning(twin.attributes[name]), f"{op.name} {name}"


@pytest.mark.parametrize("case", LEGAL)
def test_legal_text(case):
    text = LEGAL[case]
    normal_form(text)
    assert summary(text) == []
    assert_same_graph(document(text), upstreams(text))


@pytest.mark.parametrize("case", ILLEGAL)
def test_illegal_text_costs_one_error(case):
    assert upstreams(ILLEGAL[case]) is None
    assert codes(ILLEGAL[case]) == ["syntax-error"]


def test_both_ways_to_a_graph_agree_on_every_fixture():
    context, newer = new_context(allow_unregistered=True), {}
    for name, text in [*fixtures().items(), *enumerate(exported())]:
        if "old-tosa" in codes(text):
            continue  # no parser of today gives its graph
        if parsed := upstreams(text, context):
            print(name)
            assert_same_graph(document(text), parsed)
        else:
            newer[name] = text
    # The keyword syntax needs a later LLVM, which prints it in a form that the bindings read.
    flags = [*UNVERIFIED, GENERIC, "--split-input-file", "--allow-unregistered-dialect"]
    printed = process("tosa-opt", *flags, text="\n// -----\n".join(newer.values())).out
    for (name, text), generic in zip(newer.items(), printed.split("// -----\n"), strict=True):
        if not generic.strip():  # no one LLVM reads a later op in an earlier syntax
            generic = tosalint_opt(write(text), GENERIC, "--allow-unregistered-dialect").out
        if generic:
            print(name)
            assert_same_graph(document(text), upstreams(generic, context))
        else:
            assert any(found["severity"] == "error" for found in diagnostics(text))


def dispute(text, parsed):
    ours = diagnostics(text)
    if parsed is None:
        excuses = ("unknown-op", "old-tosa")
        is_noticed = any(d["severity"] == "error" or d["code"] in excuses for d in ours)
        return None if is_noticed else "upstream refuses"
    if not any(found["code"] in ("syntax-error", "truncated-file") for found in ours):
        return None
    # Upstream leaves some mistakes to its verifier, which may crash.
    done = process("torch-mlir-opt", "--allow-unregistered-dialect", text=text)
    return None if done.status or done.err else "upstream accepts"


def test_damaged_text_gets_upstreams_verdict(seeds):
    context = new_context(allow_unregistered=True)
    samples = [*fixtures().values(), *exported(), *LEGAL.values()]
    samples = [text for text in samples if not any(value in text for value in PASSED_OVER)]
    samples = [text for text in samples if upstreams(text, context) and not codes(text)]
    disputes, refused = [], 0
    for seed in seeds(500):
        rng = random.Random(seed)
        text = damaged(sample := rng.choice(samples), rng)
        parsed = upstreams(text, context)
        refused += parsed is None
        if verdict := dispute(text, parsed):
            changes = difflib.unified_diff(sample.splitlines(), text.splitlines(), n=0)
            disputes += [f"seed {seed}: {verdict}", *list(changes)[3:]]
    assert not disputes, "\n".join(disputes)
    assert 0.5 < refused / len(seeds(500)) < 0.9
