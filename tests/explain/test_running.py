"""How a program is run, and what counts as a difference."""

import subprocess

from explain.answers import blame, program

SHOW = 'printf("%a\\n", x / 49);'


def test_arguments_input_data_headers_and_libraries_reach_the_program(write, explain, tmp_path):
    body = [
        'double a, b, c; FILE *f = fopen(argv[1], "r"), *g = fopen("../far/b.txt", "r");',
        'if (fscanf(f, "%lf", &a) + fscanf(g, "%lf", &b) + scanf("%lf", &c) != 3) return 9;',
        'printf("%s %a\\n", argv[2], scaled(twice(a) + b + c));',
    ]
    write(
        {
            "my dir/mäin $1.c": "#include <s.h>\n" + program(*body, top="double twice(double);"),
            "my dir/inc/s.h": "static double scaled(double v) { return v / BINS; }\n",
            "my dir/a b.txt": "20",
            "far/b.txt": "5",
            "twice.c": "double twice(double v) { return 2 * v; }",
        }
    )
    subprocess.run(["gcc", "-shared", "twice.c", "-o", "far/libtw.so"], cwd=tmp_path, check=True)
    options = ["-Iinc", "-D", "BINS=49", "-L../far", "-ltw", "--stdin", "-"]
    answer = explain(
        "mäin $1.c", *options, "--", "a b.txt", "$HOME'", cwd=tmp_path / "my dir", input="4"
    )
    assert blame(answer) == {"reciprocal": ["inc/s.h:1"]}


def test_output_files_are_compared_and_the_users_copies_are_untouched(write, explain, tmp_path):
    body = [
        'fprintf(fopen("out/r.txt", "w"), "%.17g\\n", x / 49);',
        'fputs("1", fopen(argv[1], "a")); remove("keep.txt");',
    ]
    write({"out/r.txt": "old", "keep.txt": "mine", "log": "mine"}, main_c=program(*body))
    answer = explain("main.c", "--output-file", "out/r.txt", "--", tmp_path / "log")
    assert answer["verdict"] == "explained"
    assert answer["differences"]["first"] == [
        {"stream": "out/r.txt", "line": 1, "number": 1, "a": "1", "b": "0.99999999999999989"}
    ]


def test_a_crash_is_a_difference(write, explain):
    write(main_c=program("if (x / 49 < 1) abort();"))
    answer = explain("main.c")
    assert blame(answer) == {"reciprocal": ["main.c:6"]}
    assert "signal 6" in answer["differences"]["first"][0]["b"]


def test_endless_output_on_one_side_is_a_difference(write, explain):
    write(main_c=program('while (x / 49 < 1) puts("still below one, so once more");'))
    answer = explain("main.c")
    assert blame(answer) == {"reciprocal": ["main.c:6"]}
    assert answer["differences"]["first"][0]["b"] == "stopped at the output limit"


def test_only_the_timing_on_a_line_is_masked(write, explain):
    clock = "struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t);"
    write(main_c=program(clock, 'printf("took %ld ns, result %a\\n", t.tv_nsec, x / 49);'))
    answer = explain("main.c")
    assert blame(answer) == {"reciprocal": ["main.c:7"]}
    assert [output["number"] for output in answer["masked"]["first"]] == [1]
    assert explain("main.c", b="gcc -O3")["verdict"] == "identical"


def test_an_unlabelled_duration_is_a_timing_and_a_seed_from_the_same_clock_is_not(write, explain):
    body = [
        "struct timespec a, b; clock_gettime(CLOCK_MONOTONIC, &a); usleep(1000);",
        "clock_gettime(CLOCK_MONOTONIC, &b); srand(b.tv_sec + b.tv_nsec);",
        "double d = b.tv_sec - a.tv_sec + 1e-9 * (b.tv_nsec - a.tv_nsec);",
        'printf("solver %.9f %.9f\\n", d, 100 / d);',
        'if (argc > 1) printf("sample %d\\n", rand());',
    ]
    write(main_c=program(*body, top="int usleep(unsigned);"))
    answer = explain("main.c")
    assert (answer["verdict"], answer["masked"]["count"]) == ("identical", 2)
    answer = explain("main.c", "--", "seeded")
    assert (answer["verdict"], answer["unstable"]["count"]) == ("nondeterministic", 1)


def test_a_time_limit_that_only_the_scripted_clock_reaches_masks_no_result(write, explain):
    body = [
        "int count = 0, wanted = x / 49 < 1 ? 168 : 155; double start = now();",
        "while (count < wanted && now() - start < 10) count++;",
        'printf("count %d\\nsolver %.9f\\n", count, now() - start);',
    ]
    now = "struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t); return t.tv_sec + 1e-9*t.tv_nsec;"
    write(main_c=program(*body, top=f"double now(void) {{ {now} }}"))
    answer = explain("main.c")
    assert blame(answer) == {"reciprocal": ["main.c:6"]}
    assert [(x["a"], x["b"]) for x in answer["differences"]["first"]] == [("155", "168")]


def test_a_result_seeded_by_the_time_is_not_blamed_on_a_flag(write, explain):
    write(main_c=program("srand(time(0));", 'printf("mean %a\\n", rand() / 49.0);'))
    answer = explain("main.c")
    assert (answer["verdict"], answer["causes"]) == ("nondeterministic", [])


def test_ignore_and_tolerance(write, explain):
    write(main_c=program('puts("ok 1");', SHOW))
    assert explain("main.c", "--ignore", "^0x")["verdict"] == "identical"
    assert explain("main.c", "--tolerance", "1e-15")["verdict"] == "identical"
    assert explain("main.c", "--tolerance", "1e-17")["verdict"] == "explained"


def test_too_few_digits_are_pointed_out(write, explain):
    write(few_c=program('printf("%f\\n", x / 49);'), all_c=program('printf("%.17g\\n", x / 2);'))
    answer = explain("few.c")
    assert answer["verdict"] == "identical"
    assert "too few" in answer["notes"][0]
    assert explain("all.c")["notes"] == []
