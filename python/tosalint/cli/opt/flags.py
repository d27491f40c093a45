"""The command line of `tosalint-opt`. argparse cannot take it, as any pass's name is a flag."""

from collections import defaultdict
from dataclasses import dataclass, field

from tosalint.diagnostics.errors import RequestError
from tosalint.diagnostics.text import listed
from tosalint.driver.pipeline.options import parse_flag_value

HELP = """\
usage: tosalint-opt [FILE] [-o OUT] [options] [passes]

Reads TOSA MLIR from FILE or standard input, runs passes in the order given, and prints the result.
A module with an error is reported and not printed. A flag takes one dash or two.

passes:
  --tosalint-infer-shapes[=convert-function-boundaries=true]
                            refine result types; the option refines function results too
  --tosalint-verify         report every error, also against the target, and change nothing
  --tosalint-specialize="input-shape=ARG=SHAPE ... [function=NAME]"
                            make a function static for these argument shapes
  --tosalint-resize="input-shape=ARG=SHAPE ... [function=NAME] [padding|pooling|assume=LIST]"
                            move a static function to other argument shapes
  --tosalint-simplify[="exact=true verify=false"]
                            compute the same values with fewer ops
  --tosalint-fix-strides[=padding=same|fixed]
                            repair windows whose stride leaves a remainder
  --tosalint-upgrade        rewrite ops from before TOSA 1.0 in today's form
  --canonicalize, --cse, ...
                            any pass of upstream MLIR, of torch-mlir or of a plugin
  --list-passes             list them all
  -p, --pass-pipeline=PIPELINE
                            such as 'builtin.module(tosalint-infer-shapes,func.func(cse))'

input and checks:
  --allow-unregistered-dialect
                            accept ops of unknown dialects
  --no-implicit-module      print a lone op with no module around it
  --split-input-file[=MARKER]
                            treat the parts between `// -----` or MARKER lines one by one
  --verify-diagnostics[=only-expected]
                            compare diagnostics with the `expected-*` comments in the input
  --verify-each[=false]     have upstream verify after each of its passes; on by default
  --verify-roundtrip        check that the printed module reads back the same
  --verify-values           run the module after each pass, and fail at the first that changes a
                            result; it takes --rtol, --atol, --input, --input-range,
                            --input-shape, --seed and --fill-elided, as `tosalint compare` does
  --ignore=CODE             do not report a code
  --target=NAME             such as TOSA-1.0+INT+int16
  --error-on-warning        fail on a warning too
  --config=FILE             instead of the nearest settings
  --plugin=PLUGIN           a Python file or module that defines rules or passes

output:
  -o OUT                    write to OUT; a failed run leaves it as it was
  --syntax=dictionary|keyword|generic
                            how to spell TOSA ops; by default as in the input
  --mlir-print-op-generic   the same as --syntax=generic
  --mlir-print-debuginfo    print locations
  --mlir-print-local-scope  print no aliases
  --mlir-elide-elementsattrs-if-larger=N, --mlir-elide-resource-strings-if-larger=N
                            leave out constants of more elements, or resources of more characters
  --emit-bytecode           write MLIR bytecode
  --output-split-marker=MARKER
                            the line between the outputs of a split file

on standard error:
  --mlir-print-ir-before=PASSES, --mlir-print-ir-before-all
  --mlir-print-ir-after=PASSES, --mlir-print-ir-after-all
                            dump the IR around these passes, or around all
  --mlir-print-ir-after-change, --mlir-print-ir-after-failure
                            dump after a pass only if it changed the IR, or if it failed
  --mlir-print-ir-module-scope
                            dump the whole module for a nested pass
  --mlir-timing             the time of each pass

other:
  --mlir-disable-threading  run upstream's passes in one thread
  --mlir-print-op-on-diagnostic
                            has no effect, as a diagnostic quotes its line
  --version, --help
"""
_SWITCHES = (
    "allow-unregistered-dialect", "verify-each", "verify-roundtrip", "error-on-warning",
    "mlir-print-op-generic", "mlir-print-debuginfo", "mlir-print-local-scope", "emit-bytecode",
    "mlir-print-ir-before-all", "mlir-print-ir-after-all", "mlir-print-ir-after-change",
    "mlir-print-ir-after-failure", "mlir-print-ir-module-scope", "mlir-timing",
    "mlir-disable-threading", "mlir-print-op-on-diagnostic", "version", "help",
    "list-passes", "no-implicit-module", "verify-values", "fill-elided",
)  # fmt: skip
OF_VALUES = ("rtol", "atol", "input", "input-range", "input-shape", "seed")
_VALUED = (
    "o", "syntax", "pass-pipeline", "ignore", "target", "config", "plugin", "output-split-marker",
    "mlir-elide-elementsattrs-if-larger", "mlir-elide-resource-strings-if-larger",
    "mlir-print-ir-before", "mlir-print-ir-after", *OF_VALUES,
)  # fmt: skip
_MAYBE_VALUED = ("split-input-file", "verify-diagnostics")
_SHORT = {"p": "pass-pipeline", "h": "help"}
FLAGS = (*_SWITCHES, *_VALUED, *_MAYBE_VALUED)


@dataclass
class Flags:
    input: str = "-"
    switches: dict[str, bool] = field(default_factory=dict)
    values: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    passes: list[tuple[str, str]] = field(default_factory=list)
    """The name and options of each other flag."""

    def has(self, switch: str) -> bool:
        return self.switches.get(switch, False)

    def last(self, name: str) -> str | None:
        return self.values[name][-1] if self.values[name] else None

    def count(self, name: str) -> int | None:
        given = self.last(name)
        if given is not None and not (given.isascii() and given.isdigit() and len(given) < 19):
            raise RequestError(f"'--{name}' is '{given}', but must be a whole number")
        return None if given is None else int(given)


def parse_flags(arguments: list[str]) -> Flags:
    flags, inputs, words = Flags(), list[str](), iter(arguments)
    for word in words:
        name, has_value, value = word.removeprefix("-").removeprefix("-").partition("=")
        name = _SHORT.get(name, name)
        if word == "--":
            inputs += words
        elif word == "-" or not word.startswith("-"):
            inputs.append(word)
        elif name in _MAYBE_VALUED:
            is_switch = value.lower() in ("", "true", "false", "1", "0")
            if name == "verify-diagnostics" and value not in ("all", "only-expected"):
                is_switch = True
            flags.switches[name] = not is_switch or parse_flag_value(word, value)
            flags.values[name] = [] if is_switch else [value]
        elif name in _SWITCHES:
            flags.switches[name] = parse_flag_value(word, value)
        elif name in _VALUED:
            if (given := value if has_value else next(words, None)) is None:
                raise RequestError(f"'{word}' needs a value")
            flags.values[name].append(given)
        else:
            flags.passes.append((name, value))
    if len(inputs) > 1:
        raise RequestError(f"takes one input file, but got {listed(inputs)}")
    flags.input = inputs[0] if inputs else "-"
    return flags
