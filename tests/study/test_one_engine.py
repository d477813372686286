"""Kernels and programs go through one search, and compilers come from data files."""

import json
import os
import shutil
import subprocess

import pytest

CUBE_ROOT = """\
#include <math.h>
#include <stdio.h>
int main(void) {
  double x = 27;
  printf("%a\\n", cbrt(x));
}
"""
THIRD = """\
#include <stdio.h>
volatile double five = 5;
int main(void) { printf("%a\\n", five / 3); }
"""
IS_THIRD = """\
#include <stdio.h>
volatile double a = 1, b = 3, third = 1.0 / 3.0;
int main(void) { double q = a / b; printf("%d\\n", q == third); }
"""


def study(fpmatrix, folder, text, *variants):
    (folder / "main.c").write_text(text)
    named = [word for variant in variants for word in ("--variant", variant)]
    fpmatrix("study", "main.c", *named, "--no-report", "-o", "out", cwd=folder)
    return json.loads((folder / "out/results.json").read_text())


def test_equal_bits_from_two_causes_are_two_findings(fpmatrix, tmp_path):
    results = study(fpmatrix, tmp_path, CUBE_ROOT, "gcc,opt=O2", "gcc,bits=32,fpmath=x87")
    if results["cases"][0]["failures"]:
        pytest.skip("32-bit programs do not build here")
    folded, other = results["findings"]
    assert folded["result"] == other["result"]
    assert (folded["mechanisms"], len(folded["variants"])) == (["constant-folding"], 1)
    assert "constant-folding" not in other["mechanisms"] and "x87" in other["variants"][0]


def test_variants_that_one_experiment_undoes_can_still_have_two_causes(fpmatrix, tmp_path):
    narrow, wide = "gcc,pc=32,fpmath=x87", "gcc,opt=O3,fpmath=x87"
    findings = study(fpmatrix, tmp_path, IS_THIRD, narrow, wide)["findings"]
    assert len({finding["result"] for finding in findings}) == 1
    causes = {"pc=32" in finding["variants"][0]: finding["mechanisms"] for finding in findings}
    assert causes == {True: ["precision"], False: ["excess-precision"]}


def test_variants_with_one_cause_are_explained_once(fpmatrix, tmp_path):
    variants = [f"gcc,opt={level},reciprocal-math=on" for level in ("O1", "O2", "O3")]
    (finding,) = study(fpmatrix, tmp_path, THIRD, *variants)["findings"]
    assert (finding["mechanisms"], finding["status"], len(finding["variants"])) == (
        ["reciprocal"],
        "confirmed",
        3,
    )
    assert [cause["choices"] for cause in finding["causes"]] == [["opt=O1", "reciprocal-math=on"]]
    assert len(list((tmp_path / "out/work/program/explained").iterdir())) == 1


def test_a_compiler_family_is_one_data_file(prefix, tmp_path):
    installed = shutil.copytree(prefix, tmp_path / "installed")
    family = {
        "extends": "gcc",
        "rank": 9,
        "banner": "(Acme Compiler ([0-9.]+))",
        "programs": {"c": "acmec", "c++": "acmecxx"},
    }
    (installed / "share/fpmatrix/variants/compilers/acme.json").write_text(json.dumps(family))
    for name, real in {"acmec": "gcc", "acmecxx": "g++"}.items():
        (tmp_path / name).write_text(
            '#!/bin/bash\n[[ $1 == --version ]] && exec echo "Acme Compiler 12.1"\n'
            f'exec {real} "$@"\n'
        )
        (tmp_path / name).chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}

    def run(*words, status=0, cwd=tmp_path):
        command = [installed / "bin/fpmatrix", *words]
        result = subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=environment)
        assert status is None or result.returncode == status, result.stderr
        return result

    (finding,) = study(run, tmp_path, THIRD, "acme", "acme,opt=O2,reciprocal-math=on")["findings"]
    assert finding["mechanisms"] == ["reciprocal"] and finding["variants"][0].startswith("acme-12")
    explained = run(
        "explain", "main.c", "--a", "acmec -O2", "--b", "acmec -Ofast", "--json", status=1
    )
    answer = json.loads(explained.stdout)
    assert answer["b"]["compiler"] == "acme" and answer["causes"][0]["lines"][0]["confirmed"]
    assert "12.1" in run("doctor", status=None).stdout
