"""Writes an outline as C or C++. The code around the parts does no inexact arithmetic."""

from collections.abc import Sequence

from .outline import Function, Listing, Outline, Result, SourceLine, expand, plain

SPECIAL = {"nan": '__builtin_nan("")', "inf": "__builtin_inf()"}
# These stand in for <cmath>, which takes longer to compile than a whole program.
CPP_MATHS = (
    'extern "C" double sqrt(double), log(double), exp(double), acos(double);',
    'extern "C" double sinh(double), cosh(double), tanh(double), log10(double);',
)
TIMESTAMP = (
    "static const char* clock_text(void) {",
    "    static char text[16];",
    "    time_t now = time(0);",
    '    strftime(text, sizeof text, "%H:%M:%S", gmtime(&now));',
    "    return text;",
    "}",
)
NANOSECONDS = (
    "static long ticks(void) {",
    "    struct timespec now;",
    "    clock_gettime(CLOCK_MONOTONIC, &now);",
    "    return now.tv_sec * 1000000000L + now.tv_nsec;",
    "}",
)


def real_type(function: Function) -> str:
    return "float" if function.part.single else "double"


def includes(functions: Sequence[Function], is_cpp: bool, *more: str) -> list[SourceLine]:
    headers = sorted({*more, *(header for each in functions for header in each.part.headers)})
    if not is_cpp:
        return plain(*(f"#include <{header}>" for header in headers), "")
    lines = [f"#include <c{header[:-2]}>" for header in headers if header != "math.h"]
    return plain(*lines, *(CPP_MATHS if "math.h" in headers else ()), "")


def signature(function: Function) -> str:
    real = real_type(function)
    parameters = (
        f"{f'const {real}*' if isinstance(value, list) else real} {function.variables[name]}"
        for name, value in function.part.inputs.items()
    )
    return f"double {function.name}({', '.join(parameters)})"


def definition(function: Function, is_local: bool) -> list[SourceLine]:
    real, part = real_type(function), function.part
    prefix = ("static " if part.may_inline else "__attribute__((noinline)) ") if is_local else ""
    return [
        *expand(function, part.helpers, real),
        *plain(f"{prefix}{signature(function)} {{", uses=[function]),
        *expand(function, part.body, real, "    "),
        *plain("}", "", uses=[function]),
    ]


def inputs(function: Function) -> list[SourceLine]:
    """Declares the inputs so that the compiler cannot know their values."""
    real, suffix = real_type(function), "f" if function.part.single else ""
    lines = []
    for name, value in function.part.inputs.items():
        variable = f"{function.name}_{name}"
        if isinstance(value, list):
            lines.append(f"{real} {variable}[] = {{{', '.join(x + suffix for x in value)}}};")
        else:
            lines.append(f"volatile {real} {variable} = {SPECIAL.get(value, value + suffix)};")
    return plain(*lines)


def report(result: Result) -> list[SourceLine]:
    changed = " || ".join(
        f"{each.name}_value != {each.part.strict_value!r}" for each in result.functions
    )
    form, value = "%.17g", f"{result.functions[0].name}_value"
    if result.checksums:
        form, value = "%s", f'{changed} ? "{result.checksums[1]}" : "{result.checksums[0]}"'
    elif len(result.functions) > 1:
        form, value = "%d", changed
    stamp, clock = ("[%s] ", "clock_text(), ") if result.has_timestamp else ("", "")
    arguments = f'"{stamp}{result.label} {form}\\n", {clock}{value}'
    if result.stream == "stdout":
        lines = [f"printf({arguments});"]
    elif result.stream == "stderr":
        lines = [f"fprintf(stderr, {arguments});"]
    else:
        opening = f'FILE* out = fopen("{result.stream}", "w");'
        lines = ["{", f"    {opening}", f"    fprintf(out, {arguments});", "    fclose(out);", "}"]
    return plain(*(f"    {line}" for line in lines), uses=result.functions)


def main_function(outline: Outline) -> list[SourceLine]:
    lines = plain("int main(void) {")
    if outline.timing_label:
        lines += plain("    long began = ticks();")
    for each in outline.functions:
        arguments = ", ".join(f"{each.name}_{name}" for name in each.part.inputs)
        call = f"    volatile double {each.name}_value = {each.name}({arguments});"
        lines += plain(call, uses=[each])
    lines += plain('    puts("finished");')
    for result in outline.results:
        lines += report(result)
    if outline.timing_label:
        lines += plain(
            "    long spent = ticks() - began;",
            f'    printf("{outline.timing_label} %ld.%09ld\\n", spent / 1000000000, '
            "spent % 1000000000);",
        )
    return lines + plain("    return 0;", "}")


def c_listing(outline: Outline, is_cpp: bool) -> Listing:
    suffix, functions = ".cpp" if is_cpp else ".c", outline.functions
    clocks = plain(
        *(TIMESTAMP if any(result.has_timestamp for result in outline.results) else ()),
        *(NANOSECONDS if outline.timing_label else ()),
    )
    apart = functions[:2] if outline.layout == "many-files" else ()
    local = functions[len(apart) :]
    listing: Listing = {}
    main = includes(local, is_cpp, "stdio.h", *(["time.h"] if clocks else []))
    for each in apart:
        listing[each.name + suffix] = includes([each], is_cpp) + definition(each, is_local=False)
        main += plain(signature(each) + ";")
    definitions = [line for each in local for line in definition(each, is_local=True)]
    if outline.layout == "shared":
        listing["model.h"], definitions = definitions, plain('#include "model.h"')
    main += definitions + clocks + [line for each in functions for line in inputs(each)]
    return {**listing, "main" + suffix: main + plain("") + main_function(outline)}
