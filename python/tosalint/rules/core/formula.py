"""Spells out a formula by running it on names, so that the text cannot drift from the code."""

from __future__ import annotations

from tosalint.solver.forms import Size
from tosalint.solver.progression import brief


class Formula:
    def __init__(self, names: str, numbers: str, is_sum: bool = False) -> None:
        self.names, self.numbers, self.is_sum = names, numbers, is_sum

    @classmethod
    def named(cls, name: str, value: Size) -> Formula:
        number = brief(value)
        return cls(name, f"({number})" if number.startswith("-") else number)

    def _grouped(self) -> Formula:
        return Formula(f"({self.names})", f"({self.numbers})") if self.is_sum else self

    def _join(self, sign: str, other: Formula | int) -> Formula:
        right = other._grouped() if isinstance(other, Formula) else Formula(str(other), str(other))
        names = f"{self.names} {sign} {right.names}"
        return Formula(names, f"{self.numbers} {sign} {right.numbers}", sign != "*")

    def __add__(self, other: Formula | int) -> Formula:
        return self._join("+", other)

    def __sub__(self, other: Formula | int) -> Formula:
        return self._join("-", other)

    def __mul__(self, other: Formula | int) -> Formula:
        return self if other is ONE else self._grouped()._join("*", other)

    def lines(self, name: str, value: Size) -> list[str]:
        return [f"{name} = {self.names}", f"{' ' * len(name)} = {self.numbers} = {brief(value)}"]


ONE = Formula("1", "1")
