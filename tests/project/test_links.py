"""No symbolic link lets a build or a run write outside its scratch copy."""

import pytest
from explain.answers import blame, program

MAKEFILE = """all:
\t$(CC) -O2 main.c -o build/app
clean:
\trm -f build/*
"""
BODY = [
    'double d; fscanf(fopen("data/in.txt", "r"), "%lf", &d);',
    'printf("%a\\n", d / 49);',
    'fputs("new", fopen("data/in.txt", "w")); fputs("new", fopen("last.log", "w"));',
    'fputs("new", fopen("dangling", "w"));',
]


@pytest.mark.parametrize("relative", [False, True])
@pytest.mark.parametrize(
    "arguments", [["--build", "make clean all", "--run", "build/app"], ["main.c"]]
)
def test_what_links_lead_to_is_read_and_never_written(
    write, explain, tmp_path, arguments, relative
):
    outside = {"disk/build/result": "mine", "disk/data/in.txt": "49", "disk/last.log": "mine"}
    write({"app/Makefile": MAKEFILE, "app/main.c": program(*BODY), **outside})
    for name in ("build", "data", "last.log", "dangling"):
        (tmp_path / "app" / name).symlink_to(f"{'..' if relative else tmp_path}/disk/{name}")
    # The fixture checks that every file is as it was.
    assert blame(explain(*arguments, cwd=tmp_path / "app")) == {"reciprocal": ["main.c:7"]}
