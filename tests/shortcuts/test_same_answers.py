"""With and without --no-shortcuts."""

import json
import shutil

import pytest
from cluster.small_study import substance
from explain.answers import blame

WITH_HEADERS = """\
// Its headers are precompiled.
#include <cmath>
#include <cstdio>
#include <functional>
#include <numeric>
volatile double seed = 49;
int main() {
  double x[64];
  for (int i = 0; i < 64; ++i) x[i] = seed * (i + 1) / 49;
  const double zero = -0.0 * seed;
  printf("%a\\n", std::inner_product(x, x + 63, x + 1, 0.1, std::plus<>(), std::divides<>()));
  std::printf("%a %a\\n", x[0], zero + 0.0);
  std::printf("%d\\n", std::isnan(zero / zero));
  // <cmath> itself instantiates the template behind this one.
  for (double y : x) std::printf("%a ", std::hypot(y, seed, 0.1 * seed));
}
"""


def test_kernels_give_the_same_bits_and_findings(study):
    options = ["--kernel", "dot,subnormals,division", "--precision", "f32", "--size", "64"]
    options += ["--matrix", "quick", "--compiler", "g++"]
    quick, slow = study(*options), study(*options, "--no-shortcuts")
    assert quick["findings"] and substance(quick) == substance(slow)
    assert slow["study"]["compiles"] > quick["study"]["compiles"]


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_flags_that_are_not_probed_get_the_verdicts_of_a_probe(study, tmp_path, compiler):
    (tmp_path / "main.c").write_text('#include <stdio.h>\nint main(void) { puts("1"); }\n')
    options = ["main.c", "--matrix", "quick", "--compiler", compiler]

    def outcome(*more):
        results = study(*options, *more)
        objects = (tmp_path / "out/work/program/build").glob("kept/*.o")
        statuses = {variant["id"]: variant["status"] for variant in results["variants"]}
        return statuses, {path.read_bytes() for path in objects}

    assert outcome() == outcome("--no-shortcuts")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_precompiled_headers_change_no_object(study, tmp_path, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    # gcc's are shared by the sources of one build, and clang's by the builds of one source.
    others = [f"part{k}.cpp" for k in range(5 if compiler == "gcc" else 0)]
    for name in others:
        (tmp_path / name).write_text(WITH_HEADERS.split("volatile")[0])
    (tmp_path / "main.cpp").write_text(WITH_HEADERS)
    choices = ["opt=O3,associative-math=on", "opt=O1,reciprocal-math=on"]
    if compiler == "clang":
        choices += ["opt=O2,no-signed-zeros=on", "opt=O2,contract=on", "opt=O2,finite-math=on"]
        choices += [f"opt=O2,isa=avx2,contract={mode}" for mode in ("off", "on", "fast")]
    variants = [word for choice in choices for word in ("--variant", f"{compiler},{choice}")]

    def outcome(*more):
        results = study("main.cpp", *others, *variants, "--std", "c++17", "--no-explain", *more)
        built = tmp_path / "out/work/program/build"
        objects = {path.read_bytes() for path in built.glob("kept/*.o")}
        return substance(results), objects, len(list(built.glob("*.[gp]ch")))

    quick, slow = outcome(), outcome("--no-shortcuts")
    assert quick[2] > 0 and slow[2] == 0
    assert len(quick[0]["cases"][0]["results"]) > 1
    assert quick[:2] == slow[:2]


def test_a_precompiled_header_of_ofast_is_not_given_to_a_build_that_cancels_a_part(
    fpmatrix, tmp_path
):
    source = "#include <cstdio>\nvolatile double x = 49;\n"
    (tmp_path / "main.cpp").write_text(source + 'int main() { printf("%a", x / 49); }\n')
    sides = ["--a", "clang++ -Ofast -fno-reciprocal-math", "--b", "clang++ -Ofast"]
    result = fpmatrix("explain", "main.cpp", "--json", *sides, status=1, cwd=tmp_path)
    assert blame(json.loads(result.stdout)) == {"reciprocal": ["main.cpp:3"]}


def test_explain_blames_the_same_line_among_many_files(fpmatrix, tmp_path):
    for k in range(8):
        body = "x / 49" if k == 5 else f"x + {k}"
        (tmp_path / f"f{k}.c").write_text(f"double f{k}(double x) {{\n  return {body};\n}}\n")
    calls = "".join(f'double f{k}(double); printf("%a\\n", f{k}(49));\n' for k in range(8))
    (tmp_path / "main.c").write_text(f"#include <stdio.h>\nint main(void) {{\n{calls}}}\n")
    sources = sorted(path.name for path in tmp_path.iterdir())

    def explain(*more):
        sides = ["--a", "gcc -O1", "--b", "gcc -O1 -freciprocal-math"]
        run = fpmatrix("explain", *sources, *sides, "--json", *more, status=1, cwd=tmp_path)
        return json.loads(run.stdout)

    quick, slow = explain(), explain("--no-shortcuts")
    assert blame(quick) == {"reciprocal": ["f5.c:2"]}
    assert quick["causes"] == slow["causes"]
