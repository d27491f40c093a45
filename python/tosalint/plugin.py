"""Shape rules for ops of your own.

A plugin is a module with rules at its top level. The commands load it by `--plugin`, and the
functions and passes take the rules as `rules=[...]`. Both load the entry points in the group
`tosalint.plugins`.
"""

from tosalint.rules.users.functions import Op, Size, rule
from tosalint.rules.users.rule import Rule
from tosalint.rules.users.signatures import signature

__all__ = ["Op", "Rule", "Size", "rule", "signature"]
