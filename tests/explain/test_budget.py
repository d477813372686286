"""A search that is ended early gives what is proved, and can go on later."""

import json
import os
import signal
import subprocess

from explain.answers import blame, needs_fma, program

pytestmark = needs_fma
COMMAND = ["explain", "main.c", "--json", "--causes-only", "--a", "gcc -O2", "--b", "gcc -O2 -mfma"]
FUSED = ["volatile double t = 4.9 / x;", 'printf("%a\\n", t * 10 - 1);']
POSIX = "int access(const char *, int), usleep(unsigned);"


def test_a_budget_that_is_spent_at_once_still_says_how_the_builds_differ(write, explain):
    write(main_c=program(*FUSED))
    answer = explain("main.c", "--budget", "0.001", a="gcc -O2", b="gcc -O2 -mfma")
    assert (answer["verdict"], answer["complete"]) == ("unexplained", False)
    assert (answer["differences"]["count"], answer["causes"]) == (1, [])


def test_ctrl_c_prints_what_is_proved_and_the_same_command_goes_on(
    write, fpmatrix, fpmatrix_path, check_schema, tmp_path
):
    # The search for lines waits for as long as this file exists.
    hold = tmp_path / "hold"
    wait = f'while (getenv("FPMATRIX_SWITCHES") && !access("{hold}", 0)) usleep(10000);'
    write(main_c=program(*FUSED, wait, top=POSIX), hold="")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([fpmatrix_path, *COMMAND, "-o", "out"], cwd=tmp_path, **pipes) as search:
        next(line for line in search.stderr if "checking the switches" in line)
        search.send_signal(signal.SIGINT)
        answer = json.loads(search.stdout.read())
    assert search.returncode == 130
    check_schema(answer)
    assert (answer["verdict"], answer["complete"]) == ("explained", False)
    assert answer["fix"]["flags"] == ["-ffp-contract=off"]
    assert blame(answer) == {"fma-contraction": []}
    assert json.loads((tmp_path / "out/explain.json").read_text()) == answer

    hold.unlink()
    resumed = json.loads(fpmatrix(*COMMAND, "-o", "out", status=1, cwd=tmp_path).stdout)
    assert resumed["complete"]
    assert blame(resumed) == {"fma-contraction": ["main.c:7"]}
    assert any("read from the output folder" in note for note in resumed["notes"])


def test_saved_runs_are_not_used_once_the_input_has_changed(write, fpmatrix, tmp_path):
    body = [
        'double t, s; fscanf(fopen("in.txt", "r"), "%lf %lf", &t, &s);',
        'printf("%a\\n", t * 10 - 1);',
        'printf("%a\\n", s * 10 - 1);',
    ]
    for numbers, line in [("0.1 1", "main.c:7"), ("1 0.1", "main.c:8")]:
        write(main_c=program(*body), in_txt=numbers)
        answer = json.loads(fpmatrix(*COMMAND, "-o", "out", status=1, cwd=tmp_path).stdout)
        assert blame(answer) == {"fma-contraction": [line]}


def test_saved_runs_are_not_used_if_other_lines_now_give_the_same_output(write, fpmatrix, tmp_path):
    body = ["volatile double t = 4.9 / x, y;", 'if (getenv("LEFT")) y = t * 10 - 1;']
    write(main_c=program(*body, "else y = t * 20 - 2, y /= 2;", 'printf("%a\\n", y);'))
    for more, line in [({}, "main.c:8"), ({"LEFT": "1"}, "main.c:7")]:
        result = fpmatrix(*COMMAND, "-o", "out", status=1, cwd=tmp_path, env=os.environ | more)
        assert blame(json.loads(result.stdout)) == {"fma-contraction": [line]}


def test_a_users_file_in_the_output_folder_is_not_replaced(write, fpmatrix, tmp_path):
    write({"out/explain.json": "mine"}, main_c=program(*FUSED))
    assert "explain.json" in fpmatrix(*COMMAND, "-o", "out", status=2, cwd=tmp_path).stderr
    assert (tmp_path / "out/explain.json").read_text() == "mine"


def test_a_long_run_is_ended_once_it_has_settled_its_question(write, explain, tmp_path_factory):
    log = tmp_path_factory.mktemp("log") / "runs"

    def note(mark):
        return f'if (getenv("FPMATRIX_SWITCHES")) system("printf {mark} >> {log}");'

    body = [note("s"), *FUSED, 'printf("%a\\n", t * 30 - 3);', "usleep(300000);", note("e")]
    write(main_c=program(*body, top=POSIX))
    answer = explain("main.c", a="gcc -O2", b="gcc -O2 -mfma")
    assert sorted(blame(answer)["fma-contraction"]) == ["main.c:8", "main.c:9"]
    assert log.read_text().count("e") < log.read_text().count("s")
