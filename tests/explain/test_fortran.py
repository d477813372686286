"""Fortran lines are confirmed like any others."""

from explain.answers import blame, needs_fma

MODULE = """module physics
contains
  subroutine unused(a, b)
    real(8) :: a(:), b(:)
    b = a * 10 - 1
  end subroutine
  subroutine advance(a, b)
    real(8) :: a(:), b(:)
    b = a * &
        10 - 1
  end subroutine
end module
"""
MAIN = """program main
  use physics
  real(8) :: a(9), b(9)
  a = 0.1d0 + command_argument_count()
  call advance(a, b)
  print *, b(1), b(9)
end program
"""
FIXED_FORM = """      PROGRAM TILES
C     A COMMENT THAT DIVIDES: Y = X / 49
      DOUBLE PRECISION X, Y, Z
      X = 49 + IARGC()
      Z = X / 4
   10 IF (X .GT. 0) Y = X
     &    / 49.0D0
      PRINT *, Y, Z
      END
"""
SUM = """program main
  real(8) :: a(1000), total
  a = [(1d0 / (i + command_argument_count()), i = 1, 1000)]
  total = 0
  do i = 1, 1000
    total = total + a(i)
  end do
  print *, total
end program
"""


@needs_fma
def test_a_continued_array_statement_in_a_module_and_not_its_twin_that_never_runs(write, explain):
    write(physics_f90=MODULE, main_f90=MAIN)
    answer = explain("physics.f90", "main.f90", a="gfortran -O2", b="gfortran -O3 -mfma")
    assert blame(answer)["fma-contraction"] in (["physics.f90:9"], ["physics.f90:10"])
    assert answer["causes"][0]["lines"][0]["function"] == "advance"


def test_a_division_in_fixed_form(write, explain):
    write(tiles_f=FIXED_FORM)
    answer = explain("tiles.f", a="gfortran -O2", b="gfortran -O2 -freciprocal-math")
    assert blame(answer)["reciprocal"] in (["tiles.f:6"], ["tiles.f:7"])


def test_a_vectorised_sum_is_reassociation_though_a_flag_for_signed_zeros_allows_it(write, explain):
    write(sum_f90=SUM)
    answer = explain("sum.f90", a="gfortran -O2", b="gfortran -Ofast")
    assert blame(answer) == {"reassociation": ["sum.f90:6"]}
