"""`identical` says that all that the program produced was seen, and that it had its inputs."""

import resource

import pytest
from explain.answers import blame, program

SIDES = ["--a", "gcc -O2", "--b", "gcc -O2 -freciprocal-math"]
UNISTD = "int fork(void), usleep(unsigned), pause(void);"


def streams(answer):
    return [output["stream"] for output in answer["differences"]["first"]]


def test_stderr_unnamed_files_and_a_late_child_are_compared(write, explain, tmp_path):
    body = [
        "double q = x / 49;",
        'fprintf(stderr, "residual %a\\n", q);',
        'fprintf(fopen("out.txt", "w"), "%a\\n", q);',
        f'fprintf(fopen("{tmp_path}/keep.txt", "a"), "%a\\n", q); remove("{tmp_path}/main.c");',
        f'fprintf(fopen("{tmp_path.parent}/{tmp_path.name}.far", "w"), "%a\\n", q); fflush(0);',
        'if (fork() == 0) { usleep(30000); printf("late %a\\n", q); }',
    ]
    write(main_c=program(*body, top=UNISTD), keep_txt="mine\n")
    answer = explain("main.c")
    assert blame(answer) == {"reciprocal": ["main.c:6"]}
    assert streams(answer) == ["stdout", "stderr", f"{tmp_path}.far", "keep.txt", "out.txt"]
    assert not tmp_path.with_suffix(".far").exists()


def test_a_file_that_one_side_alone_writes_is_a_difference(write, explain):
    write(main_c=program('puts("1"); if (x / 49 < 1) fclose(fopen("failed", "w"));'))
    assert set(streams(explain("main.c"))) == {"files written"}


@pytest.mark.parametrize("linking", ["", " -static"])
def test_inputs_are_found_by_what_a_run_opens(write, explain, tmp_path, linking):
    body = [
        "double sum = 0; char name[40]; FILE *f;",
        'for (int i = 0; sprintf(name, "%c/%d", 122, i), f = fopen(name, "r"); i++, fclose(f))',
        "  sum += fgetc(f) - 48;",
        'printf("%.17g\\n", sum / 49);',
    ]
    clutter = {f"a{number}": "" for number in range(520)}
    write(clutter | {f"z/{number}": "7" for number in range(7)}, main_c=program(*body))
    answer = explain("main.c", a="gcc -O2" + linking, b="gcc -O2 -freciprocal-math" + linking)
    assert answer["differences"]["first"][0]["a"] == "1"


def test_failing_alike_is_trouble(write, fpmatrix, tmp_path):
    write(main_c=program('puts("read 0 of 12 rows"); return 3;'))
    result = fpmatrix("explain", "main.c", *SIDES, cwd=tmp_path, status=2)
    assert "fail alike (exit status 3)" in result.stderr and "0 of 12" in result.stderr
    variants = ["--variant", "gcc", "--variant", "gcc,opt=O2", "-o", tmp_path / "out"]
    result = fpmatrix("study", "main.c", *variants, cwd=tmp_path, status=2)
    assert "fail alike (exit status 3)" in result.stderr and "0 of 12" in result.stderr


def test_a_process_that_never_ends_is_no_agreement(write, fpmatrix, tmp_path):
    write(main_c=program('puts("1"); if (fork() == 0) pause();', top=UNISTD))
    result = fpmatrix("explain", "main.c", *SIDES, "--timeout", "0.3", cwd=tmp_path, status=2)
    assert "still running" in result.stderr


def test_steady_results_are_compared_whatever_stands_beside_them(write, explain):
    body = [
        "int whole = x / 49; char now[40]; time_t t = time(0); clock_t start = clock();",
        'strftime(now, 40, "%a %b %d %H:%M:%S %Y", localtime(&t));',
        'printf("%s: %d steps\\nwall time steps: %d\\n", now, 40 + whole, whole);',
        'printf("%s %s\\nsum %s\\n", now, whole ? "good" : "bad", whole ? "00e1" : "00e7");',
        'printf("setup %.2f\\nbuilt " __TIME__ "\\n", (clock() - start) * 1e-6);',
    ]
    write(main_c=program(*body))
    answer = explain("main.c", a="clang -O2", b="clang -O2 -freciprocal-math")
    assert blame(answer) == {"reciprocal": ["main.c:6"]}
    assert [output["line"] for output in answer["differences"]["first"]] == [1, 2, 3, 4]
    assert answer["unstable"]["count"] == 0


@pytest.mark.parametrize("seed", ["clock()", "t.tv_nsec"])
def test_a_result_seeded_by_any_clock_is_not_a_timing(write, explain, seed):
    clock = "struct timespec t; clock_gettime(CLOCK_REALTIME, &t);"
    write(main_c=program(clock, f'srand({seed}); printf("sample %d\\n", rand());'))
    assert explain("main.c")["verdict"] == "nondeterministic"


def test_one_line_may_hold_very_many_numbers(write, explain):
    write(main_c=program('for (int i = 0; i < 20000; i++) printf("%.17g ", x * i / 49);'))
    answer = explain("main.c")
    assert answer["differences"]["count"] > 1000
    assert blame(answer) == {"reciprocal": ["main.c:6"]}


def test_running_out_of_memory_is_named(write, fpmatrix, tmp_path):
    if "asan" in fpmatrix("--version", env={"ASAN_OPTIONS": "help=1"}).stderr.lower():
        pytest.skip("AddressSanitizer needs more address space")
    with (tmp_path / "main.c").open("wb") as sparse:
        sparse.truncate(1 << 31)
    limit = lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))  # noqa: E731
    result = fpmatrix("explain", "main.c", *SIDES, cwd=tmp_path, status=2, preexec_fn=limit)
    assert "out of memory" in result.stderr
