"""What GitHub's code scanning and CMake ask of tosalint."""

import pytest

from support import ROOT, pooled, process, tosalint, write
from tosalint import __version__
from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.machine import sarif
from tosalint.diagnostics.position import Position
from tosalint.diagnostics.record import Diagnostic


def results(text):
    return tosalint("check", write(text), "--format=sarif").json["runs"][0]["results"]


def test_the_region_covers_the_name_of_the_op():
    (result,) = results(pooled(7))
    region = result["locations"][0]["physicalLocation"]["region"]
    line = pooled(7).splitlines()[region["startLine"] - 1]
    assert region["endLine"] == region["startLine"]
    assert line[region["startColumn"] - 1 : region["endColumn"] - 1] == "tosa.max_pool2d"


def test_fingerprints_differ_and_survive_an_edit_elsewhere():
    def fingerprints(text):
        return [found["partialFingerprints"]["primaryLocationLineHash"] for found in results(text)]

    twice = pooled(7) + pooled(7).replace("@main", "@other")
    assert len(set(fingerprints(twice))) == 2
    assert fingerprints("// moved\n" + twice.replace("%y", "%0")) == fingerprints(twice)


def test_every_code_has_the_fields_that_github_requires():
    found = [Diagnostic("about the whole file", Position("m.mlir"), code) for code in Code]
    (run,) = sarif([("m.mlir", found)], __version__)["runs"]
    for rule in run["tool"]["driver"]["rules"]:
        description = rule["fullDescription"]["text"]
        assert len(rule["shortDescription"]["text"]) <= len(description) <= 1024
        assert "```" not in description
    assert len(run["results"][0]["locations"][0]["physicalLocation"]["region"]) == 4


@pytest.mark.parametrize(
    ("wanted", "is_found"),
    [("0.1", True), (f"{__version__} EXACT", True), ("0.1...<99", True)]
    + [(wanted, False) for wanted in ("99", "0.0.1 EXACT", "0.0...<0.1")],
)
def test_find_package_with_a_version(wanted, is_found):
    head = "cmake_minimum_required(VERSION 3.20)\nproject(compiler NONE)\n"
    write(f"{head}find_package(Tosalint {wanted} REQUIRED)\n", "CMakeLists.txt")
    done = process("cmake", "-S", ".", "-B", "build", f"-DTosalint_DIR={ROOT / 'cmake'}")
    assert (done.status == 0) == is_found, done.err
