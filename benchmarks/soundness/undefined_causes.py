"""Real undefined behaviour. Stale memory is filled first, so that each build is repeatable."""

from dataclasses import replace

from .part import OPTIMISED, Contrast, Part, Setting
from .program import UNDEFINED

FORTRAN_FILL = """subroutine ${f}_fill($x)
    real(8) :: $x
    real(8), volatile :: $w(64)
    $w = $x
end subroutine
"""


def faulty_part(setting: Setting, body: str, contrast: Contrast = OPTIMISED) -> Part:
    inputs: dict[str, str | list[str]] = {"x": setting.whole(50, 90), "y": setting.whole()}
    return Part(body, inputs, (UNDEFINED,), contrast, may_inline=False)


def type_punning(setting: Setting) -> Part:
    real, integer = setting.random.choice([("float", "int"), ("double", "long")])
    helpers = f"""__attribute__((noinline))
{real} ${{f}}_set({real}* $t, {integer}* $u, {real} $x) {{
@    *$t = $x;
@    *$u = 0;
@    return *$t;
}}"""
    body = f"{real} $w = $y;\n@return ${{f}}_set(&$w, ({integer}*)&$w, $x);"
    by_flag = Contrast(strict="-fno-strict-aliasing", levels=("-O2", "-O2"))
    part = faulty_part(setting, body, setting.random.choice([OPTIMISED, by_flag]))
    return replace(part, helpers=helpers)


def signed_overflow(setting: Setting) -> Part:
    large = setting.random.randint(100_000_000, 900_000_000)
    body = setting.random.choice(
        [
            f"int n = (int)$x;\n@int $t = n * {large};\n@return $t / {large};",
            f"int n = (int)$x;\n@int $t = n + {2**31 - setting.random.randint(1, 40)};\n"
            "@return $t > n;",
        ]
    )
    return faulty_part(
        setting, body, setting.random.choice([OPTIMISED, Contrast(strict="-fwrapv")])
    )


def uninitialised_local(setting: Setting) -> Part:
    if setting.is_fortran:
        procedure = """function ${f}_sum($y) result(res)
@    real(8) :: $y, res, $t
    integer :: i
    do i = 1, int($y)
@        $t = $t + i
    end do
@    res = $t
end function"""
        body = "real(8), external :: ${f}_sum\ncall ${f}_fill($x)\nres = ${f}_sum($y)"
        return replace(faulty_part(setting, body), other_file=FORTRAN_FILL + procedure)
    helpers = """__attribute__((noinline)) void ${f}_fill(double $x) {
    volatile double $w[32];
    for (int i = 0; i < 32; ++i) $w[i] = $x;
}
__attribute__((noinline)) double ${f}_sum(int n) {
    volatile double $u[4] = {0};
@    double $t;
    for (int i = 0; i < n; ++i)
@        $t += i;
@    return $t + $u[0];
}"""
    return replace(
        faulty_part(setting, "${f}_fill($x);\nreturn ${f}_sum((int)$y);"), helpers=helpers
    )


def uninitialised_heap(setting: Setting) -> Part:
    size = setting.random.randint(5, 12)
    index = setting.random.randint(2, size - 1)
    body = f"""double* $u = (double*)malloc({size} * sizeof(double));
$u[{index}] = $x;
free($u);
@double* $t = (double*)malloc({size} * sizeof(double));
@$t[{index}] += $y;
@double $w = $t[{index}];
free($t);
@return $w;"""
    return replace(faulty_part(setting, body), headers=("stdlib.h",))


def out_of_bounds(setting: Setting) -> Part:
    size = setting.random.choice([4, 8])
    values = ", ".join(setting.whole() + setting.text("", "d0") for _ in range(size))
    if setting.is_fortran:
        body = f"""real(8), save :: $w({size}) = 77, $t({size}) = [{values}], $u({size}) = 99
$w(1) = $x
$u(1) = $x
@res = $t(int($y) + 1)"""
        part = faulty_part(setting, body)
    else:
        helpers = f"static double ${{f}}_table[{size}] = {{{values}}}, ${{f}}_next[{size}] = {{1}};"
        body = "${f}_table[0] = $y;\n${f}_next[0] = $x;\n@return ${f}_table[(int)$y];"
        part = replace(faulty_part(setting, body), helpers=helpers)
    return replace(part, inputs={**part.inputs, "y": f"{size}.0"})


def missing_save(setting: Setting) -> Part:
    procedure = """function ${f}_scaled($y) result(res)
@    real(8) :: $y, res, $t
    logical :: first = .true.
    if (first) then
@        $t = $y * 2
        first = .false.
    end if
@    res = $t + $y
end function"""
    body = "real(8), external :: ${f}_scaled\nres = ${f}_scaled($y)\ncall ${f}_fill($x)\n"
    part = faulty_part(setting, body + "res = ${f}_scaled($x)", Contrast(strict="-fno-automatic"))
    return replace(part, other_file=FORTRAN_FILL + procedure)


def aliased_arguments(setting: Setting) -> Part:
    procedure = f"""@subroutine ${{f}}_step($t, $u)
@    real(8) :: $t, $u
@    $t = $u + {setting.random.randint(1, 9)}
@    $t = $t {setting.random.choice("+*")} $u
end subroutine"""
    body = "real(8) :: $w\n$w = $x\n@call ${f}_step($w, $w)\nres = $w"
    return replace(faulty_part(setting, body), other_file=procedure)
