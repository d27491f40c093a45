"""Writes a patched graph as edits to its text, so comments, names and weights stay as they are."""

import re
from collections.abc import Callable, Iterator, Sequence

from tosalint.graph.ops import MODULE, RETURN_OF, Block, Op, Syntax
from tosalint.graph.recursion import descend
from tosalint.syntax.cursor import COMMENT, STRING
from tosalint.syntax.heads import spell_head
from tosalint.syntax.reader import Reader
from tosalint.syntax.source import Edit, edited
from tosalint.syntax.spelling import generic_ends, spell_results, spell_tosa
from tosalint.syntax.statement_edits import Names, NoPlaceError, is_as_read, statement_edits

_INDENT = re.compile(r"[ \t]*")
_REST_OF_LINE = re.compile(r"[ \t\r]*(//[^\r\n]*)?(\r?\n)?")
_COMMENTS = re.compile(rf"{STRING}|({COMMENT})")
_COMMENT_LINE = re.compile(r"[ \t]*//(?! -----)")


class Writer:
    def __init__(
        self,
        reader: Reader,
        syntax: Syntax,
        respell: Callable[[Op], bool] = lambda _: False,
        *,
        is_part: bool = False,
    ) -> None:
        """New ops are spelled in `syntax`, and so are those that `respell` picks.

        In a part of a model, the comments on an op go where the op goes.
        """
        self._is_part = is_part
        self._reader, self._text = reader, reader.text
        self._syntax, self._respell = syntax, respell
        self._names = Names(reader.text)
        self._dated = set(reader.dated)

    def edits(self, root: Op) -> list[Edit]:
        if self._reader.is_wrapped:
            return self._block(next(root.blocks()), 0)
        return self._op(root, 0)

    def _op(self, op: Op, depth: int) -> list[Edit]:
        try:
            if self._respell(op):
                raise NoPlaceError
            edits = [] if is_as_read(op) else statement_edits(op, self._reader, self._names)
        except NoPlaceError:
            return self._respelled(op, depth)
        if op.as_read in self._dated and op.is_function:
            edits.append(Edit(*self._reader.statement(op.as_read).name_span, op.name))
        for block in op.blocks():
            edits += descend(depth, self._block, block, depth + 1)
        return edits

    def _respelled(self, op: Op, depth: int) -> list[Edit]:
        old = op.as_read
        end = self._reader.statement(old).end
        has_head = (op.is_function or op.name == MODULE) and op.template.form != "generic"
        if has_head and (body := next(old.blocks(), None)) and not body.label:
            edits = [Edit(old.offset, body.body, self._head(op))]
            for block in op.blocks():
                edits += descend(depth, self._block, block, depth + 1)
        elif len(op.results) == len(old.results):
            edits = [Edit(old.offset, end, self._spelled(op, depth))]
        else:
            results = spell_results([self._names(value) for value in op.results])
            edits = [Edit(old.start, end, results + self._spelled(op, depth))]
        # The comments inside the statement move above it.
        bodies = [(block.body, block.end) for block in old.blocks()]
        cuts = [old.offset, *(at for body in bodies for at in body), end]
        for start, stop in zip(cuts[::2], cuts[1::2], strict=True):
            if self._text.find("//", start, stop) >= 0:
                for comment in filter(None, _COMMENTS.findall(self._text, start, stop)):
                    line = f"{comment.rstrip()}\n{self._indent(old.start)}"
                    edits.append(Edit(old.start, old.start, line))
        return edits

    def _head(self, op: Op) -> str:
        old = op.as_read
        places = {v.name: self._reader.arguments[v].location for v in next(old.blocks()).arguments}
        arguments = [
            (f"{self._names(value)}: {value.type.text}", places.get(value.name))
            for value in next(op.blocks()).arguments
        ]
        return spell_head(op, op.name if old in self._dated else self._word(op), arguments)

    def _word(self, op: Op) -> str:
        """The op's name as it was written, which may lack the dialect."""
        return self._text[slice(*self._reader.statement(op.as_read).name_span)]

    def _spelled(self, op: Op, depth: int) -> str:
        """From the op's name to its types."""
        operands = [self._names(value) for value in op.operands]
        schema = self._reader.schemas.get(op.name)
        if op.name == "tensor.cast" and self._syntax != "generic" and not op.attributes:
            source, result = op.operands[0].type.text, op.results[0].type.text
            return f"{op.name} {operands[0]} : {source} to {result}"
        if schema and op.dialect == "tosa" and op.name not in self._reader.forms:
            is_generic = op.template.form == "generic" and not (op.is_new or self._respell(op))
            return spell_tosa(op, operands, "generic" if is_generic else self._syntax, schema)
        if (
            op.name == "tosa.yield"
            and op.template.form != "generic"
            and operands
            and not op.attributes
        ):
            types = ", ".join(value.type.text for value in op.operands)
            return f"{op.name} {', '.join(operands)} : {types}"
        is_plain = op.template.form != "generic" and not (op.attributes or op.is_new)
        if op.name in RETURN_OF.values() and is_plain:
            types = ", ".join(value.type.text for value in op.operands)
            return self._word(op) + (f" {', '.join(operands)} : {types}" if operands else "")
        head, tail = generic_ends(op, operands)
        regions = ("".join(self._block_text(b, depth) for b in region) for region in op.regions)
        return f"{head} ({{{'}, {'.join(regions)}}}){tail}" if op.regions else head + tail

    def _block_text(self, block: Block, depth: int) -> str:
        old = block.source or block
        arguments = ", ".join(f"{self._names(v)}: {v.type.text}" for v in block.arguments)
        label = old.label or ("^bb0" if arguments else "")
        label += f"({arguments})" if arguments else ""
        edits = descend(depth, self._block, block, depth + 1)
        body = edited(self._text, edits, old.body, old.end)
        return f"\n{self._indent(old.parent.start)}{label}:{body}" if label else body

    def _block(self, block: Block, depth: int) -> list[Edit]:
        old_ops = (block.source or block).ops
        unseen, edits, added = set(old_ops), [], []
        for op in block.ops:
            if op.is_new or op.as_read not in unseen:
                added.append(self._statement(op, depth))
                continue
            unseen.remove(op.as_read)
            if added:
                edits.append(self._before(op.as_read, added))
                added = []
            edits += self._op(op, depth)
        if added:
            edits.append(self._behind(old_ops[-1], added))
        return [*edits, *(edit for op in old_ops if op in unseen for edit in self._erased(op))]

    def _statement(self, op: Op, depth: int) -> str:
        old = op.as_read
        if not op.is_new:
            start, end = self._with_comments(old) if self._is_part else (old.start, old.end)
            return edited(self._text, self._op(op, depth), start, end).strip()
        location = f" {old.location}" if old.location else ""
        results = spell_results([self._names(value) for value in op.results])
        return f"{results}{self._spelled(op, depth)}{location}"

    def _line_start(self, offset: int) -> int:
        return self._text.rfind("\n", 0, offset) + 1

    def _indent(self, offset: int) -> str:
        found = _INDENT.match(self._text, self._line_start(offset))
        return found[0] if found else ""

    def _starts_line(self, op: Op) -> bool:
        return self._line_start(op.start) + len(self._indent(op.start)) == op.start

    def _before(self, op: Op, statements: Sequence[str]) -> Edit:
        if not self._starts_line(op):
            return Edit(op.start, op.start, "".join(f"{text} " for text in statements))
        at, indent = self._with_comments(op)[0], self._indent(op.start)
        return Edit(at, at, "".join(f"{indent}{text}\n" for text in statements))

    def _with_comments(self, op: Op) -> tuple[int, int]:
        """The lines of an op, if it has them to itself. The comments right above are about it."""
        if not self._starts_line(op):
            return op.start, op.end
        at, rest = self._line_start(op.start), _REST_OF_LINE.match(self._text, op.end)
        while at and _COMMENT_LINE.match(self._text, above := self._line_start(at - 1)):
            at = above
        return at, rest.end() if rest and rest[2] else op.end

    def _behind(self, op: Op, statements: Sequence[str]) -> Edit:
        rest = _REST_OF_LINE.match(self._text, op.end)
        at = rest.end(1) if rest and rest[1] else op.end
        return Edit(at, at, "".join(f"\n{self._indent(op.start)}{text}" for text in statements))

    def _erased(self, op: Op) -> Iterator[Edit]:
        rest = _REST_OF_LINE.match(self._text, op.end)
        if self._is_part:
            yield Edit(*self._with_comments(op), "")
        elif rest and rest[2] and not rest[1] and self._starts_line(op):
            yield Edit(self._line_start(op.start), rest.end(), "")
        else:
            yield Edit(op.start, rest.start(1) if rest and rest[1] else op.end, "")
