"""Spells symbolic sizes as formulas of a function's dynamic argument dims."""

from collections.abc import Sequence
from math import gcd, lcm, prod
from typing import NamedTuple

from tosalint.graph.ops import Op
from tosalint.rules.core.facts import Fact, Shape, Tensor, sizes_in
from tosalint.rules.core.site import Site
from tosalint.solver.bounds import Interval
from tosalint.solver.conditions import Range
from tosalint.solver.forms import Poly, Size, Symbol, divide, resolve, symbols_of, terms_of, total

_ROLES = {
    "N": "batch", "ID": "depth", "IH": "height", "IW": "width", "IC": "channels", "C": "channels",
    "OC": "filters", "KD": "kernel_depth", "KH": "kernel_height", "KW": "kernel_width",
}  # fmt: skip


class ArgumentDims:
    """The dynamic dims of a function's arguments, named after their use in a window op."""

    def __init__(self, arguments: Sequence[Fact]) -> None:
        self.sizes = {
            (arg, axis): size
            for arg, fact in enumerate(arguments)
            for axis, size in enumerate(sizes_in(fact))
            if isinstance(fact, Tensor) and isinstance(size, Poly)
        }
        self._roles: dict[tuple[int, int], str] = {}

    def observe(self, _op: Op, _operands: Sequence[Fact], site: Site | None) -> None:
        if site is None or not site.axes or len(self._roles) == len(self.sizes):
            return
        for letter, role in _ROLES.items():
            if letter not in site.subjects:
                continue
            _, operand, axis = site.subjects[letter]
            used = sizes_in(site.fact(operand))[axis or 0]
            for view in (lambda size: size, resolve):
                for place, size in self.sizes.items():
                    taken = {r for (arg, _), r in self._roles.items() if arg == place[0]}
                    same = symbols_of(view(used)) == symbols_of(view(size)) != ()
                    if same and place not in self._roles and role not in taken:
                        self._roles[place] = role

    def name(self, place: tuple[int, int]) -> str:
        if place not in self._roles:
            return f"arg{place[0]}[{place[1]}]"
        several = len({arg for arg, _ in self.sizes}) > 1
        return f"arg{place[0]}.{self._roles[place]}" if several else self._roles[place]


class _Ratio(NamedTuple):
    numerator: Size
    denominator: int


class Speller:
    """Undoes the solver's substitutions: where height = 2t, it spells t as height / 2."""

    def __init__(self, dims: ArgumentDims) -> None:
        self.relations: list[str] = []
        """What ties the dims together, beyond each being in its own progression."""
        self._names: dict[Symbol, str] = {}
        self._ratios: dict[Symbol, _Ratio] = {}
        self._helpers: list[Symbol] = []
        forms = {dims.name(place): resolve(size) for place, size in dims.sizes.items()}
        for name, form in sorted(forms.items(), key=lambda item: len(symbols_of(item[1]))):
            if isinstance(form, Poly):
                self._invert(name, form)

    def _stand_in(self, name: str) -> Poly:
        symbol = Symbol()
        self._names[symbol] = name
        return symbol.form()

    def _invert(self, name: str, form: Poly) -> None:
        new = [symbol for symbol in form.symbols if symbol not in self._ratios]
        slope, rest = form.split(new[0]) if len(new) == 1 else (None, 0)
        if not isinstance(slope, int):
            self.relations.append(f"{name} = {self(form)}")
            return
        known, sign = self._ratio(rest), 1 if slope > 0 else -1
        numerator = (self._stand_in(name) * known.denominator - known.numerator) * sign
        ratio = self._ratios[new[0]] = _Ratio(numerator, known.denominator * abs(slope))
        if isinstance(rest, Poly):
            if ratio.denominator > 1:
                self.relations.append(f"{self(new[0].form())} is a whole number")
            self.relations += self._limits(new[0])

    def _limits(self, symbol: Symbol) -> list[str]:
        if symbol.low is None and symbol.high is None:
            return []
        return [Range(symbol.form(), Interval(symbol.low, symbol.high)).spell(self)]

    def helper_limits(self) -> list[str]:
        """What is known of the helper symbols k1, k2, ... that formulas have needed so far."""
        return [
            " with ".join([f"{self(symbol.form())} is a whole number", *self._limits(symbol)])
            for symbol in self._helpers
        ]

    def knows(self, size: Size) -> bool:
        return all(symbol in self._ratios for symbol in symbols_of(resolve(size)))

    def _ratio(self, size: Size) -> _Ratio:
        for symbol in symbols_of(size):
            if symbol not in self._ratios:
                self._helpers.append(symbol)
                self._ratios[symbol] = _Ratio(self._stand_in(f"k{len(self._helpers)}"), 1)
        terms = []
        for monomial, coefficient in terms_of(size).items():
            factors = [self._ratios[symbol] for symbol in monomial]
            numerator: Size = coefficient
            for factor in factors:
                numerator = numerator * factor.numerator
            terms.append(_Ratio(numerator, prod(factor.denominator for factor in factors)))
        denominator = lcm(*(term.denominator for term in terms))
        numerator = total(term.numerator * (denominator // term.denominator) for term in terms)
        shared = gcd(denominator, *terms_of(numerator).values())
        return _Ratio(divide(numerator, shared) or 0, denominator // shared)

    def __call__(self, size: Size) -> str:
        numerator, denominator = self._ratio(resolve(size))
        terms = sorted(terms_of(numerator).items(), key=lambda t: (t[1] < 0, -len(t[0]), t[0]))
        text = ""
        for monomial, coefficient in terms:
            factors = [self._names[symbol] for symbol in monomial]
            number = [str(abs(coefficient))] if abs(coefficient) != 1 or not factors else []
            sign = " - " if coefficient < 0 else " + "
            text += (sign if text else sign.strip(" +")) + "*".join(number + factors)
        if denominator == 1:
            return text
        return f"({text})/{denominator}" if len(terms) > 1 else f"{text}/{denominator}"

    def size(self, size: Size) -> int | str:
        """A number, a formula of the arguments, or `?` if they do not determine it."""
        size = resolve(size)
        return size if isinstance(size, int) else self(size) if self.knows(size) else "?"

    def shape(self, fact: Fact) -> list[int | str] | None:
        if isinstance(fact, Shape) or (isinstance(fact, Tensor) and fact.dims is not None):
            return [self.size(size) for size in sizes_in(fact)]
        return None


def spell_shape(shape: Sequence[int | str] | None) -> str:
    return "unranked" if shape is None else f"[{', '.join(map(str, shape))}]"
