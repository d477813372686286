"""An x86 build against one for AArch64, which runs under qemu."""

import shutil

import pytest
from explain.answers import blame, program
from toolchains.samples import DOT, FUSED

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ["qemu-aarch64", "aarch64-linux-gnu-ld", "clang"])),
    reason="no qemu, or no cross tools",
)
ARM = "clang --target=aarch64-linux-gnu"


def test_fusion_by_default_is_confirmed_with_its_instruction(write, explain, marked):
    write(main_c=DOT)
    answer = explain("main.c", a="gcc -O1", b=f"{ARM} -O1", weighs=True)
    assert (answer["verdict"], blame(answer)) == ("explained", {"fma-contraction": marked()})
    instructions = answer["causes"][0]["instructions"]
    assert instructions["view"] == "aarch64" and "fmadd" in str(instructions["hunks"])
    assert answer["fix"]["flags"] == ["-ffp-contract=off"]
    assert answer["significance"]["verdict"] == "within-rounding"
    assert "B ran under qemu-aarch64" in answer["notes"]


def test_every_fused_form_can_be_switched_off(write, explain, marked):
    forms = ["a * b + c", "c - a * b", "a * b - d", "-a * b - c"]
    top = "volatile double a = 0.1, b = 10, c = -1, d = 1, e[4] = {1, 2, 3, 4};"
    lines = [f'printf("%a\\n", {form}); // here' for form in forms]
    lines[1] = lines[1].replace("c -", "d -")
    write(main_c=program(*lines, top=top))
    answer = explain("main.c", a="clang -O2", b=f"{ARM} -O2")
    assert sorted(blame(answer)["fma-contraction"]) == sorted(marked())
    assert answer["causes"][0]["line_proof"].startswith("switching")


def test_a_project_with_a_library_and_a_command(write, explain, marked):
    part = "double part(double x) { return x * 10 - 1; } // here"
    write(part_c=part, main_c=program('printf("%a", part(x / 490));', top="double part(double);"))
    build = "$CC -shared -fPIC part.c -o libpart.so && $CC main.c -L. -lpart -o app"
    answer = explain("--build", build, "--run", "./app | cat", b=f"{ARM} -O2")
    assert blame(answer) == {"fma-contraction": marked()}


def test_an_unsigned_char_gets_its_flag(write, explain):
    write(main_c=program("char c = x * 4 > 0 ? 200 : 1;", 'printf("%d", c);'))
    assert explain("main.c", b=f"{ARM} -O2")["fix"]["flags"] == ["-fsigned-char"]


def test_another_target_is_refused(write, fpmatrix, tmp_path):
    write(main_c=FUSED)
    side = ["--b", "clang --target=riscv64-linux-gnu"]
    assert "not supported" in fpmatrix("explain", "main.c", *side, status=2, cwd=tmp_path).stderr
