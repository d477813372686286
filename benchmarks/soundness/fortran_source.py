"""Writes an outline as Fortran. The code around the parts does no inexact arithmetic."""

from .outline import Function, Listing, Outline, Result, SourceLine, expand, plain

SPECIAL = {"nan": "transfer(9221120237041090560_8, 1d0)"}


def real_type(function: Function) -> str:
    return "real(4)" if function.part.single else "real(8)"


def literal(number: str, single: bool = False) -> str:
    if number in SPECIAL:
        return SPECIAL[number]
    if single:
        return number
    return number.replace("e", "d") if "e" in number else number + "d0"


def definition(function: Function) -> list[SourceLine]:
    real, part = real_type(function), function.part
    names = [function.variables[name] for name in part.inputs]
    shapes = ["(*)" if isinstance(value, list) else "" for value in part.inputs.values()]
    declared = ", ".join(name + shape for name, shape in zip(names, shapes, strict=True))
    return [
        *expand(function, part.helpers, real),
        *plain(
            f"function {function.name}({', '.join(names)}) result(res)",
            "    implicit none",
            f"    {real} :: {declared}",
            "    real(8) :: res",
            uses=[function],
        ),
        *expand(function, part.body, real, "    "),
        *plain("end function", "", uses=[function]),
    ]


def inputs(function: Function) -> list[str]:
    """Declares the inputs so that the compiler cannot know their values."""
    single, lines = function.part.single, []
    for name, value in function.part.inputs.items():
        start = f"    {real_type(function)}, volatile :: {function.name}_{name}"
        if isinstance(value, list):
            items = [literal(number, single) for number in value]
            rows = [", ".join(items[first : first + 8]) for first in range(0, len(items), 8)]
            lines.append(f"{start}({len(items)}) = [ &")
            lines += [f"        {row}, &" for row in rows[:-1]] + [f"        {rows[-1]}]"]
        else:
            lines.append(f"{start} = {literal(value, single)}")
    return lines


def report(result: Result) -> list[SourceLine]:
    tests = [
        f"{each.name}_value /= {literal(repr(each.part.strict_value))}" for each in result.functions
    ]
    form, value, lines = "es26.17e3", f"{result.functions[0].name}_value", []
    if result.checksums or len(tests) > 1:
        lines += ["changed = .false.", *(f"if ({test}) changed = .true." for test in tests)]
        form, value = "i0", "merge(1, 0, changed)"
    if result.checksums:
        form, value = "a", f"merge('{result.checksums[1]}', '{result.checksums[0]}', changed)"
    stamp, clock = "", ""
    if result.has_timestamp:
        lines.append("call date_and_time(values=now)")
        stamp, clock = '"[", i2.2, ":", i2.2, ":", i2.2, "] ", ', "now(5:7), "
    unit = {"stdout": "*", "stderr": "0"}.get(result.stream, "20")
    lines += [
        f"write ({unit}, '({stamp}a, 1x, {form})') &",
        f"    {clock}'{result.label}', {value}",
    ]
    if unit == "20":
        lines = [f"open (20, file='{result.stream}')", *lines, "close (20)"]
    return plain(*(f"    {line}" for line in lines), uses=result.functions)


def main_program(outline: Outline) -> list[SourceLine]:
    has_module = outline.layout == "shared"
    lines = plain("program main", *(["    use model"] if has_module else []), "    implicit none")
    for each in outline.functions:
        if not has_module:
            lines += plain(f"    real(8), external :: {each.name}")
        lines += plain(*inputs(each), f"    real(8), volatile :: {each.name}_value")
    lines += plain(
        "    integer :: now(8)", "    integer(8) :: began, ended", "    logical :: changed"
    )
    if outline.timing_label:
        lines += plain("    call system_clock(began)")
    for each in outline.functions:
        arguments = ", ".join(f"{each.name}_{name}" for name in each.part.inputs)
        lines += plain(
            f"    {each.name}_value = {each.name}( &", f"        {arguments})", uses=[each]
        )
    lines += plain("    print '(a)', 'finished'")
    for result in outline.results:
        lines += report(result)
    if outline.timing_label:
        lines += plain(
            "    call system_clock(ended)",
            f"""    print '(a, 1x, i0, ".", i9.9)', '{outline.timing_label}', &""",
            "        (ended - began) / 1000000000, mod(ended - began, 1000000000_8)",
        )
    return lines + plain("end program")


def fortran_listing(outline: Outline) -> Listing:
    functions = outline.functions
    apart = functions[:2] if outline.layout == "many-files" else ()
    units = {each.name: definition(each) for each in apart}
    local = [line for each in functions[len(apart) :] for line in definition(each)]
    if outline.layout == "shared":
        local = plain("module model", "contains") + local + plain("end module", "")
        if len(functions) > 1:
            units["model"], local = local, []
    for each in functions:
        if each.part.other_file:
            units[each.name + "_support"] = expand(each, each.part.other_file, real_type(each))
    units["main"] = local + main_program(outline)
    return {
        name + (".F90" if any(line.text.startswith("#") for line in lines) else ".f90"): lines
        for name, lines in units.items()
    }
