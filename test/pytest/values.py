"""Builds models of one op, and runs models in process."""

import numpy as np

from support import document, tensor
from tosalint.analysis.walker import analyse
from tosalint.evaluate.inputs import Inputs
from tosalint.evaluate.program import Program
from tosalint.graph.arrays import dtype_of, held
from tosalint.graph.attributes import Elements
from tosalint.graph.types import element_named
from tosalint.syntax.spelling import spell_attribute


class Given:
    """An operand that is an argument. Another tensor is a constant, and a list is a shape."""

    def __init__(self, values, element):
        self.element = element
        self.array = np.asarray(values, dtype_of(element_named(element)))
        if self.array.dtype.kind == "f":
            with np.errstate(all="ignore"):
                self.array = held(self.array, element_named(element))
        self.type = tensor(self.array.shape, element)


class Fixed(Given):
    def line(self, name):
        values = spell_attribute(Elements.of_array(self.array, element_named(self.element)))
        return f'{name} = "tosa.const"() {{values = {values}}} : () -> {self.type}'


def zero(element):
    return Fixed([0], element)


def one_op(name, operands, results, attributes=""):
    """The text and its arguments. A result is a type, or an element type for an unranked one."""
    results = [r if "<" in r[:12] else f"tensor<*x{r}>" for r in results.split()]
    arguments, lines, types = {}, [], []
    for number, operand in enumerate(operands):
        is_shape = isinstance(operand, list)
        types.append(f"!tosa.shape<{len(operand)}>" if is_shape else operand.type)
        if is_shape:
            values = f"values = dense<{operand}> : tensor<{len(operand)}xindex>"
            lines.append(f'%v{number} = "tosa.const_shape"() {{{values}}} : () -> {types[-1]}')
        elif isinstance(operand, Fixed):
            lines.append(operand.line(f"%v{number}"))
        else:
            arguments[f"%v{number}: {operand.type}"] = operand.array
    uses, made = (
        ", ".join(f"%{v}{n}" for n in range(len(side)))
        for v, side in (("v", types), ("r", results))
    )
    returned = ", ".join(results)
    lines.append(
        f'{made} = "tosa.{name}"({uses}) {{{attributes}}} : ({", ".join(types)}) -> ({returned})'
    )
    head = f"func.func @main({', '.join(arguments)}) -> ({returned}) {{"
    return "\n".join([head, *lines, f"return {made} : {returned}", "}", ""]), [*arguments.values()]


def program(text, arguments=(), **inputs):
    """For the last function of the text."""
    module = document(text)
    assert not module.faults(), module.faults()[0]
    analysis = analyse(module.root, module.registry)
    function = [op for op in module.root.walk() if op.is_function][-1]
    return Program(analysis, function, Inputs(dict(enumerate(arguments)), **inputs))


def outcome(text, arguments=(), **inputs):
    return program(text, arguments, **inputs).run()


def computed(name, operands, results, attributes=""):
    """The results as lists, or the message of the error."""
    done = outcome(*one_op(name, operands, results, attributes))
    if done.errors:
        return f"{done.errors[0].message} [{done.errors[0].code}]"
    lists = [array.tolist() for array in done.results]
    return lists if len(lists) > 1 else lists[0]
