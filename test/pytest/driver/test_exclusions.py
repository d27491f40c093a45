"""The patterns of `exclude` match as pathspec's do, but never search for long."""

from hypothesis import given
from hypothesis import strategies as st
from pathspec import GitIgnoreSpec

from tosalint.driver.settings.exclusions import patterns


def paths(parts):
    return st.lists(parts, min_size=1, max_size=6).map("/".join)


WILD = st.lists(st.sampled_from(["a", "b", "*", "*", "?", "[ab]"]), min_size=1, max_size=5)
ENDS = st.sampled_from(["", "/"])


@given(paths(WILD.map("".join) | st.just("**")), ENDS, paths(st.text("ab", min_size=1)), ENDS)
def test_the_same_paths_match(pattern, pattern_end, path, path_end):
    lines, path = [pattern + pattern_end], path + path_end
    assert patterns(lines).match_file(path) == GitIgnoreSpec.from_lines(lines).match_file(path)


def test_many_wildcards():
    spec = patterns(["*x" * 30 + "*y", "**/x/" * 30 + "y"])
    assert not any(map(spec.match_file, ["x" * 200, "x/" * 100]))
    assert all(map(spec.match_file, ["x" * 200 + "y", "x/" * 100 + "y"]))
