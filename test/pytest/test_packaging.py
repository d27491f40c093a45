"""tosalint as other projects get it: from a wheel, a git URL, CMake and pre-commit."""

import re
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

from support import ROOT, blocks, needs_git, pooled, process, write

GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
SHIPPED = ["pyproject.toml", "README.md", ".pre-commit-hooks.yaml", ".gitignore", "cmake", "python"]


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
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    commit_all(folder)
    return folder


def install(requirement):
    """A new environment that borrows the bindings from this one, but not tosalint."""
    prefix = Path("environment").resolve()
    succeed(sys.executable, "-m", "venv", "--without-pip", prefix)
    packages = Path(sysconfig.get_path("purelib", vars={"base": prefix}))
    (packages / "torch_mlir").symlink_to(Path(sysconfig.get_path("purelib"), "torch_mlir"))
    pip = [sys.executable, "-m", "pip", "--python", prefix / "bin/python"]
    succeed(*pip, "install", "--no-deps", requirement)
    return prefix


@needs_git
def test_from_a_git_url(repository):
    prefix = install(f"git+{repository.as_uri()}")
    assert "span / stride + 1" in succeed(prefix / "bin/tosalint", "explain", "stride-remainder")
    assert "tensor<1x4x4x1xf32>" in succeed(
        prefix / "bin/tosalint-opt", "--tosalint-infer-shapes", text=pooled(8)
    )


@needs_git
def test_from_a_wheel_in_a_cmake_project(repository):
    succeed(sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", repository)
    prefix = install(*Path("dist").glob("*.whl"))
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
def test_as_a_pre_commit_hook(repository):
    revision = succeed("git", "rev-parse", "HEAD", cwd=repository).strip()
    configuration = blocks("docs/compiler.md", "yaml")[0].replace("REVISION", revision)
    write(configuration.replace("URL", repository.as_uri()), "project/.pre-commit-config.yaml")
    write(pooled(8), "project/good.mlir")
    write(pooled(7), "project/bad.mlir")
    commit_all("project")
    options = {"cwd": "project", "env": {"PRE_COMMIT_HOME": str(Path("hooks").resolve())}}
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
