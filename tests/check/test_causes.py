import json
import os
import shlex
from xml.etree import ElementTree


def test_a_new_flag_is_traced_to_its_line_and_other_changes_are_cleared(checkout):
    checkout.record()
    checkout.edit("model.h", '"model"', '"the model"')
    text, suite, run = checkout.reports("--with", "gcc -O2 -freciprocal-math")
    assert "stdout:2: 1 -> 0.99999999999999989 (1 ULP of f64)" in text
    assert "flags changed (confirmed as a cause): added -freciprocal-math" in text
    assert "source changed (not the cause): model.h" in text
    assert checkout.alerts(run) == [("reciprocal", "error", "model.h", 4)]
    assert "Verified fix: add -fno-reciprocal-math" in run["results"][0]["message"]["text"]
    assert (suite.get("tests"), suite.get("failures")) == ("1", "1")
    assert "model.h:4" in suite.find("testcase/failure").text


def test_a_new_compiler_is_confirmed_only_if_the_old_one_can_be_run(checkout):
    checkout.edit("model.h", "x / 49.0", "x + __GNUC__")
    document = checkout.record()
    assert "compiler changed (confirmed" in checkout.check("--with", "clang -O2", status=1).stdout
    document["builds"][0]["version"] = "gcc (GCC) 3.4.6"
    checkout.baseline.write_text(json.dumps(document))
    text, _, run = checkout.reports("--with", "clang -O2")
    assert "compiler changed (suspected): from gcc (GCC) 3.4.6 to" in text
    assert "3.4.6 is not on PATH" in text
    assert checkout.alerts(run) == [("results-moved", "error", "fpmatrix-baseline.json", 1)]


def edit_four_lines(checkout):
    checkout.edit("model.h", "static const char", "// A model.\nstatic const char")
    checkout.edit("model.h", '"model"', '"the model"')
    checkout.edit("model.h", "x / 49.0", "x * (1 / 49.0)")
    checkout.edit("model.h", "y + 0.2", "0.2 + y")


def test_without_history_changed_floating_point_lines_are_suspected(checkout):
    checkout.record()
    edit_four_lines(checkout)
    text, _, run = checkout.reports("--with", "gcc -O1")
    assert "source changed (suspected): model.h" in text and "confirmed" not in text
    assert "flags changed (not the cause): added -O1; removed -O2" in text
    assert checkout.alerts(run) == [
        ("source-edit", "warning", "model.h", 5),
        ("source-edit", "warning", "model.h", 10),
        ("results-moved", "error", "fpmatrix-baseline.json", 1),
    ]


def test_with_history_the_one_edit_that_matters_is_confirmed(checkout):
    checkout.record()
    checkout.commit()
    edit_four_lines(checkout)
    checkout.edit("main.c", "double x =", "const double x =")
    checkout.commit()
    edited = (checkout.folder / "model.h").read_text()
    text, _, run = checkout.reports()
    assert "source changed (confirmed as a cause): model.h\n" in text
    assert checkout.alerts(run) == [("source-edit", "error", "model.h", 5)]
    assert (checkout.folder / "model.h").read_text() == edited


def test_an_idle_edit_is_not_confirmed_when_the_input_changed(checkout):
    checkout.edit(
        "main.c", '  printf("steps', '  fscanf(fopen("x.dat", "r"), "%lf", &x);\n  printf("steps'
    )
    checkout.write("x.dat", "3\n")
    document = checkout.record()
    checkout.commit()
    checkout.edit("model.h", "y + 0.2", "0.2 + y")
    checkout.write("x.dat", "4\n")
    document["machine"]["cpu"] = "Pentium"
    checkout.baseline.write_text(json.dumps(document))
    text = checkout.check(status=1).stdout
    assert "inputs changed (suspected): file x.dat" in text
    assert "machine changed (suspected): cpu from 'Pentium'" in text
    assert "did not bring the baseline back" in text and "confirmed" not in text


def test_paths_in_sarif_start_at_the_top_of_the_checkout(checkout):
    checkout.commit()
    top, below = checkout.folder, checkout.folder / "a b#é"
    below.mkdir()
    for name in ("main.c", "model.h"):
        (top / name).rename(below / name)
    checkout.folder, checkout.baseline = below, below / checkout.baseline.name
    checkout.record()
    checkout.edit("model.h", "0.2", "0.3")
    assert checkout.alerts(checkout.reports()[2])[0][2:] == ("a%20b%23%C3%A9/model.h", 9)


def test_a_crash_is_a_move(checkout):
    checkout.record()
    checkout.edit(
        "main.c", '  printf("drift', '  fputs("too hot", stderr), abort();\n  printf("drift'
    )
    text = checkout.check(status=1).stdout
    assert "killed by signal 6" in text and "too hot" in text


def test_a_program_that_fails_its_own_test_still_has_its_edit_found(checkout):
    checkout.edit("main.c", "drift(x));", "drift(x));\n  return share(49) != 1;")
    checkout.record()
    checkout.commit()
    edit_four_lines(checkout)
    text = checkout.check(status=1).stdout
    assert "exit status 0 -> exit status 1" in text and "stdout:2: 1 -> 0.99" in text
    assert "model.h:5 (confirmed)" in text


def test_the_reports_are_written_before_the_search_for_the_cause(checkout, tmp_path):
    # Each run keeps a copy of the JUnit file as it stands then.
    junit, seen = checkout.folder / "out/junit.xml", tmp_path / "seen.xml"
    checkout.edit("main.c", "  double x", '  system(getenv("KEEP"));\n  double x')
    keep = f"cp -n {shlex.quote(str(junit))} {seen} 2>/dev/null"
    environment = {**os.environ, "KEEP": keep}
    checkout.record(env=environment)
    _, suite, _ = checkout.reports("--with", "gcc -O2 -freciprocal-math", env=environment)
    early = ElementTree.parse(seen).getroot()[0]
    assert early.get("failures") == suite.get("failures") == "1"
    assert "model.h:4" in ElementTree.tostring(suite, encoding="unicode")
    assert "model.h:4" not in ElementTree.tostring(early, encoding="unicode")


def test_a_spent_budget_leaves_the_verdict_standing(checkout):
    checkout.record()
    text, suite, _ = checkout.reports("--with", "gcc -O2 -freciprocal-math", "--budget", "0.001")
    assert suite.get("failures") == "1"
    assert "ended early" in text
