"""Settings in tosalint.toml and pyproject.toml."""

import os

import pytest

from support import codes, function, pooled, process, tosalint, tosalint_opt, write

IGNORE = 'ignore = ["stride-remainder"]\n'
FLOAT = function("%x: tensor<2xf32>", "%y = tosa.exp %x : (tensor<2xf32>) -> tensor<2xf32>")
WARNED = function("", '"acme.op"() : () -> ()')

FIRST_FORMAT = """\
ignore = ["stride-remainder"]
target = "TOSA-1.0+FP"
error-on-warning = true
exclude = ["vendor", "*.old.mlir"]

[signatures]
"acme.shuffle" = "[N, H, W, C * factor * factor] -> [N, H * factor, W * factor, C]"
"tosa.custom:Split" = "[..., A + B], [B] -> [..., A], [..., B - 1]"
"""
"""Users keep such files, so this one is never edited. A later format gets a sample of its own."""


def status(*arguments):
    return tosalint("check", *arguments).status


def test_the_first_format_keeps_its_meaning():
    write(FIRST_FORMAT, "tosalint.toml")
    for name in ("vendor/model.mlir", "deep/model.old.mlir"):
        write("not a model", name)
    write(pooled(7).replace("*x", "1x3x3x1x"))
    assert tosalint("check", ".").err == "checked 1 file: no errors\n"
    assert status(write(WARNED)) == 1
    assert set(codes(FLOAT.replace("exp", "abs").replace("f32", "i32"))) == {"target-feature"}
    names = 'domain_name = "", implementation_attrs = "", operator_name = "Split"'
    for head, arguments, results in (
        ('"acme.shuffle"(%a) {factor = 2}', ["1x2x2x8"], ["1x4x4x3"]),
        (f"tosa.custom %a, %b {{{names}}}", ["2x5", "3"], ["2x2", "2x3"]),
    ):
        inputs, outputs = ([f"tensor<{d}xf32>" for d in side] for side in (arguments, results))
        line = f"%y:{len(outputs)} = {head} : ({', '.join(inputs)}) -> ({', '.join(outputs)})"
        text = function(", ".join(map("%{}: {}".format, "ab", inputs)), line)
        assert "output-size" in codes(text)


def test_each_file_has_its_nearest_settings():
    write(f"[tool.tosalint]\n{IGNORE}", "pyproject.toml")
    write("", "strict/tosalint.toml")
    write("[project]\nname = ", "other/pyproject.toml")
    write('[project]\ndependencies = ["tosalint"]', "user/pyproject.toml")
    write("[tool.tosalint]\n", "both/pyproject.toml")
    write(IGNORE, "both/tosalint.toml")
    for folder in ("a/b", "strict/deep", "other", "user", "both"):
        write(pooled(7), f"{folder}/model.mlir")
    files = tosalint("check", ".", "--format=json").json["files"]
    assert [file["path"] for file in files if file["diagnostics"]] == ["./strict/deep/model.mlir"]
    os.chdir("strict")
    assert (status("../a"), status("deep")) == (0, 1)


def test_config_stands_for_all_others():
    write("broken", "tosalint.toml")
    path = write(pooled(7))
    assert status(path, "--config", write(IGNORE, "ci/settings.toml")) == 0
    assert status(path, "--config", write(f"[tool.tosalint]\n{IGNORE}", "ci/pyproject.toml")) == 0
    for config in ("missing.toml", "ci", write("[project]", "pyproject.toml")):
        done = tosalint("check", path, "--config", config)
        assert (done.status, str(config) in done.err) == (2, True)


def test_standard_input_has_those_of_the_current_folder():
    write(IGNORE, "tosalint.toml")
    assert process("tosalint", "check", "-", text=pooled(7)).status == 0


def test_flags_override():
    write(IGNORE + 'target = "TOSA-1.0+INT"\nerror-on-warning = true', "tosalint.toml")
    assert (status(write(FLOAT)), status("model.mlir", "--target=TOSA-1.0+FP")) == (1, 0)
    assert (status("model.mlir", "--level=none"), status("model.mlir", "--profiles=pro_fp")) == (
        1,
        0,
    )
    write(IGNORE + "error-on-warning = true", "tosalint.toml")
    assert (status(write(WARNED)), status("model.mlir", "--no-error-on-warning")) == (1, 0)
    assert (status(write(pooled(7))), status("model.mlir", "--ignore=")) == (0, 1)


def test_a_warning_fails_only_where_that_is_set():
    write("error-on-warning = true", "strict/tosalint.toml")
    paths = write(FLOAT, "strict/model.mlir"), write(WARNED)
    assert status(*paths) == 0


def test_tosalint_opt_reads_them():
    path = write(pooled(7))
    assert tosalint_opt(path).status == 1
    write(IGNORE, "tosalint.toml")
    assert tosalint_opt(path).status == 0
    write('target = "TOSA-1.0+INT"', "tosalint.toml")
    assert "[target-feature]" in tosalint_opt(write(FLOAT), "--tosalint-verify").err
    assert tosalint_opt(path, "--tosalint-verify", "--target=TOSA-1.0+FP").status == 0
    write("ignroe = []", "tosalint.toml")
    done = tosalint_opt(path)
    assert (done.status, "ignroe" in done.err) == (1, True)


@pytest.mark.parametrize("command", ["sizes", "shapes", "target", "fix --diff", "upgrade --diff"])
def test_every_command_reads_them(command):
    write("ignroe = []", "tosalint.toml")
    done = tosalint(*command.split(), write(FLOAT))
    assert (done.status, "ignroe" in done.err) == (2, True)


def test_exclude():
    write('exclude = ["build/", "./top.mlir", "gen/**/*.mlir", "!kept.mlir"]', "tosalint.toml")
    write("broken", "src/build/tosalint.toml")
    for name in ("src/build/a", "top", "src/top", "gen/a/b", "gen/kept"):
        write(FLOAT, f"{name}.mlir")
    files = tosalint("check", ".", "--format=json").json["files"]
    assert [file["path"] for file in files] == ["./gen/kept.mlir", "./src/top.mlir"]
    assert tosalint("check", "gen/a") == (0, "", "checked 0 files: no errors\n")
    assert status(write(pooled(7), "top.mlir")) == 1  # a file that is named is always checked


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_however_it_was_saved(encoding):
    write(f"# café\n{IGNORE}".replace("\n", "\r\n").encode(encoding), "tosalint.toml")
    assert status(write(pooled(7))) == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nignroe = []", ":2: there is no setting 'ignroe'; did you mean 'ignore'?"),
        ("error_on_warning = true", "did you mean 'error-on-warning'?"),
        ('plugins = ["rules.py"]', "there is no setting 'plugins'; tosalint 0."),
        ("[tool.tosalint]", "only pyproject.toml has a [tool.tosalint] table"),
        ('ignore = "broadcast"', "'ignore' is \"broadcast\", but must be a list of codes"),
        ("ignore = [1]", "'ignore' is [1]"),
        ('ignore = ["brodcast"]', "in 'ignore', there is no code 'brodcast'"),
        ('ignore = ["syntax-error"]', "'syntax-error' cannot be ignored"),
        ('target = "npu"', "in 'target', target 'npu' must be"),
        ("target = 2026-01-01", "'target' is \"2026-01-01\""),
        ('error-on-warning = "yes"', "must be true or false"),
        ("exclude = ['a\\']", "in 'exclude', a pattern cannot be read"),
        ("signatures = []", "must be a table"),
        ('[signatures]\nacme.op = "[N] -> [N]"', ":2: 'acme' needs quotes around its name"),
        ("[signatures]\nignore = []", "'ignore' stands in the table of signatures"),
        ("ignore = [", "is not valid TOML"),
        ("a = " + "[" * 5000, "is not valid TOML"),
        ("#" * (5 << 20), "above the limit"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_is_refused_with_its_name(text, message):
    write(text, "tosalint.toml")
    done = tosalint("check", write(FLOAT))
    assert (done.status, done.out) == (2, "")
    assert "tosalint.toml" in done.err
    assert message in done.err


def test_the_line_in_a_shared_file():
    write("[tool.other]\nignore = 1\n[tool.tosalint]\nignore = 1", "pyproject.toml")
    assert "pyproject.toml:4: 'ignore' is 1" in tosalint("check", write(FLOAT)).err
