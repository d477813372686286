import json
import shutil

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")

CHOICES = ["", ",opt=O2", ",opt=O2,isa=avx2,contract=fast", ",opt=O2,fpmath=x87", ",ftz=on"]


class Study:
    def __init__(self, folder):
        self.folder = folder
        self.document = json.loads((folder / "results.json").read_text())

    def toolchain(self, family):
        return next(c["id"] for c in self.document["compilers"] if c["family"] == family)

    def copy(self, folder):
        shutil.copytree(self.folder, folder, ignore=shutil.ignore_patterns("work"))
        return Study(folder)

    def save(self):
        (self.folder / "results.json").write_text(json.dumps(self.document))


def run_study(fpmatrix, folder, variants):
    words = [word for variant in variants for word in ("--variant", variant)]
    kernels = ["--kernel", "cube", "--kernel", "difference_of_products"]
    fpmatrix("study", *kernels, *words, "--precision", "f32,f64", "--no-report", "-o", folder)
    return Study(folder)


@pytest.fixture(scope="module")
def host(fpmatrix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("diff") / "a study"
    return run_study(fpmatrix, folder, ["gcc" + choices for choices in CHOICES])


@pytest.fixture(scope="module")
def device(fpmatrix, tmp_path_factory):
    if not shutil.which("nvcc"):
        pytest.skip("needs nvcc")
    study = run_study(fpmatrix, tmp_path_factory.mktemp("diff"), ["gcc", "nvcc", "nvcc,fmad=on"])
    if "sass" in study.document["machine"]["missing_views"]:
        pytest.skip("needs nvdisasm")
    return study


@pytest.fixture
def diff(fpmatrix, host):
    """Compares gcc's baseline with gcc under these choices."""

    def run(choices, *options, kernel="cube", folder=host.folder, status=0):
        gcc = host.toolchain("gcc")
        result = fpmatrix("diff", folder, kernel, gcc, gcc + choices, *options, status=status)
        return result.stderr if status else result.stdout

    return run


def lines_of(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_contraction_is_shown_under_its_line_and_as_a_formula(diff):
    lines = lines_of(diff(CHOICES[2]))
    start = next(k for k, line in enumerate(lines) if line.startswith("cube.hpp:"))
    assert lines[start].endswith("b[i] = a[i] + a[i] * a[i] * a[i];")
    assert lines[start + 1 : start + 4] == ["mulss", "- mulss", "- addss"]
    assert lines[start + 4].startswith("+ vfmadd") and lines[start + 4].endswith("[fused]")
    assert lines[-2:] == ["- out = rn(a + rn(rn(a*a)*a))", "+ out = fma(rn(a*a), a, a)"]


def test_optimisation_alone_changes_nothing_until_all_is_asked_for(diff):
    plain = diff(",opt=O2")
    assert "the results are the same" in plain
    assert "no floating-point instruction changed" in plain
    assert "%" not in plain
    assert "- push %rbp" in lines_of(diff(",opt=O2", "--all"))


def test_x87_in_the_precision_asked_for(diff):
    lines = lines_of(diff(CHOICES[3], "--precision", "f64"))
    assert lines[0] == "cube f64: the results differ"
    assert "+ fstpl [x87, spill]" in lines
    assert lines[-1] == "+ out = rn(rn80(a + rn80(rn80(a*a)*a)))"


def test_a_control_word_is_shown_though_the_code_is_the_same(diff):
    text = diff(",ftz=on")
    assert "MXCSR 0x9fc0" in text
    assert "no floating-point instruction changed" in text
    assert "+ out = rn.ftz(" in text


def test_side_by_side_and_colour(diff):
    assert any(
        line.startswith("- mulss | + vfmadd")
        for line in lines_of(diff(CHOICES[2], "--side-by-side"))
    )
    assert "\x1b[31m- mulss" in diff(CHOICES[2], "--color", "always")
    assert "\x1b" not in diff(CHOICES[2])


def test_choices_may_come_in_any_order(diff):
    assert diff(",fpmath=x87,opt=O2") == diff(CHOICES[3])


def test_a_moved_study_needs_no_tools(fpmatrix, diff, host, tmp_path):
    moved = host.copy(tmp_path / "moved")
    gcc = host.toolchain("gcc")
    shown = fpmatrix("diff", moved.folder / "results.json", "cube", gcc, gcc + CHOICES[3], env={})
    assert shown.stdout == diff(CHOICES[3])


def test_the_study_records_the_same_formulas(host):
    recorded = [diff.get("formulas") for diff in host.document["diffs"].values()]
    assert {
        "a": ["out = rn(a + rn(rn(a*a)*a))"],
        "b": ["out = rn(rn80(a + rn80(rn80(a*a)*a)))"],
    } in recorded


@pytest.mark.parametrize(
    ("choices", "options", "kernel", "message"),
    [
        (",opt=O2", [], "cub", "unknown kernel 'cub'"),
        (",opt=O9", [], "cube", "unknown variant"),
        (",opt=O2", ["--precision", "f16"], "cube", "unknown precision 'f16'"),
        (",opt=O2", ["--view", "ptx"], "cube", "host variants have only x86"),
    ],
)
def test_a_wrong_name_is_an_error(diff, choices, options, kernel, message):
    assert message in diff(choices, *options, kernel=kernel, status=2)


def test_damaged_results_are_named(diff, host, tmp_path):
    study = host.copy(tmp_path / "damaged")
    listing = study.folder / study.document["variants"][0]["listings"]["x86"][0]
    listing.write_text("not a listing")
    assert f"{listing}: changed since" in diff(",opt=O2", folder=study.folder, status=2)
    listing.unlink()
    assert listing.name in diff(",opt=O2", folder=study.folder, status=2)
    del study.document["kernels"][0]["source"]
    study.save()
    assert "results.json: not as a study" in diff(",opt=O2", folder=study.folder, status=2)
    assert str(tmp_path) in diff(",opt=O2", folder=tmp_path, status=2)


def test_sass_shows_the_fusion_that_ptx_hides(fpmatrix, device):
    nvcc = device.toolchain("nvcc")
    text = fpmatrix("diff", device.folder, "difference_of_products", nvcc, nvcc + ",fmad=on").stdout
    ptx, sass = text.split("\nsass\n")
    assert "[may-fuse]" in ptx and "[fused" not in ptx
    assert "+ FFMA [fused, by ptxas]" in lines_of(sass)
    assert "fma(a, b, -rn(c*d))" in sass


def test_host_against_device_matches_by_operation(fpmatrix, device):
    gcc, nvcc = device.toolchain("gcc"), device.toolchain("nvcc")
    same = fpmatrix("diff", device.folder, "cube", gcc, nvcc).stdout
    assert same.count("no floating-point instruction changed") == 2
    fused = fpmatrix("diff", device.folder, "cube", gcc, nvcc + ",fmad=on", "--view", "ptx").stdout
    assert "x86 against ptx" in fused and "sass" not in fused
    assert "+ fma.rn.f32 [fused]" in lines_of(fused)


def test_a_missing_disassembler_costs_only_its_view(fpmatrix, device, tmp_path):
    study = device.copy(tmp_path / "no nvdisasm")
    study.document["machine"]["missing_views"]["sass"] = "nvdisasm"
    for variant in study.document["variants"]:
        variant["listings"].pop("sass", None)
    study.save()
    nvcc = device.toolchain("nvcc")
    text = fpmatrix("diff", study.folder, "cube", nvcc, nvcc + ",fmad=on").stdout
    assert "+ out = fma(rn(a*a), a, a)" in text
    assert "not shown: the study kept no sass, as nvdisasm was not installed" in text


def test_the_version_may_be_left_out(fpmatrix, diff, host):
    assert fpmatrix("diff", host.folder, "cube", "gcc", "gcc,ftz=on").stdout == diff(",ftz=on")
