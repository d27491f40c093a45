"""The solver against brute force."""

from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from tosalint.solver import operations
from tosalint.solver.bounds import bounds
from tosalint.solver.forms import divide, resolve, substitute, total
from tosalint.solver.progression import Progression
from tosalint.solver.solver import Solver

TOP = 9
small = st.integers(-4, 4)
polynomials = st.tuples(st.integers(-20, 20), small, small, small, st.sampled_from([0, 0, 1, -1]))
requirements = st.tuples(
    st.sampled_from(["equal", "at least", "multiple", "choice", "broadcast", "floor"]),
    polynomials,
    st.integers(2, 5),
)


def form(coefficients, x, y, z):
    constant, a, b, c, mixed = coefficients
    return constant + a * x + b * y + c * z + mixed * x * y


def holds(requirement, point):
    kind, coefficients, k = requirement
    value, (x, y, z) = form(coefficients, *point), point
    return {
        "equal": value == 0,
        "at least": value >= 0,
        "multiple": value % k == 0,
        "choice": x in (1, value),
        "broadcast": y == z + k - 2 or 1 in (y, z + k - 2),
        "floor": x // k == z,
    }[kind]


def state(solver, requirement, symbols):
    kind, coefficients, k = requirement
    value, (x, y, z) = form(coefficients, *symbols), symbols
    return {
        "equal": lambda: solver.equal(value, 0),
        "at least": lambda: solver.within(value, 0),
        "multiple": lambda: solver.quotient(value, k) is not None,
        "choice": lambda: solver.one_of(x, (1, value)),
        "broadcast": lambda: operations.broadcast(solver, y, z + k - 2) is not None,
        "floor": lambda: solver.equal(operations.floor_quotient(solver, x, k), z),
    }[kind]()


@given(st.lists(requirements, min_size=1, max_size=4))
def test_accepts_exactly_the_points_that_meet_the_requirements(stated):
    solver = Solver()
    symbols = [solver.unknown(1, TOP) for _ in range(3)]
    points = set(product(range(1, TOP + 1), repeat=3))
    for requirement in stated:
        solver.begin(requirement)
        left = {point for point in points if holds(requirement, point)}
        if state(solver, requirement, symbols):
            points = left
        else:
            assert not left, "a false alarm"
    for point in product(range(1, TOP + 1, 2), range(1, TOP + 1), (1, 2, 6)):
        mark = solver.trail.mark()
        assert all(map(solver.equal, symbols, point)) == (point in points)
        solver.trail.rollback(mark)


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(1, 4), st.integers(1, 6)), max_size=4))
def test_one_symbol_is_solved_exactly(divisions):
    solver = Solver()
    size, legal = solver.unknown(1, 400), range(1, 401)
    for offset, factor, divisor in divisions:
        left = [n for n in legal if (factor * n + offset) % divisor == 0]
        assert (solver.quotient(factor * size + offset, divisor) is not None) == bool(left)
        legal = left or legal
    low, high, step = Progression.of(size)
    assert list(range(low, high + 1, step)) == list(legal)


@given(polynomials, polynomials)
def test_division_undoes_multiplication(first, second):
    symbols = [Solver.unknown() for _ in range(3)]
    left, right = form(first, *symbols), form(second, *symbols)
    assert divide(left * right, right) == (left if right != 0 else None)


@given(polynomials)
def test_bounds_hold_every_value(coefficients):
    symbols = [Solver.unknown(2, 5) for _ in range(3)]
    limits = bounds(form(coefficients, *symbols))
    values = [form(coefficients, *point) for point in product(range(2, 6), repeat=3)]
    assert all(map(limits.holds, values))
    assert coefficients[-1] or limits == (min(values), max(values))


def test_shared_factors_cancel():
    solver = Solver()
    n, h, w, rest = (solver.unknown() for _ in range(4))
    assert operations.same_product(solver, [n, h + 2, w + 1, 6], [w + 1, n, 3, rest])
    assert resolve(rest) == 2 * h + 4


def test_a_cycle_of_inequalities_ends():
    solver = Solver()
    x, y, z = (solver.unknown() for _ in range(3))
    for difference in (y - x, z - y, x - z):
        solver.within(difference, 1)
    assert not solver.equal(x, 5)


def test_repeated_squaring_stays_small():
    solver = Solver()
    base = size = solver.unknown(0)
    for _ in range(40):
        size = operations.product(solver, size, size)
    assert size.degree <= 8
    assert solver.equal(base, 1)
    assert substitute(resolve(size), None) == 1


def test_words():
    assert str(Progression(32, None, 32)) == "32, 64, 96, ... (a multiple of 32)"
    assert str(Progression(1, 16, 15)) == "1 or 16"
    assert str(Progression(3, None, 1)) == "3 or more"
    assert Progression(32, None, 32).nearest(100) == [96, 128]
    assert Progression(32, 64, 32).nearest(7) == [32]
    assert Progression(32, 64, 32).nearest(100) == [64]


def test_a_long_sum_at_its_least_fixes_each_term():
    solver = Solver()
    parts = [solver.unknown(2) for _ in range(2000)]
    assert solver.equal(total(parts), 4000)
    assert {resolve(part) for part in parts} == {2}


def test_a_chain_of_sums_stays_short_and_still_computes():
    solver, chained = Solver(), 0
    for part in (parts := [solver.unknown() for _ in range(200)]):
        chained = operations.summed(solver, (chained, part))
    assert len(chained.terms) <= operations.MOST_TERMS + 1
    assert all(solver.equal(part, 3) for part in parts)
    assert resolve(chained) == 600
