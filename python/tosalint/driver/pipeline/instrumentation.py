"""Shows a pipeline at work: dumps of the IR, times, and what upstream's passes say."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from tosalint.mlir.upstream.passes import Message

ALL = "*"
_RULE = f"==={'-' * 73}==="


class Dumps(NamedTuple):
    before: frozenset[str] = frozenset()
    """The names of passes, or ALL."""
    after: frozenset[str] = frozenset()
    only_changed: bool = False
    only_failed: bool = False
    whole_module: bool = False

    def moments(self, name: str) -> tuple[bool, bool]:
        """Whether there may be a dump before a pass, and after it."""
        return bool(self.before & {name, ALL}), bool(self.after & {name, ALL}) or self.only_failed


class Instrumentation:
    def __init__(
        self, dumps: Dumps | None = None, write: Callable[[bytes], object] = lambda _: None
    ) -> None:
        self.messages: list[Message] = []
        """All but the errors of a pass that failed, which are diagnostics."""
        self._dumps, self._write = dumps or Dumps(), write
        self._seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        try:
            yield
        finally:
            self._seconds[name] += time.perf_counter() - start

    def time_report(self) -> list[str]:
        """In the layout of `mlir-opt --mlir-timing`."""
        total = sum(self._seconds.values())
        rows = [*self._seconds.items(), ("Total", total)]
        return [
            *(_RULE, f"{'':25}... Execution time report ...", _RULE),
            *(
                f"  Total Execution Time: {total:.4f} seconds",
                "",
                "  ----Wall Time----  ----Name----",
            ),
            *(f"  {spent:8.4f} ({spent / (total or 1):6.1%})  {name}" for name, spent in rows),
        ]

    def around(
        self, name: str, run: Callable[[], bool], printed: Callable[[], Iterable[bytes]]
    ) -> bool:
        """Run one of our passes, which says whether it succeeded."""
        dumps, (before, after) = self._dumps, self._dumps.moments(name)
        old = b"".join(printed()) if before or (after and dumps.only_changed) else None
        if before and old is not None:
            self._dump(f"Before {name}", name, old)
        with self.timing(name):
            ok = run()
        if after and not (ok and dumps.only_failed):
            new = b"".join(printed())
            if not (ok and dumps.only_changed and new == old):
                self._dump(f"After {name}{'' if ok else ' Failed'}", name, new)
        return ok

    def _dump(self, title: str, name: str, text: bytes) -> None:
        banner = f"// -----// IR Dump {title} ({name}) //----- //\n"
        self._write(banner.encode() + text.rstrip() + b"\n\n")

    def upstream_dumps(self, name: str, printing: Mapping[str, object]) -> dict[str, object] | None:
        """The arguments of `enable_ir_printing`, for a pass of upstream's."""
        dumps, (before, after) = self._dumps, self._dumps.moments(name)
        if not (before or after):
            return None
        return {
            "print_before_all": before,
            "print_after_all": after,
            "print_after_change": dumps.only_changed,
            "print_after_failure": dumps.only_failed,
            "print_module_scope": dumps.whole_module,
            **printing,
        }
