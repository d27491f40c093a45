"""tosalint as other projects get it: from a wheel, a git URL, CMake and pre-commit."""

import re
import shutil
import sys
import sysconfig
import tomllib
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from support import ROOT, blocks, needs_git, pooled, process, write
from tosalint import __version__

GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
SHIPPED = ["pyproject.toml", "README.md", ".pre-commit-hooks.yaml", ".gitignore", "cmake", "python"]
SHIPPED += ["hatch_build.py"]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = {name: found for name, found in PROJECT["optional-dependencies"].items() if name != "dev"}


def succeed(*command, **options):
    done = process(*command, **options)
    assert done.status == 0, done.out + done.err
    return done.out


def commit_all(folder):
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "files"]):
        succeed(*GIT, *command, cwd=folder)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            shutil.copy(ROOT / name, folder / name)
    commit_all(folder)
    return folder


def needed(requirements):
    """The installed packages that these name, and all that those need in turn."""
    for requirement in map(Requirement, requirements):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            yield (found := distribution(requirement.name))
            yield from needed(found.requires or ())


def install(requirement, borrowed):
    """A new environment. To save their download, it has links to some packages of this one."""
    prefix = Path("environment").resolve()
    succeed(sys.executable, "-m", "venv", "--without-pip", prefix)
    packages = Path(sysconfig.get_path("purelib", vars={"base": prefix}))
    for found in {found.name: found for found in needed(borrowed)}.values():
        for name in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
            if not (packages / name).exists():
                (packages / name).symlink_to(found.locate_file(name))
    succeed(sys.executable, "-m", "pip", "--python", prefix / "bin/python", "install", requirement)
    return prefix


BUILDER = """
import numpy as np
from torch_mlir import ir
from tosalint import build

with ir.Context(), ir.Location.unknown(), ir.InsertionPoint((module := ir.Module.create()).body):
    print(build.reshape(build.const(np.ones((2, 3), np.float32)), [-1]).type)
"""
TRANSPOSED = """
func.func @main(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %a = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %b = tosa.tanh %a : (tensor<3x2xf32>) -> tensor<3x2xf32>
  %y = tosa.transpose %b {perms = array<i32: 1, 0>} : (tensor<3x2xf32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}
"""
USES_OF_EXTRAS = {
    "tosa": ["tosalint-opt", "model.mlir", "-o", "model.tosa"],
    "ethos": ["tosalint", "check", "bytes.mlir", "--device=ethos-u55-128"],
    "view": ["tosalint", "view", "model.mlir", "-o", "model.html"],
    "lsp": ["tosalint-lsp"],
}


def use_extra(prefix, name):
    write(TRANSPOSED)
    write(TRANSPOSED.replace("f32", "i8").replace("tanh", "identity"), "bytes.mlir")
    program, *words = USES_OF_EXTRAS[name]
    return process(prefix / "bin" / program, *words)


def do_the_main_job(prefix):
    tosalint, opt = prefix / "bin/tosalint", prefix / "bin/tosalint-opt"
    assert succeed(tosalint, "--version").split()[:2] == ["tosalint", __version__]
    assert "[stride-remainder]" in process(tosalint, "check", write(pooled(7))).out
    assert "span / stride + 1" in succeed(tosalint, "explain", "stride-remainder")
    assert "tensor<1x4x4x1xf32>" in succeed(opt, "--tosalint-infer-shapes", text=pooled(8))
    assert "canonicalize" in succeed(opt, "--list-passes")
    assert "2x3" in succeed(tosalint, "run", write(TRANSPOSED))
    succeed(tosalint, "ranges", "model.mlir")
    succeed(tosalint, "simplify", "model.mlir", "-o", "simple.mlir")
    assert "transpose" not in Path("simple.mlir").read_text()
    assert succeed(prefix / "bin/python", "-c", BUILDER) == "tensor<6xf32>\n"

    def files(folder):
        found = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
        return {path.relative_to(folder) for path in found if path.is_file()}

    (package,) = prefix.glob("lib/*/site-packages/tosalint")
    assert files(package) == files(ROOT / "python/tosalint")


@needs_git
def test_from_a_git_url_without_extras(repository):
    prefix = install(f"git+{repository.as_uri()}", PROJECT["dependencies"])
    do_the_main_job(prefix)
    for name in USES_OF_EXTRAS:
        done = use_extra(prefix, name)
        assert done.status != 0
        assert f"`pip install '.[{name}]'`" in done.out + done.err


@needs_git
def test_from_a_wheel_with_extras_in_a_cmake_project(repository):
    succeed(sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", repository)
    (wheel,) = Path("dist").glob("*.whl")
    borrowed = [line for lines in (PROJECT["dependencies"], *EXTRAS.values()) for line in lines]
    prefix = install(f"{wheel}[{','.join(EXTRAS)}]", borrowed)
    do_the_main_job(prefix)
    for name in USES_OF_EXTRAS.keys() - {"lsp"}:
        done = use_extra(prefix, name)
        assert done.status == 0, done
    succeed(prefix / "bin/python", "-c", "import tosalint.lsp.server, tosalint.lit")
    assert "tosa.tanh" in succeed(prefix / "bin/tosalint-opt", "model.tosa")
    head = "cmake_minimum_required(VERSION 3.20)\nproject(compiler NONE)\n"
    write(head + blocks("docs/compiler.md", "cmake")[0], "my project/CMakeLists.txt")
    write(pooled(8), "my project/models/model.mlir")
    succeed("cmake", "-S", "my project", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert str(prefix / "bin/tosalint") in succeed("ctest", "--test-dir", "build", "--verbose")
    write(pooled(7), "my project/models/model.mlir")
    done = process("ctest", "--test-dir", "build", "--output-on-failure")
    assert done.status != 0
    assert "[stride-remainder]" in done.out


@needs_git
def test_an_editable_install_is_compiled(repository):
    succeed("git", "clone", "-q", repository, "clone")
    install("--editable=clone", PROJECT["dependencies"])
    assert list(Path("clone/python/tosalint/cli").glob("__pycache__/main.*.pyc"))


@needs_git
def test_as_a_pre_commit_hook(repository):
    revision = succeed("git", "rev-parse", "HEAD", cwd=repository).strip()
    configuration = blocks("docs/compiler.md", "yaml")[0].replace("REVISION", revision)
    write(configuration.replace("URL", repository.as_uri()), "project/.pre-commit-config.yaml")
    write(pooled(8), "project/good.mlir")
    write(pooled(7), "project/bad.mlir")
    commit_all("project")
    # This one gets every dependency from the index.
    environment = {"PRE_COMMIT_HOME": str(Path("hooks").resolve()), "PIP_COMPILE": "0"}
    options = {"cwd": "project", "env": environment}
    done = process("pre-commit", "run", "--all-files", **options)
    assert (done.status, "bad.mlir:2:8: error" in done.out) == (1, True), done.out
    succeed("pre-commit", "run", "--files", "good.mlir", **options)


def test_this_projects_own_cmake_tests():
    succeed("cmake", "-S", ROOT, "-B", "build", f"-DPython3_EXECUTABLE={sys.executable}")
    assert "check-tosalint" in succeed("cmake", "--build", "build", "--target", "help")
    listing = succeed("ctest", "--test-dir", "build", "--show-only")
    assert "#2: pytest" in listing
    only_one = {"LIT_FILTER": "ops/resize.mlir"}
    log = succeed("ctest", "--test-dir", "build", "-R", "lit", "-V", env=only_one)
    assert re.search(r"Passed *: +1 ", log)
