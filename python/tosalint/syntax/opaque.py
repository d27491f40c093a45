"""Passes over a statement of an unknown syntax. Brackets and lines show where it ends."""

import re
from collections.abc import Callable, Container

from tosalint.graph.attributes import Unread
from tosalint.graph.ops import Op
from tosalint.graph.types import UNKNOWN
from tosalint.syntax.cursor import BLANK, CLOSERS, STRING, SUFFIX, WORD, ReadError
from tosalint.syntax.statements import (
    BARE_OPS,
    USE,
    Argument,
    Statement,
    StatementReader,
    Use,
    Written,
)

_GROUP = rf"%{SUFFIX}(?:{BLANK}:{BLANK}[0-9]+)?{BLANK}"
_RESULTS = rf"{_GROUP}(?:,{BLANK}{_GROUP})*+={BLANK}"
_END_OF_WORD = rf"(?![\w.$]|{BLANK}[=,])"
_BARE = rf"(?:{'|'.join(name for names in BARE_OPS.values() for name in names)}){_END_OF_WORD}"
_DOTTED = rf"[A-Za-z_]\w*+\.[\w.$]++{_END_OF_WORD}"
_QUOTED = rf"{STRING}{BLANK}\("
_SURE_START = re.compile(
    rf"{_RESULTS}(?:{_DOTTED}|{_QUOTED}|{_BARE})|(?=tosa\.|func\.){_DOTTED}|return{_END_OF_WORD}"
)
_LIKELY_START = re.compile(
    rf'{_RESULTS}[A-Za-z_"]|{_DOTTED}|{_QUOTED}|{_BARE}|[#!]{SUFFIX}{BLANK}=|\^{SUFFIX}{BLANK}[(:]'
)
_REGION = re.compile(rf'\{{{BLANK}(?:\^|{_RESULTS}[A-Za-z_"]|{_DOTTED}|{_QUOTED}|{_BARE})')
_TOKEN = re.compile(rf"{STRING}|[%#!^]{SUFFIX}|{WORD}|[0-9][\w.]*+|->|\{{-#|.", re.DOTALL)
_GOES_ON = (",", "=", ":", "->", "<")
_BINDS = re.compile(rf"{BLANK}=(?!=)")
_OWN_ARGUMENTS = re.compile(rf"\{{{BLANK}\^{SUFFIX}{BLANK}\(")
_NAMED_OP = re.compile(rf"\{{{BLANK}(?!tosa\.yield){_DOTTED}{BLANK}[}}{{]")
_FLAG = re.compile(rf"\{{(?!tosa\.yield){_DOTTED}\}}")
_STRAY_BRACE = re.compile(r"\}[ \t]*[>:}]")


class Skipper:
    """Notes the values and symbols that a statement names, and has its regions read."""

    def __init__(
        self,
        reader: StatementReader,
        op: Op,
        statement: Statement,
        defined: Container[str],
        on_operand: Callable[[Use], None],
    ) -> None:
        self.unbound: list[Use] = []
        """The names that are not defined, and so may be arguments of a region."""
        self.location: str | None = None
        self.fault: ReadError | None = None
        """The first bracket or quote without a partner."""
        self._reader, self._op, self._statement = reader, op, statement
        self._defined, self._on_operand = defined, on_operand
        self._symbols: list[str] = []
        self._open: list[int] = []

    def run(self, first_token: int) -> None:
        """The statement goes at least past `first_token`."""
        reader, text, previous = self._reader, self._reader.text, ""
        while token := _TOKEN.match(text, at := reader.next()):
            starts_line = text.find("\n", reader.at, at) >= 0
            if at > first_token and self._ends_before(token, starts_line, previous):
                break
            self.location, previous = None, token[0]
            self._take(token)
            if self.location is None:
                self._statement.end = reader.at
        if self._open:
            self._complain(self._open[0], f"this '{text[self._open[0]]}' is never closed")
        if self._symbols:
            self._statement.attributes["symbols"] = Unread(frozenset(self._symbols))

    def _complain(self, offset: int, message: str) -> None:
        self.fault = self.fault or ReadError(offset, message)

    def _ends_before(self, token: re.Match[str], starts_line: bool, previous: str) -> bool:
        text, at = self._reader.text, token.start()
        if token[0] == "}" and all(text[opening] != "{" for opening in self._open):
            is_broken = self._statement.form == "broken"
            return starts_line or not (is_broken and _STRAY_BRACE.match(text, at))
        if token[0] == "{-#":
            return True
        if (starts_line or not (self._open or previous in _GOES_ON)) and _SURE_START.match(
            text, at
        ):
            return starts_line or self._statement.form != "broken" or token[0][0] == "%"
        may_end = starts_line and not self._open and previous not in _GOES_ON
        return may_end and _LIKELY_START.match(text, at) is not None

    def _take(self, token: re.Match[str]) -> None:
        reader, word, at = self._reader, token[0], token.start()
        if word == "{" and _REGION.match(reader.text, at) and not self._names_an_op(at):
            self._region(has_own_arguments=_OWN_ARGUMENTS.match(reader.text, at) is not None)
            return
        reader.at = token.end()
        if found := USE.match(reader.text, at):
            use, reader.at = Use.of(found), found.end()
            if use.name in self._defined and not _BINDS.match(reader.text, reader.at):
                self._statement.uses.append(use)
                self._on_operand(use)
            else:
                self.unbound.append(use)
        elif word == "@" or (word == "loc" and not self._open):
            self._symbol_or_location(at, word)
        elif word in ("(", "[", "{"):
            self._open.append(at)
            reader.check_depth(len(self._open))
        elif word in (")", "]", "}"):
            wanted = [CLOSERS[reader.text[opening]] for opening in self._open]
            if wanted[-1:] != [word]:
                self._complain(at, f"this '{word}' has no partner")
            while word in wanted and wanted.pop() != word:
                self._open.pop()
            del self._open[len(wanted) :]
        elif word == '"':
            self._complain(at, "this string has no closing quote")

    def _region(self, has_own_arguments: bool) -> None:
        names = {use.name: use for use in self.unbound if "#" not in use.name}
        arguments = () if has_own_arguments else names.values()
        self._reader.region([Argument(use, Written(UNKNOWN)) for use in arguments])
        if has_own_arguments and names and len(self._op.regions) == 1:
            # Upstream's parser would leave such an operand dangling.
            for value in (value for op in self._op.children() for value in op.results):
                if use := names.get(value.name or ""):
                    self._complain(use.span.start, f"{use.name} is used before it is defined")

    def _names_an_op(self, at: int) -> bool:
        """As in `linalg.map { arith.addf }`; or it is a flag, as printers write `{my.flag}`."""
        pattern = _NAMED_OP if self._statement.name.startswith("linalg.") else _FLAG
        return pattern.match(self._reader.text, at) is not None

    def _symbol_or_location(self, at: int, word: str) -> None:
        reader, statement = self._reader, self._statement
        try:
            reader.at = at
            if word == "loc":
                self.location = reader.trailing_location()
                return
            self._symbols.append(reader.symbol_name())
            if len(self._symbols) == 1 and not (statement.uses or self.unbound or self._open):
                statement.attributes["sym_name"] = self._symbols[0]
        except ReadError:
            reader.at = at + len(word)
