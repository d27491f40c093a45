"""`tosalint check --verify-diagnostics`."""

from support import SPLIT, tosalint, write

FAULTY = """func.func @main(%x: tensor<4xf32>) {
  // expected-error @below {{[axis-range]}}
  %y = tosa.reverse %x {axis = 1 : i32} : (tensor<4xf32>) -> tensor<4xf32>
  return
}
"""
UNKNOWN = """func.func @main() {
  "acme.op"() : () -> () // expected-warning {{unknown-op}}
  return
}
"""
UNREADABLE = "func.func @main() {\n  %y = = // expected-error {{syntax-error}}\n  return\n}\n"


def found(*arguments, flag="--verify-diagnostics"):
    done = tosalint("check", flag, *arguments, "--format=concise")
    lines = done.out.splitlines()
    return done.status, [(int(line.split(":")[1]), line.rpartition(" ")[2]) for line in lines]


def test_marked_faults_pass_in_folders_and_split_files():
    write(SPLIT.join([FAULTY, UNKNOWN, UNREADABLE, UNKNOWN]), "suite/a.mlir")
    write(FAULTY, "suite/b.mlir")
    assert found("suite") == (0, [])
    write(FAULTY + SPLIT + FAULTY.replace("axis = 1", "axis = 0"), "suite/b.mlir")
    assert found("suite") == (1, [(8, "[unmet-expectation]")])


def test_an_unexpected_warning_fails_too():
    path = write(UNKNOWN.replace("expected-", ""))
    assert found(path) == (1, [(2, "[unknown-op]")])
    assert found(path, flag="--verify-diagnostics=only-expected") == (0, [])


def test_a_mark_on_the_wrong_line():
    path = write(FAULTY.replace("@below", "@above"))
    assert found(path) == (1, [(2, "[unmet-expectation]"), (3, "[axis-range]")])
