import json
import subprocess

from explain.answers import needs_fma, needs_gpu

pytestmark = needs_fma
FUSING = ["--a", "gcc,opt=O2", "--b", "gcc,opt=O2,isa=avx2,contract=fast"]
CIRCLE = """#include <fpmatrix/kernel.hpp>
struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    return {.about = "is (x, y) in the circle }", .items = size,
            .inputs = {{"x", size, uniform(0.5, 1)}, {"y coordinate", size, uniform(-1, 1)}},
            .outputs = {decision("inside")}};
  }
  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int n, const T* x, const T* y, T* out) {
    out[i] = fpmatrix::sqrt(x[i] * x[i] + y[i] * y[i]) < T(1) ? T(1) : T(0);
  }
};
"""


def printed_by(program, folder):
    (folder / program["file"]).write_text(program["text"])
    return [
        subprocess.check_output(x, shell=True, cwd=folder, text=True).strip()
        for x in program["commands"]
    ]


def test_a_flipped_decision_is_found_and_its_program_stands_alone(fpmatrix, check_schema, tmp_path):
    (tmp_path / "circle.hpp").write_text(CIRCLE)
    answer = json.loads(
        fpmatrix("find-input", "circle.hpp", *FUSING, "--json", status=1, cwd=tmp_path).stdout
    )
    check_schema(answer, "input")
    assert answer["shrunk"]["kind"] == "decision"
    x, y = map(float, answer["inputs"].values())
    assert 0.5 <= x <= 1
    assert abs(x * x + y * y - 1) < 1e-15
    program = answer["program"]
    assert "fpmatrix" not in program["text"]
    assert len(program["text"].splitlines()) <= 20
    assert sorted(printed_by(program, tmp_path)) == ["0", "1"]


def test_a_long_sum_shrinks_to_a_few_short_values(fpmatrix):
    answer = json.loads(
        fpmatrix("find-input", "dot", *FUSING, "--precision", "f32", "--json", status=1).stdout
    )
    assert answer["shrunk"]["ulps"] >= answer["largest"]["ulps"] / 4 > 2**20
    assert len(answer["inputs"]) == 4
    assert max(map(len, answer["inputs"].values())) <= 6


def test_variants_that_agree_and_inputs_past_the_limit(fpmatrix):
    assert "no proof" in fpmatrix("find-input", "exact_scaling", *FUSING).stdout
    assert "limit" in fpmatrix("find-input", "cube", *FUSING, "--size", 100_000, status=2).stderr


@needs_gpu
def test_the_host_against_the_gpu(fpmatrix, tmp_path):
    sides = ["--a", "gcc,opt=O2", "--b", "nvcc,fmad=on", "--precision", "f32"]
    program = json.loads(fpmatrix("find-input", "saxpy", *sides, "--json", status=1).stdout)[
        "program"
    ]
    assert printed_by(program, tmp_path) == program["printed"]
    assert len(set(program["printed"])) == 2
