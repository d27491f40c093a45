"""Reads a signature, such as `[..., C], [C] -> [..., C]`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tosalint.diagnostics.errors import RequestError
from tosalint.graph.ops import MAX_RANK

_TOKEN = re.compile(r"->|\.\.\.|[A-Za-z][A-Za-z0-9_]*|[0-9]+|\S")
_MOST_CHARACTERS = 2000
_MOST_NESTING = 16


class Sum(NamedTuple):
    terms: tuple[tuple["Factor", ...], ...]
    """Products. One that is subtracted has the factor -1."""
    text: str

    def names(self) -> Iterator[str]:
        for factor in (factor for term in self.terms for factor in term):
            if not isinstance(factor, int):
                yield from [factor] if isinstance(factor, str) else factor.names()


Factor = int | str | Sum


class Pattern(NamedTuple):
    has_leading: bool
    dims: tuple[Sum, ...]
    text: str


class Signature(NamedTuple):
    operands: tuple[Pattern, ...]
    results: tuple[Pattern, ...]
    text: str


def is_size(name: str) -> bool:
    """Any other name is that of an attribute."""
    return name[0].isupper()


def parse_signature(op: str, text: str) -> Signature:
    """Raises RequestError."""
    if len(text) > _MOST_CHARACTERS:
        raise RequestError(f"the signature of '{op}' has over {_MOST_CHARACTERS} characters")
    return _Parser(op, " ".join(text.split()) if "\n" in text else text).signature()


class _Parser:
    def __init__(self, op: str, text: str) -> None:
        self._op, self._text = op, text
        self._tokens = [(found[0], found.start()) for found in _TOKEN.finditer(text)]
        self._tokens.append(("", len(text)))
        self._at = 0

    def signature(self) -> Signature:
        operands = self._patterns("->", may_lead=True)
        results = self._patterns("", may_lead=any(pattern.has_leading for pattern in operands))
        return Signature(operands, results, self._text.strip())

    def _take(self, token: str) -> bool:
        is_there = self._tokens[self._at][0] == token
        self._at += is_there
        return is_there

    def _refusal(self, problem: str) -> RequestError:
        offset = self._tokens[self._at][1]
        rest = f"'{self._text[offset:][:30]}'" if offset < len(self._text) else "its end"
        where = f"at character {offset + 1}, {rest}"
        return RequestError(f"cannot read the signature of '{self._op}' {where}: {problem}")

    def _since(self, first: int) -> str:
        return self._text[self._tokens[first][1] : self._tokens[self._at][1]].strip()

    def _patterns(self, end: str, may_lead: bool) -> tuple[Pattern, ...]:
        patterns: list[Pattern] = []
        while not self._take(end):
            if patterns and not self._take(","):
                raise self._refusal(f"expected ',' or {repr(end) if end else 'the end'}")
            patterns.append(self._pattern(may_lead))
        return tuple(patterns)

    def _pattern(self, may_lead: bool) -> Pattern:
        first, dims = self._at, list[Sum]()
        if not self._take("["):
            raise self._refusal("expected a shape in square brackets, as in [N, C]")
        if self._tokens[self._at][0] == "..." and not may_lead:
            raise self._refusal("no operand has '...'")
        has_leading = self._take("...")
        while not self._take("]"):
            if (dims or has_leading) and not self._take(","):
                raise self._refusal("expected '+', '-', '*', ',' or ']'")
            if len(dims) == MAX_RANK:
                raise self._refusal(f"a shape has at most {MAX_RANK} dims")
            dims.append(self._sum(0))
        return Pattern(has_leading, tuple(dims), self._since(first))

    def _sum(self, depth: int) -> Sum:
        first, terms = self._at, list[tuple[Factor, ...]]()
        while (is_negative := self._take("-")) or not terms or self._take("+"):
            factors: list[Factor] = [*[-1] * is_negative, self._factor(depth)]
            while self._take("*"):
                factors.append(self._factor(depth))
            terms.append(tuple(factors))
        return Sum(tuple(terms), self._since(first))

    def _factor(self, depth: int) -> Factor:
        token = self._tokens[self._at][0]
        if token.isascii() and token[:1].isalnum():
            self._at += 1
            return int(token) if token.isdigit() else token
        if depth < _MOST_NESTING and self._take("("):
            inner = self._sum(depth + 1)
            if not self._take(")"):
                raise self._refusal("expected '+', '-', '*' or ')'")
            return inner
        problems = {
            "(": f"brackets are nested more than {_MOST_NESTING} deep",
            "...": "'...' can only stand first in a shape",
        }
        raise self._refusal(problems.get(token, "expected a name or a number"))
