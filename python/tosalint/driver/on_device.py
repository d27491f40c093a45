"""The verdict of a device's compiler on a document."""

from collections.abc import Iterable
from typing import NamedTuple

from tosalint.analysis.entry import InputShapes, entry_function, entry_points
from tosalint.analysis.findings import Finding
from tosalint.analysis.symbols import functions_in
from tosalint.analysis.walker import analyse
from tosalint.devices import vela
from tosalint.devices.placement import Placement
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.errors import DiagnosticError, raise_for_errors
from tosalint.diagnostics.progress import stage
from tosalint.driver.documents.document import Document
from tosalint.driver.documents.text import TextDocument
from tosalint.driver.settings.values import Settings
from tosalint.formats.serializing import to_flatbuffer
from tosalint.graph.ops import MODULE, Op
from tosalint.graph.types import TensorType
from tosalint.rewrite.rewriter import Rewriter
from tosalint.syntax.printer import Printer
from tosalint.syntax.pruning import resources_of
from tosalint.transforms.checked import Checked
from tosalint.transforms.cut.between import cut
from tosalint.transforms.cut.part import has_plain_body
from tosalint.transforms.reduce.stand_ins import ONES, data_in, replace_data
from tosalint.transforms.serializable import serializable
from tosalint.transforms.specialize import assume


class Verdict(NamedTuple):
    findings: list[Finding]
    sram: int | None = None
    """In bytes, if the device runs the function."""


class OnDevice:
    def __init__(self, document: Document, model: Checked, settings: Settings) -> None:
        """The model has no error."""
        assert isinstance(document, TextDocument) and settings.device
        self._document, self._model, self._settings = document, model, settings
        self._device = settings.device

    def findings(self) -> list[Finding]:
        """For the function of the settings, or for each entry point."""
        root, name = self._model.result.root, self._settings.function
        functions = [entry_function(root, name)] if name else entry_points(root)
        found = (finding for op in functions for finding in self.verdict(op.symbol, {}).findings)
        return list({finding.op.as_read: finding for finding in found}.values())

    def verdict(self, name: str | None, shapes: InputShapes) -> Verdict:
        """Raises DiagnosticError or RequestError."""
        trial = self._model.trial()
        raise_for_errors(assume(trial, shapes, name, None))
        function = entry_function(trial.result.root, name)
        if not has_plain_body(function):
            message = f"has several blocks, but {self._device} runs only one"
            return Verdict([Finding(function, Code.DEVICE_UNSUPPORTED, message)])
        for value in next(function.blocks()).arguments:
            if isinstance(value.type, TensorType) and not value.type.is_static:
                message = f"has the argument {value.type}, but {self._device} needs static sizes"
                help = f"give the sizes with --input-shape={value.index}=SHAPE"
                return Verdict([Finding(function, Code.DEVICE_UNSUPPORTED, message, help=help)])
        rewriter = Rewriter(cut(trial.result, function, (), ()), self._document.registry)
        data = data_in(rewriter.walk()[0])
        replace_data(rewriter, (weight for weight in data if data[weight].is_elided()), ONES)
        root = rewriter.finish().root
        with stage("asking Vela"):
            if not (whole := self._ask([root])[0]).objection:
                return Verdict([], whole.sram)
            placement = Placement(root, self._document.registry, self._device, self._ask)
            return Verdict(placement.findings(entry_function(root, function.symbol), whole))

    def _ask(self, roots: Iterable[Op]) -> list[vela.Answer]:
        return vela.ask(map(self._flatbuffer, roots), self._device, self._settings.vela_flags)

    def _flatbuffer(self, root: Op) -> bytes | vela.Answer:
        """Or why there is none."""
        document, reader = self._document, self._document.reader
        modules = (op for op in reversed(root.walk()) if op.name == MODULE and functions_in(op))
        plain, obstacles = serializable(analyse(next(modules, root), document.registry))
        for obstacle in obstacles[:1]:
            reason = f"Vela cannot be given it: '{obstacle.op.name}' {obstacle.message}"
            return vela.Answer(reason, obstacle.help)
        text = Printer(reader, lambda _: "loc(unknown)").text(plain)
        try:
            chunks = reader.weights.refilled(text + resources_of(reader, text))
            return b"".join(to_flatbuffer(plain, chunks, document.position(root)))
        except DiagnosticError as error:
            return vela.Answer(error.diagnostic.message)
