"""Reads one op, from its name to its types, in the generic form or a custom one that is known."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.text import counted, listed, suggestion
from tosalint.graph import attributes as plain
from tosalint.graph.attributes import Attribute, Signature
from tosalint.graph.ops import MODULE, RETURN_OF, UNREALIZED_CAST, Form
from tosalint.graph.schema import ARRAY_BITS, ENUMS, Field, Schemas
from tosalint.graph.types import UNKNOWN, OtherType, TensorType, Type, element_named
from tosalint.syntax import literals
from tosalint.syntax.attributes import AttributeReader, Entry, enumerator, literal_at
from tosalint.syntax.cursor import BLANK, SUFFIX, ReadError, Span
from tosalint.syntax.weights import Weights
from tosalint.tuples import NamedTuple

VALUE = re.compile(rf"%{SUFFIX}")
LABEL = rf"\^{SUFFIX}"
USE = re.compile(rf"(%{SUFFIX})(?:{BLANK}#([0-9]{{1,9}}))?")
_INTEGER = rf"-?(?:{literals.HEX}|[0-9]+)"
_ELIDED = r'<\s*"(?:elided_large_const|_)"\s*,\s*"0xDEADBEEF"\s*>'
_VISIBILITIES = ("public", "private", "nested")
BARE_OPS = {
    "builtin": ("module", "unrealized_conversion_cast"),
    "func": ("func", "return", "call", "call_indirect", "constant"),
}
"""The ops that may go without the name of their dialect."""
OLD_NAMES = (
    "tosa.div", "tosa.int_div", "tosa.fully_connected", "tosa.reluN", "tosa.reduce_prod",
    "tosa.variable.read", "tosa.variable.write",
)  # fmt: skip
_I32 = element_named("i32")


class Use(NamedTuple):
    name: str
    """`%a` for the first of a group, and `%a#1` for the second."""
    span: Span

    @classmethod
    def of(cls, found: re.Match[str]) -> Use:
        index = int(found[2] or 0)
        return cls(f"{found[1]}#{index}" if index else found[1], Span(*found.span()))


class Written(NamedTuple):
    type: Type
    span: Span | None = None
    """None if the type does not stand in the statement by itself."""


class Argument(NamedTuple):
    use: Use
    written: Written
    location: str | None = None


class Place(NamedTuple):
    """Where an attribute's value stands."""

    span: Span
    style: str
    """"entry" in a dictionary, "keyword", "symbol" or "visibility"."""


class Statement:
    def __init__(self, name: str, form: Form, name_span: Span) -> None:
        self.name, self.form, self.name_span = name, form, name_span
        self.uses: list[Use] = []
        self.operand_types: list[Written] = []
        self.result_types: list[Written] = []
        self.returned_types: list[Written] | None = None
        """Those in the head of a function."""
        self.successors: list[Use] = []
        self.attributes: dict[str, Attribute] = {}
        self.spelled: dict[str, str] = {}
        self.places: dict[str, Place] = {}
        self.end = name_span.end
        """Before the location."""
        self.is_dated = False
        """Whether it has a syntax from before TOSA 1.0."""
        self.is_stale = False
        """Whether today's upstream cannot read it as it is spelled."""


class StatementReader(AttributeReader):
    def __init__(self, text: str, weights: Weights, schemas: Schemas) -> None:
        super().__init__(text, weights)
        self.schemas = schemas
        self._readers["opaque"] = self._elided
        self.forms: dict[str, Callable[[Statement], None]] = {
            MODULE: self._module,
            **dict.fromkeys(OLD_NAMES, self._tosa),
            **dict.fromkeys(RETURN_OF, self._function),
            **dict.fromkeys(RETURN_OF.values(), self._return),
            **dict.fromkeys(("func.call", "util.call"), self._call),
            "arith.constant": self._constant,
            "tensor.cast": self._cast,
            UNREALIZED_CAST: self._unrealized_cast,
            "tosa.cond_if": self._cond_if,
            "tosa.while_loop": self._while_loop,
            "tosa.yield": self._yield,
            "tosa.variable": self._variable,
            **dict.fromkeys(("tosa.variable_read", "tosa.variable.read"), self._variable_read),
            **dict.fromkeys(("tosa.variable_write", "tosa.variable.write"), self._variable_write),
        }

    @abstractmethod
    def region(self, arguments: Sequence[Argument] | None = ()) -> int:
        """Read a region of the current op and count its blocks; for None, add an empty one."""

    @abstractmethod
    def trailing_location(self) -> str | None: ...

    def known_op(self, statement: Statement) -> None:
        is_generic = statement.form == "generic"
        (self._generic if is_generic else self.forms.get(statement.name, self._tosa))(statement)
        statement.end = self.at
        if len(statement.uses) != len(statement.operand_types):
            values, types = len(statement.uses), len(statement.operand_types)
            message = (
                f"'{statement.name}' has {counted(values, 'operand')}, but the types of {types}"
            )
            raise ReadError(statement.name_span.start, message)

    # Parts that many forms have.

    def _use(self) -> Use:
        return Use.of(self.need(USE, "a value, such as %0"))

    def _uses(self) -> list[Use]:
        uses = [self._use()] if self.peek() == "%" else []
        while uses and self.take(","):
            uses.append(self._use())
        return uses

    def _operands(self, statement: Statement) -> None:
        self.expect("(")
        statement.uses = [self._use() for _ in self.each(")")]

    def _written(self) -> Written:
        start = self.next()
        return Written(self.type(), Span(start, self.at))

    def _type_list(self) -> list[Written]:
        types = [self._written()]
        while self.take(","):
            types.append(self._written())
        return types

    def _result_types(self) -> list[Written]:
        return [self._written() for _ in self.each(")")] if self.take("(") else [self._written()]

    def _functional_type(self, statement: Statement) -> None:
        self.expect(":")
        if self.take("("):
            statement.operand_types = [self._written() for _ in self.each(")")]
            self.expect("->")
            statement.result_types = self._result_types()
            return
        start, found = self.next(), self.any_type()
        if not isinstance(found, Signature):
            message = f"expected the types as (operands) -> results, but found {found}"
            raise ReadError(start, message)
        statement.operand_types, statement.result_types = ([*map(Written, side)] for side in found)

    def argument(self) -> Argument:
        """`%name: type`, in a block's label or the head of a function."""
        name = self.need(VALUE, "an argument, such as %x")
        self.expect(":")
        return Argument(Use(name[0], Span(*name.span())), self._written())

    def _elided(self) -> Attribute:
        """Up to LLVM 15 this stands for a constant that the printer has left out."""
        self.need(
            re.compile(_ELIDED), "the mark of an elided constant; no other opaque data can be read"
        )
        self.expect(":")
        start, written = self.next(), self._shaped_type()
        if not isinstance(written, TensorType):
            raise ReadError(start, f"an elided constant is {written}, but must be a tensor")
        return plain.Elements(written, lambda: None, is_resource=True, is_elided=lambda: True)

    def _fields(self, statement: Statement) -> Mapping[str, Field]:
        schema = self.schemas.get(statement.name)
        return schema.fields if schema else {}

    def _set(
        self, statement: Statement, name: str, value: Attribute, place: Place, verbatim: bool
    ) -> None:
        if name in statement.attributes:
            raise ReadError(place.span.start, f"the attribute '{name}' is given twice")
        statement.attributes[name], statement.places[name] = value, place
        if verbatim:
            statement.spelled[name] = self.text[slice(*place.span)] or "unit"
            if isinstance(value, plain.Elements) and statement.spelled[name].startswith("opaque"):
                statement.spelled[name] = f"dense_resource<__elided__> : {value.type.text}"
                statement.is_dated = statement.is_stale = True

    def _enter(self, statement: Statement, entries: dict[str, Entry]) -> None:
        fields = self._fields(statement)
        for name, (value, span) in entries.items():
            # Up to LLVM 21 an enumerator is a string.
            if isinstance(value, str) and name in fields and fields[name].kind in ENUMS:
                value = enumerator(fields[name].kind, value, span.start)
                statement.is_stale |= self.text[span.start] == '"'
            is_plain = not isinstance(value, plain.Enumerator)
            self._set(statement, name, value, Place(span, "entry"), is_plain)

    def _dictionary(self, statement: Statement, keyword: str | None = None) -> None:
        if self.take_word(keyword) if keyword else self._opens_dictionary():
            fields = self._fields(statement) if statement.form != "generic" else {}
            enums = [name for name, field in fields.items() if field.kind in ENUMS]
            self._enter(statement, self.nested(lambda: self.dictionary(enums)))

    def _opens_dictionary(self) -> bool:
        return self.peek() == "{" and not self.text.startswith("{-#", self.next())

    def _symbol(self, statement: Statement, attribute: str) -> None:
        start, name = self.next(), self.symbol_name()
        value = plain.SymbolName(name) if attribute == "callee" else name
        self._set(statement, attribute, value, Place(Span(start, self.at), "symbol"), False)

    # The forms.

    def _generic(self, statement: Statement) -> None:
        self._operands(statement)
        if self.take("["):
            labels = (self.need(re.compile(LABEL), "a block, such as ^bb1") for _ in self.each("]"))
            statement.successors = [Use(label[0], Span(*label.span())) for label in labels]
            if not statement.successors or statement.name in self.schemas:
                raise ReadError(self.at - 1, f"'{statement.name}' cannot have these successors")
        self._properties(statement)
        if self.take("("):
            self.region()
            while self.take(","):
                self.region()
            self.expect(")")
        self._dictionary(statement)
        self._functional_type(statement)

    def _properties(self, statement: Statement) -> None:
        if self.take("<"):
            if self.peek() == "{" or statement.name in self.schemas:
                self._enter(statement, self.nested(self.dictionary))
            else:
                self.attribute()
            self.expect(">")

    def _tosa(self, statement: Statement) -> None:
        statement.uses = self._uses()
        self.own_attributes(statement)
        self._functional_type(statement)

    def own_attributes(self, statement: Statement) -> None:
        """All between the operands and the types of a TOSA op that has no region."""
        (self._properties if statement.form == "generic" else self._keywords)(statement)
        self._dictionary(statement)

    def _keywords(self, statement: Statement) -> None:
        fields = self._fields(statement)
        while name := self.peek_word():
            start = self.next()
            if (
                not re.compile(rf"{BLANK}[(<]").match(self.text, start + len(name))
                or name == "tensor"
            ):
                break
            if name not in fields:
                help = suggestion(name, fields) or (fields and f"it takes {listed(list(fields))}")
                raise ReadError(start, f"'{statement.name}' has no keyword '{name}'", help or None)
            self.at, statement.form = start + len(name), "keyword"
            self._keyword(statement, name, fields[name].kind)

    def _keyword(self, statement: Statement, name: str, kind: str) -> None:
        self.expect("<" if kind in ENUMS else "(")
        start, verbatim = self.next(), False
        value: Attribute
        if kind in ENUMS:
            value = enumerator(kind, self.name(f"a case of {kind}"), start)
        elif kind in ARRAY_BITS and self.take("["):
            bits = ARRAY_BITS[kind]
            value = plain.Integers(tuple(self._integer(bits) for _ in self.each("]")), bits)
        elif kind == "i32" and self.peek() != "#":
            value = plain.Number(self._integer(_I32.bits), _I32)
            if self.take(":"):
                self.expect(_I32.name)
        elif kind in ARRAY_BITS and self.peek() not in ("#", "a"):
            raise ReadError(start, f"{name} needs a list in square brackets, as in {name}([1, 1])")
        else:
            value, verbatim = self.attribute(), True
        self._set(statement, name, value, Place(Span(start, self.at), "keyword"), verbatim)
        self.expect(">" if kind in ENUMS else ")")

    def _integer(self, bits: int) -> int:
        found = self.need(re.compile(_INTEGER), "an integer")
        with literal_at(found.start()):
            return int(literals.scalar(found[0], element_named(f"i{bits}")))

    def _module(self, statement: Statement) -> None:
        if self.peek() == "@":
            self._symbol(statement, "sym_name")
        self._dictionary(statement, "attributes")
        self.region()

    def _function(self, statement: Statement) -> None:
        statement.is_dated = self.text[slice(*statement.name_span)] == "func"
        start, visibility = self.next(), self.peek_word()
        if visibility in _VISIBILITIES:
            statement.attributes["sym_visibility"] = self.word("")
        statement.places["sym_visibility"] = Place(Span(start, self.next()), "visibility")
        self._symbol(statement, "sym_name")
        self.expect("(")
        is_named, arguments, inputs, notes = self.peek() == "%", [], [], []
        for _ in self.each(")"):
            argument = self.argument() if is_named else None
            inputs.append(argument.written.type if argument else self.type())
            notes.append(self._value_attributes())
            location = self.trailing_location()
            arguments += [argument._replace(location=location)] if argument else []
        self._note_values(statement, "arg_attrs", notes)
        results, notes = [], []
        if self.take("->"):
            if self.take("("):
                for _ in self.each(")"):
                    results.append(self._written())
                    notes.append(self._value_attributes())
            else:
                results.append(self._written())
        self._note_values(statement, "res_attrs", notes)
        statement.returned_types = results
        signature = Signature(tuple(inputs), tuple(result.type for result in results))
        statement.attributes["function_type"] = signature
        self._dictionary(statement, "attributes")
        start, has_body = self.next(), self._opens_dictionary()
        if not self.region(arguments if has_body else None) and has_body:
            raise ReadError(start, "the body of a function cannot be empty")

    def _value_attributes(self) -> str:
        """The dictionary behind an argument or result of a function."""
        if self.peek() != "{":
            return "{}"
        start = self.next()
        for name in self.nested(self.dictionary):
            if "." not in name:
                message = (
                    f"the attribute '{name}' of an argument or result needs a dialect's prefix"
                )
                raise ReadError(start, message, f"write my.{name}", Code.INVALID_IR)
        return self.text[start : self.at]

    @staticmethod
    def _note_values(statement: Statement, name: str, dictionaries: list[str]) -> None:
        if set(dictionaries) - {"{}"}:
            statement.attributes[name] = plain.Unread()
            statement.spelled[name] = f"[{', '.join(dictionaries)}]"

    def _typed_operands(self, statement: Statement) -> None:
        if statement.uses:
            self.expect(":")
            statement.operand_types = self._type_list()

    def _return(self, statement: Statement) -> None:
        self._dictionary(statement)
        statement.uses = self._uses()
        self._typed_operands(statement)

    def _yield(self, statement: Statement) -> None:
        statement.uses = self._uses()
        self._dictionary(statement)
        self._typed_operands(statement)
        if not statement.uses:
            self.take(":")  # upstream prints it, though it cannot read it

    def _call(self, statement: Statement) -> None:
        self._symbol(statement, "callee")
        self._operands(statement)
        self._dictionary(statement)
        self._functional_type(statement)

    def _typed_attribute(self, statement: Statement, name: str) -> Type:
        start, self.last_type = self.next(), None
        value = self.attribute()
        self._set(statement, name, value, Place(Span(start, self.at), "entry"), True)
        if isinstance(value, plain.Number):
            return OtherType(value.element.text)
        if self.last_type is None:
            raise ReadError(start, f"'{statement.name}' needs a value that has a type")
        return self.last_type

    def _constant(self, statement: Statement) -> None:
        self._dictionary(statement)
        statement.result_types = [Written(self._typed_attribute(statement, "value"))]

    def _cast(self, statement: Statement) -> None:
        statement.uses = [self._use()]
        self._dictionary(statement)
        self._typed_operands(statement)
        self.expect("to")
        statement.result_types = [self._written()]

    def _unrealized_cast(self, statement: Statement) -> None:
        statement.uses = self._uses()
        self._typed_operands(statement)
        if not self.take_word("to"):
            raise self.expected("'to'")
        statement.result_types = self._type_list()
        self._dictionary(statement)

    def _assignments(self, statement: Statement) -> list[Use]:
        """`(%inner = %outer, ...)`: takes the operands, and gives the inner names."""
        names = []
        for _ in self.each(")"):
            names.append(self._use())
            self.expect("=")
            statement.uses.append(self._use())
        return names

    def _cond_if(self, statement: Statement) -> None:
        statement.uses = [self._use()]
        has_operands = self.take("(")
        if has_operands:
            self._assignments(statement)
        # Up to LLVM 20 the condition's type is not written.
        statement.operand_types = [self._written() if self.take(":") else Written(UNKNOWN)]
        statement.is_dated = statement.is_stale = statement.operand_types[0].type is UNKNOWN
        if has_operands:
            self.expect("(")
            statement.operand_types += [self._written() for _ in self.each(")")]
        statement.result_types = self._result_types() if self.take("->") else []
        self.region()
        self.region(() if self.take_word("else") else None)
        self._dictionary(statement)

    def _while_loop(self, statement: Statement) -> None:
        names = self._assignments(statement) if self.take("(") else []
        self._functional_type(statement)
        types = (Written(written.type) for written in statement.operand_types)
        self.region([Argument(*pair) for pair in zip(names, types, strict=False)])
        self.expect("do")
        self.region()
        self._dictionary(statement, "attributes")

    def _variable(self, statement: Statement) -> None:
        self._symbol(statement, "sym_name")
        self._dictionary(statement)
        start = self.next()
        if self.take("="):
            written = self._typed_attribute(statement, "initial_value")
        else:
            self.expect(":")
            written = self.type()
        if not isinstance(written, TensorType) or written.dims is None:
            raise ReadError(start, f"a variable is {written}, but must be a ranked tensor")
        shape = plain.Elements.listing([-1 if dim is None else dim for dim in written.dims])
        statement.attributes |= {"var_shape": shape, "type": OtherType(written.element.text)}

    def _variable_read(self, statement: Statement) -> None:
        self._symbol(statement, "name")
        self._dictionary(statement)
        self.expect(":")
        statement.result_types = [self._written()]

    def _variable_write(self, statement: Statement) -> None:
        self._symbol(statement, "name")
        self._dictionary(statement)
        self.expect(",")
        statement.uses = [self._use()]
        self._typed_operands(statement)
