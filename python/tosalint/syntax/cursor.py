"""The tokens of MLIR text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from tosalint.diagnostics.codes import Code
from tosalint.graph.recursion import descend
from tosalint.syntax.limits import MAX_BRACKETS
from tosalint.tuples import NamedTuple

Item = TypeVar("Item")

STRING = r'"(?:[^"\\\n]++|\\.)*+"'
COMMENT = r"//[^\n]*+"
BLANK = rf"(?:[ \t\r\n\0]++|{COMMENT})*+"
WORD = r"[A-Za-z_][A-Za-z0-9_$.]*+"
SUFFIX = r"(?:[0-9]++|[A-Za-z_$.-][A-Za-z0-9_$.-]*+)"
"""What follows the %, ^, # or ! of a name."""

_BLANK = re.compile(BLANK)
_WORD = re.compile(WORD)
_STRING = re.compile(STRING)
_INTEGER = r"0x[0-9a-fA-F]++|[0-9]++"
_ESCAPE = rb'\\(?:([0-9a-fA-F]{2})|(["\\nt]))?'
_ESCAPED = {b"n": b"\n", b"t": b"\t"}
_BRACKET = rf'{STRING}|->|>=|[(\[{{<)\]}}>"]'
_NEXT_TOKEN = r"(?a)[%@^#!]?[\w.$]{1,40}|->|\S"
_MOST_DIGITS = 4000
CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}


class Span(NamedTuple):
    start: int
    end: int


class ReadError(Exception):
    def __init__(
        self, offset: int, message: str, help: str | None = None, code: Code = Code.SYNTAX_ERROR
    ) -> None:
        self.offset, self.message, self.help, self.code = offset, message, help, code


class LimitError(Exception):
    """Unlike a ReadError, it ends the reading."""

    def __init__(self, offset: int, message: str) -> None:
        self.fault = ReadError(offset, message, code=Code.LIMIT_EXCEEDED)


class Cursor:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        """Just behind the last token that was taken."""
        self.depth = 0

    def next(self) -> int:
        """Where the next token starts."""
        at, text = self.at, self.text
        try:
            at += text[at] == " "
            if text[at] not in " \t\r\n/\0":
                return at
        except IndexError:
            return at
        return _BLANK.match(text, at).end()  # type: ignore[union-attr]

    def peek(self) -> str:
        at = self.next()
        return self.text[at : at + 1]

    def take(self, literal: str) -> bool:
        at = self.next()
        if self.text[at : (end := at + len(literal))] == literal:
            self.at = end
            return True
        return False

    def expect(self, literal: str) -> None:
        if not self.take(literal):
            raise self.expected(f"'{literal}'")

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.next()):
            self.at = found.end()
        return found

    def need(self, pattern: re.Pattern[str], wanted: str) -> re.Match[str]:
        if found := self.match(pattern):
            return found
        raise self.expected(wanted)

    def peek_word(self) -> str:
        found = _WORD.match(self.text, self.next())
        return found[0] if found else ""

    def take_word(self, word: str) -> bool:
        return self.peek_word() == word and self.take(word)

    def word(self, wanted: str) -> str:
        return self.need(_WORD, wanted)[0]

    def name(self, wanted: str) -> str:
        """A word, or any text in quotes."""
        if found := self.match(_WORD):
            return found[0]
        return self.string() if self.peek() == '"' else self.word(wanted)

    def quoted(self) -> str:
        """A string as it is written, without its quotes."""
        if found := self.match(_STRING):
            return found[0][1:-1]
        if self.peek() == '"':
            raise ReadError(self.next(), "this string has no closing quote")
        raise self.expected("a string")

    def string(self) -> str:
        start, inside = self.next(), self.quoted()
        if "\\" not in inside:
            return inside

        def unescaped(escape: re.Match[bytes]) -> bytes:
            if not (escape[1] or escape[2]):
                help = r"the escapes are \", \\, \n, \t and two hex digits, as in \5C"
                raise ReadError(start, "this string has an unknown escape", help)
            return bytes([int(escape[1], 16)]) if escape[1] else _ESCAPED.get(escape[2], escape[2])

        data = re.compile(_ESCAPE).sub(unescaped, inside.encode(errors="surrogateescape"))
        return data.decode(errors="surrogateescape")

    def natural(self, wanted: str = "a number") -> int:
        found = self.need(re.compile(_INTEGER), wanted)
        return integer(found[0], found.start())

    def each(self, closer: str) -> Iterator[None]:
        """Stops before each item of a list whose opening bracket has been taken."""
        if self.take(closer):
            return
        yield
        while self.take(","):
            yield
        if not self.take(closer):
            raise self.expected(f"',' or '{closer}'")

    def nested(self, read: Callable[[], Item]) -> Item:
        """Read what stands inside one more bracket."""
        self.depth += 1
        try:
            self.check_depth(0)
            return descend(self.depth, read)
        finally:
            self.depth -= 1

    def check_depth(self, more: int) -> None:
        if self.depth + more > MAX_BRACKETS:
            message = f"nesting is deeper than the limit of {MAX_BRACKETS} brackets"
            raise LimitError(self.at, message)

    def bracketed(self, compares: bool = False) -> str:
        """All from the bracket here to its partner. With `compares`, `>=` is no bracket."""
        start, closers = self.next(), []
        for found in re.compile(_BRACKET).finditer(self.text, start):
            token = ">" if found[0] == ">=" and not compares else found[0]
            if token in CLOSERS:
                closers.append(CLOSERS[token])
                self.check_depth(len(closers))
            elif len(token) == 1:
                if not closers or token != closers.pop():
                    raise ReadError(found.start(), f"this '{token}' has no partner")
                if not closers:
                    self.at = found.start() + 1
                    return self.text[start : self.at]
        raise ReadError(len(self.text), f"expected '{closers[-1]}', but the file ends")

    def expected(self, wanted: str) -> ReadError:
        at = self.next()
        token = re.compile(_NEXT_TOKEN).match(self.text, at)
        if token is None:
            return ReadError(at, f"expected {wanted}, but the file ends")
        if not token[0].isascii():
            import unicodedata

            found = f"U+{ord(token[0]):04X} {unicodedata.name(token[0], '')}".rstrip()
            help = "outside strings and comments, MLIR is plain ASCII"
            return ReadError(at, f"expected {wanted}, but found {found}", help)
        if self.text.find("\n", self.at, at) >= 0 and self.at:
            return ReadError(self.at, f"expected {wanted} here, but the next line has '{token[0]}'")
        return ReadError(at, f"expected {wanted}, but found '{token[0]}'")


def integer(digits: str, offset: int) -> int:
    if len(digits) > _MOST_DIGITS:
        raise LimitError(offset, f"this number is longer than the limit of {_MOST_DIGITS} digits")
    return int(digits, 16 if "x" in digits else 10)


def without_comments(text: str) -> str:
    return re.sub(rf"({STRING})|{COMMENT}", r"\1", text) if "//" in text else text
