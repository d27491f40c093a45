"""Shape rules for ops of your own, and passes of your own.

A plugin is a module with rules or passes at its top level. The commands load it by `--plugin`, the
functions and passes take the rules as `rules=[...]`, and `passes.pipeline` takes `plugins=[...]`.
All load the entry points in the group `tosalint.plugins`.
"""

from tosalint.driver.pipeline.module_pass import module_pass
from tosalint.rules.users.functions import Op, Size, rule
from tosalint.rules.users.rule import Rule
from tosalint.rules.users.signatures import signature

__all__ = ["Op", "Rule", "Size", "module_pass", "rule", "signature"]
