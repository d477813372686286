import json

import pytest

TIMED = """\
#include <stdio.h>
#include <time.h>
#include <unistd.h>
int main(int argc, char** argv) {
  struct timespec now;
  char folder[4096];
  clock_gettime(CLOCK_REALTIME, &now);
  printf("elapsed %12.9f s\\nin %s/\\n", now.tv_nsec * 1e-9, getcwd(folder, sizeof folder));
  printf("%s %a \\xb5m\\n", __FILE__, 0.1 * argc);
  printf("built " __DATE__ ", run %s", ctime(&now.tv_sec));
  if (argc > 2) printf("seed %ld\\n", now.tv_nsec * 7919 % 1000003);
}
"""


def test_two_checkouts_record_the_same_bytes(checkout_at, tmp_path):
    texts = []
    for name in ("one", "an other"):
        checkout = checkout_at(name)
        checkout.write("main.c", TIMED)
        checkout.write("in.dat", "1\n")
        given = ["-I", checkout.folder / "include", "--", checkout.folder / "in.dat"]
        document = checkout.record(*given, source=checkout.folder / "main.c")
        texts.append(checkout.baseline.read_text())
    assert texts[0] == texts[1]
    assert str(tmp_path) not in texts[0] and "/usr" not in texts[0]
    assert document["builds"][0]["outputs"]["stdout"] == [
        "elapsed <masked> s",
        "in ./",
        "./main.c 0x1.999999999999ap-3 \\xb5m",
        "built Jan  1 2000, run <masked>",
    ]
    assert "as recorded" in checkout.check(*given, source=checkout.folder / "main.c").stdout


def test_an_unsteady_result_is_not_recorded_unless_it_is_ignored(checkout):
    checkout.write("main.c", TIMED)
    refusal = checkout.check("--record", "--with", "gcc", "--", "a", "b", status=2)
    assert "moves between runs" in refusal.stderr and "stdout:5" in refusal.stderr
    assert not checkout.baseline.exists()
    checkout.record("--ignore", "^seed", "--", "a", "b")
    checkout.check("--", "a", "b")
    recorded = checkout.baseline.read_text()
    checkout.check("--record", "--", "a", "b")
    assert checkout.baseline.read_text() == recorded


def test_an_output_file_stays_checked_without_being_named_again(checkout):
    checkout.edit("main.c", 'printf("drift', 'fprintf(fopen("out.txt", "w"), "drift')
    checkout.record("--output-file", "out.txt")
    checkout.edit("model.h", "0.2", "0.25")
    assert "out.txt:1: 49.3" in checkout.check(status=1).stdout


def test_nothing_that_fails_changes_the_baseline(checkout):
    checkout.record()
    before = checkout.baseline.read_bytes()
    checkout.check("--", "50", status=1)
    assert "named twice" in checkout.check("--junit", checkout.baseline, status=2).stderr
    for body, complaint in [
        ("return 3;", "exit status 3"),
        ('puts("done");', "prints no number"),
        ("oops;", "oops"),
    ]:
        checkout.write("main.c", f"#include <stdio.h>\nint main() {{ {body} }}\n")
        assert complaint in checkout.check("--record", "--with", "gcc", status=2).stderr
    assert checkout.baseline.read_bytes() == before


@pytest.mark.parametrize("option", ["--baseline", "--junit", "--sarif"])
def test_another_file_is_never_overwritten(checkout, option):
    refusal = checkout.check("--record", "--with", "gcc", option, "model.h", status=2)
    assert "not overwritten" in refusal.stderr
    assert "share" in (checkout.folder / "model.h").read_text()


def test_a_damaged_baseline_is_named_with_its_fault(checkout):
    assert "--record writes one" in checkout.check(status=2).stderr
    document = checkout.record()
    text = checkout.baseline.read_text()
    checkout.baseline.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    checkout.edit("model.h", "\n", "\r\n")
    assert checkout.check().stdout == "same  gcc -O2: 3 numbers, as recorded\n"
    for damaged, complaint in [
        (text[:200], "not valid JSON"),
        ("[]", "is no baseline"),
        (json.dumps(document | {"schema": 2}), "has schema 2"),
        (json.dumps(document | {"builds": []}), "no builds"),
        (json.dumps(document | {"sources": 1}), "is damaged"),
        (text.replace('  "builds"', '<<<<<<< HEAD\n  "builds"'), "json:4: a merge conflict"),
    ]:
        checkout.baseline.write_text(damaged)
        assert complaint in checkout.check(status=2).stderr
    assert checkout.record() == document


def test_builds_meet_their_own_records(checkout):
    fast = "gcc -O2 -ffast-math"
    checkout.record("--with", fast)
    assert checkout.check().stdout.count("as recorded") == 2
    assert checkout.check("--with", fast).stdout.count("as recorded") == 1
    assert "not clear which" in checkout.check("--with", "gcc -O1", status=2).stderr
    assert "flags changed" in checkout.check("--with", fast, "--with", "gcc -O1").stdout
    assert f"no longer has {fast}" in checkout.check("--record", "--with", "gcc -O2").stdout


def test_trouble_reaches_the_reports(checkout):
    checkout.record()
    checkout.write("main.c", '#error "<a> & \x1b[b]"\n')
    _, suite, run = checkout.reports(status=2)
    assert (suite.get("errors"), suite.get("failures")) == ("1", "0")
    assert '"<a> & ' in suite.find("testcase/error").text
    assert run["invocations"][0]["executionSuccessful"] is False


LOGGING = """\
#include <stdio.h>
#include <time.h>
volatile double x = 49;
int main(void) {
  char now[40];
  time_t t = time(0);
  strftime(now, 40, "%A %d.%m.%y %H:%M:%S", localtime(&t));
  printf("[%s] 41 steps\\nelapsed model time 2 s, until 2031-05-06\\n", now);
  fprintf(stderr, "residual %a\\n", x / 49);
  fprintf(fopen("out.txt", "w"), "%a\\n", x / 49);
}
"""


def test_only_what_moves_is_masked_and_every_output_is_recorded(checkout):
    checkout.write("main.c", LOGGING)
    (build,) = checkout.record()["builds"]
    logged, steady = build["outputs"]["stdout"]
    assert not any(map(str.isdigit, logged.removesuffix("] 41 steps")))
    assert steady == "elapsed model time 2 s, until 2031-05-06"
    assert build["unnamed_outputs"] == ["out.txt", "stderr"]
    assert "note" not in checkout.check().stdout
    moved = checkout.check("--with", "gcc -O2 -freciprocal-math", "--budget", "0.01", status=1)
    assert "stderr:1" in moved.stdout and "out.txt:1" in moved.stdout
    checkout.edit("main.c", '  fprintf(fopen("out.txt", "w"), "%a\\n", x / 49);\n', "")
    assert "out.txt: 1 line -> 0 lines" in checkout.check("--budget", "0.01", status=1).stdout


def test_a_baseline_of_the_first_release_says_what_recording_again_would_cover(checkout):
    checkout.write("main.c", LOGGING)
    document = checkout.record()
    (build,) = document["builds"]
    del build["unnamed_outputs"], build["outputs"]["stderr"], build["outputs"]["out.txt"]
    build["outputs"]["stdout"][1] = "elapsed model time <masked> s, until <masked>"
    checkout.baseline.write_text(json.dumps(document))
    note = "recording again would also cover out.txt, stderr, a steady number masked at stdout:2"
    assert note in checkout.check().stdout
