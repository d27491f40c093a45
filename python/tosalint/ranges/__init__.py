"""What a graph can compute. Import this package late: all of it loads NumPy.

- `walker.ranges_of` bounds each value of a function, and proves what it can of each `REQUIRE`.
- `check.RangeCheck` adds the search for witnesses and the warnings, for `tosalint ranges`.

A bound holds for every run in which no `REQUIRE` has broken so far.
"""
