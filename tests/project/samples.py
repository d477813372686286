"""A program in three parts. Dividing by 49 in `share.c` shows -freciprocal-math."""

SHARE = '#include "scale.h"\ndouble share(double x) {\n  return x / SCALE;\n}\n'
SOURCES = {
    "lib/share.c": SHARE,
    "lib/twice.c": "double twice(double x) { return 2 * x; }\n",
    "main.c": """#include <stdio.h>
#include <stdlib.h>
double share(double), twice(double);
int main(int argc, char **argv) {
  printf("%a\\n", twice(share(argc > 1 ? atof(argv[1]) : 49)));
}
""",
}
BLAME = {"reciprocal": ["lib/share.c:3"]}


def cmake_lists(*more, kind="STATIC", languages="C"):
    """Its header is written by a program that the build compiles and runs."""
    return "\n".join(
        [
            f"cmake_minimum_required(VERSION 3.20)\nproject(sample {languages})",
            "set(DIVISOR 49 CACHE STRING divisor)",
            "add_executable(maker maker.c)",
            "add_custom_command(OUTPUT scale.h COMMAND maker ${DIVISOR} > scale.h)",
            f"add_library(parts {kind} lib/share.c lib/twice.c scale.h)",
            "set_target_properties(parts PROPERTIES VERSION 1.2 SOVERSION 1)",
            "target_include_directories(parts PRIVATE ${CMAKE_BINARY_DIR})",
            "add_executable(app main.c)\ntarget_link_libraries(app parts)",
            *more,
            "",
        ]
    )


MAKER = {
    "maker.c": '#include <stdio.h>\nint main(int n, char **v) { printf("#define SCALE %s.0\\n", v[1]); }\n'  # noqa: E501
}
