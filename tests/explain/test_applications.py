"""Programs with hundreds of lines that each move a bit."""

import json

import pytest
from application_generator import COMPILERS, Shape, generate
from explain.answers import blame, needs_fma, program
from explain_check import Subject, output_of

pytestmark = needs_fma
SMALL = Shape(files=3, kernels=3, lines=14, steps=3)


def test_a_spread_effect_fits_one_screen_and_the_json_keeps_everything(fpmatrix, tmp_path):
    application = generate(tmp_path, "c", SMALL)
    sides = ["--a", "gcc -O2", "--b", "gcc -O3 -march=haswell"]
    result = fpmatrix("explain", *application.sources, *sides, "-o", "out", status=1, cwd=tmp_path)
    rows = result.stdout.splitlines()
    assert len(rows) <= 40
    assert max(map(len, rows)) <= 100
    assert "the effect is spread over" in result.stdout
    answer = json.loads((tmp_path / "out/explain.json").read_text())
    lines = blame(answer)["fma-contraction"]
    assert len(lines) > 40
    assert set(lines) <= application.live_lines
    [cause] = answer["causes"]
    effects = [line["effect"] for line in cause["lines"] if "effect" in line]
    assert effects == sorted(effects, reverse=True)
    assert len(cause["functions"]) == 6
    assert "patch" not in cause["fix"]
    assert answer["builds"] <= 20
    shown = [result.stderr.index(x) for x in ("outputs differ", "fix:", "functions of", "lines of")]
    assert shown == sorted(shown)


@pytest.mark.parametrize("language", ["c", "fortran"])
def test_each_mechanism_of_ofast_gets_its_functions_and_lines(explain, tmp_path, language):
    application = generate(tmp_path, language, SMALL)
    a, b = (f"{COMPILERS[language]} {flags}" for flags in ("-O2", "-Ofast -march=haswell"))
    answer = explain(*application.sources, a=a, b=b)
    assert answer["verdict"] == "explained"
    assert blame(answer).keys() == {"fma-contraction", "reciprocal", "reassociation"}
    for cause in answer["causes"]:
        lines = blame(answer)[cause["mechanism"]]
        assert lines
        assert set(lines) <= application.live_lines
        assert cause["functions"]
        if cause["mechanism"] == "reciprocal":
            assert all("/" in line["text"] for line in cause["lines"])
    subject = Subject(tmp_path, tuple(application.sources), a, b)
    shares = [flag for cause in answer["causes"] for flag in cause["fix"]["flags"]]
    for fix in (answer["fix"]["flags"], shares):
        assert output_of(subject, b, fix) == output_of(subject, a)


def test_a_cause_is_not_hidden_by_another_whose_fix_undoes_it_too(write, explain):
    idle = "".join(f"out[{k}] = out[{k + 1}] + 1;\n" for k in range(110))
    roots = "void roots(void) { for (int i = 0; i < 64; i++) y[i] = 1 / sqrtf(z[i]); }"
    body = [
        "for (int i = 0; i < 64; i++) z[i] = x + i;",
        "roots();",
        'for (int i = 0; i < 8; i++) printf("%a\\n", y[i]);',
        'printf("%d\\n", __builtin_isnan((x - x) / (x - x)));',
    ]
    write(
        main_c=program(*body, top="float y[64], z[64]; void roots(void);"),
        roots_c=f"#include <math.h>\nextern float y[64], z[64];\n{roots}\n"
        f"void idle(volatile double *out) {{\n{idle}}}\n",
    )
    answer = explain("main.c", "roots.c", a="gcc -O2", b="gcc -Ofast")
    assert blame(answer) == {"finite-math": ["main.c:9"], "approximate-instruction": ["roots.c:3"]}
