import os
from pathlib import Path

import pytest
from explain.answers import program

SIDES = ["--a", "gcc -O0", "--b", "gcc -O2"]


@pytest.fixture
def refusal(fpmatrix, tmp_path):
    return lambda *arguments: fpmatrix("explain", *arguments, status=2, cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.c", *SIDES], "absent.c: no such file"),
        (["main.c", "input.dat", *SIDES], "arguments go after --"),
        (["main.c"], "name the builds"),
        (["main.c", "--a", "no-such-cc -O2"], "'no-such-cc' was not found"),
        (["main.c", "--a", "gcc -O2 -o out"], "leave -o out"),
        (["main.c", "--a", "gcc 'open"], "not closed"),
        (["main.c", *SIDES, "--ignore", "("], "no regular expression"),
        (["main.c", *SIDES, "--stdin", "absent"], "absent: no such file"),
        (["main.c", *SIDES, "--output-file", "r.txt"], "neither build wrote"),
        (["main.c", *SIDES, "--", "fail"], "usage: no arguments"),
    ],
)
def test_a_bad_command_says_why(write, refusal, arguments, message):
    usage = 'if (argc > 1) return fputs("usage: no arguments", stderr), 1;'
    write(main_c=program(usage), input_dat="1")
    assert message in refusal(*arguments)


def test_a_failed_build_shows_the_command_and_the_compilers_message(write, refusal):
    write(main_c=program("undeclared = 1;"), unlinked_c=program("absent();", top="void absent();"))
    message = refusal("main.c", *SIDES)
    assert "gcc -O0" in message
    assert "-c main.c" in message
    assert "main.c:6:1: error" in message
    assert "undefined reference to `absent'" in refusal("unlinked.c", *SIDES)


def test_endless_output_meets_the_limit(write, refusal):
    write(main_c=program('for (;;) printf("%2000d\\n", 1);'))
    assert "32 MiB" in refusal("main.c", *SIDES)


def test_an_endless_loop_meets_the_limit_and_its_children_are_ended(write, refusal, tmp_path):
    # A run's writes to a file would go to a copy, so the processes report through a pipe.
    os.mkfifo(tmp_path / "pids")
    pipe = os.open(tmp_path / "pids", os.O_RDWR | os.O_NONBLOCK)
    record = f'FILE *f = fopen("{tmp_path}/pids", "a"); fprintf(f, "%d ", getpid()); fclose(f);'
    write(main_c="#include <unistd.h>\n" + program("fork();", record, "for (;;) pause();"))
    assert "within 2 s" in refusal("main.c", *SIDES, "--timeout", "2")
    states = [Path(f"/proc/{pid}/stat") for pid in os.read(pipe, 999).decode().split()]
    assert len(states) == 4
    assert [state for state in states if state.exists() and ") Z" not in state.read_text()] == []
