// Compiles and runs pinned programs with gfortran.
#include "driver/intervene/source/fortran/fortran_pins.hpp"

#include <gmock/gmock.h>

#include "support/error.hpp"
#include "support/process.hpp"
#include "tests/unit/x86_only.hpp"

namespace fpmatrix::fortran {
namespace {

const std::string loose_flags = host_is_x86 ? "-Ofast -march=haswell" : "-Ofast";

class PinnedPrograms : public testing::Test {
 protected:
  void SetUp() override {
    if (!find_program("gfortran")) GTEST_SKIP() << "gfortran is not installed.";
    if (host_is_x86 && !HAS_X86_FEATURE("avx2")) GTEST_SKIP() << "This processor has no AVX2.";
    if (fs::exists(folder() / "pins.o")) return;
    write_file(folder() / "pins.f90", pins_module(true));
    write_file(folder() / "on.c", R"(char* getenv(const char*);
      int fpm_is_on(int id) { return getenv("SWITCHES_ON") != 0; })");
    shell("gfortran -c pins.f90 on.c");
  }

  /// The tests share it, so that the module is compiled once.
  static const fs::path& folder() {
    static const ScratchFolder scratch;
    return scratch.path();
  }

  static std::string shell(const std::string& command) {
    const Finished finished =
        run_process({.words = {"sh", "-c", command}, .folder = folder(), .timeout_seconds = 120});
    if (!finished.ok()) throw Error("{}: {}\n{}", command, finished.describe(), finished.err);
    return finished.out;
  }

  static std::string output_of(const std::string& name, const std::string& text,
                               const std::string& flags) {
    write_file(folder() / name, text);
    return shell(fmt::format("gfortran -w {} {} pins.o on.o -o main && ./main", flags, name));
  }

  static std::string all_pinned(const std::string& name, const std::string& text, PinStyle style) {
    const PinnableSource source(text, source_form(name, {}));
    std::map<int, PinStyle> styles;
    for (const int line : source.pinnable_lines(style)) styles[line] = style;
    return source.pinned(styles,
                         "/a/folder/whose/name/is/longer/than/a/line/of/fixed/form/fpm_/" + name);
  }

  /// With its switches on, the program must print what it did before under the strict flags.
  static void expect_strict_results(const std::string& name, const std::string& text) {
    const std::string strict = output_of(name, text, "-O0");
    EXPECT_NE(output_of(name, text, loose_flags), strict);
    EXPECT_EQ(output_of(name, all_pinned(name, text, {}), loose_flags), strict);
    const std::string switched = all_pinned(name, text, {true, 0});
    EXPECT_EQ(output_of(name, switched, loose_flags), strict);
    EXPECT_NE(shell("SWITCHES_ON=1 ./main"), strict);
    output_of(name, switched, "-O0");
    EXPECT_EQ(shell("SWITCHES_ON=1 ./main"), strict);
  }
};

TEST_F(PinnedPrograms, FreeForm) {
  expect_strict_results("free.f90", "\xEF\xBB\xBF" + replace_all(R"(module numbers
  implicit none
  real(8), parameter :: third = 1d0 / 3
  integer, parameter :: two = 2
  integer :: draws = 0
  type point
    real(8) :: sum(2)
  contains
    procedure :: norm
  end type
  interface twice
    module procedure doubled
  end interface
contains
  pure real(8) function norm(p); class(point), intent(in) :: p
    norm = sqrt(p%sum(1)**two + p%sum(2)**2)
  end function
  Elemental Function doubled(x) Result(y)
    real(8), intent(in) :: x
    real(8) y
    Y = X / 0.3D0 + X
  End Function
  real(8) function draw()
    draws = draws + 1
    draw = 1 + sin(draws * 0.7d0)
  end function
end module
use numbers
real(8), target :: a(6), b(6), x, y
real(8), pointer :: interface_value
complex(8) z
integer(8) n
interface_value => x
interface_loop: do n = 1, 12
  do i = 1, 6
	a(i) = draw() * 0.1d0; b(i) = draw() / 7 ! It's a comment; a = 1 &
  end do
  x = a(1) * b(1) + &
    ! A comment stands within the statement.
    & a(2) / 3 - b(2)
  if (x * 3 > 0.1d0) y = (x + 1d8) - 1d8
  if (draw() * 2 < 1) then; y = x * x + x
  else if (x / 3 >= -9) then
10  y = x**third + x**5 + (x + 1)**(-3) + a(1)**1.5d0
  end if
  where (a * 3 > b) a = a * b + 0.1d0
  where (a > 0.1d0)
    b = b / 3 + a
  elsewhere (a * b < 0.01d0)
    b = twice(a) * 0.7d0 - b
  end where
  forall (i = 1:3) a(i) = a(i) * b(i + 1) + 1
  b(1:2) = [a(1) * a(2) + a(3), a(4) / 3]
  z = cmplx(x, a(1), 8)**2 / (b(1) + (0, 1d0))
  print '(a, 30z17)', 'it''s ! not "a" &
    &comment; & ', a, b, abs(x), z, sum(a), sum(a * b(:)), product(b), dot_product(a, b)
  call show(norm(point(a(1:2))) * x + 1, dot_product(a(1:3), b(4:6)))
end do interface_loop
contains
  subroutine show(one, other)
    real(8) one, other
    write (*, '(9z17)') one, other, merge(y, 0d0, x > 0), (a(k) * one + other, k = 1, 2)
  end subroutine
end
)",
                                                                 "\n", "\r\n"));
}

TEST_F(PinnedPrograms, FixedForm) {
  expect_strict_results("fixed.f", R"(C     It's a comment.
      PROGRAM OLD
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION SUM(9)
      SQ(T) = T * T + 0.1 D-1
      S = 0.3D0
      DO 10 I = 1, 9
      SUM(I) = SQ(S) / 3 + F(S)                                         OLD00010
   10 S = S * 0.7D0 + SU
     &M(I) / 1.1 D+1
      DO20I=1,9
	IF (S * 2 - I) 15, 15, 20
15	S = S * S +
	1 0.1D0
   20 CALLSHOW(SUM(I) * S + 1)
      WRITE (*, 30) 'A ! B; '' C
     &  D', S / 3
   30 FORMAT (3HA'!, A, Z17)
      END
      REAL*8FUNCTIONF(X)
      REAL*8 X
      F = X / 7 + X * X
      END
      SUBROUTINE
     &SHOW(X)
      REAL*8 X
      PRINT '(Z17)', X / 3
      END
)");
}

TEST_F(PinnedPrograms, LinesKeepTheirNumbers) {
  const std::string text = R"(#define SCALE \
  3
program lines
  x = 2
#ifdef ABSENT
  x = x * 2 + &
    1
#else
  print *, __LINE__
  x = x * SCALE + &
    1
#endif
  call show(x, &
#ifdef ABSENT
    1)
#else
    __LINE__)
#endif
  print *, x**2 * __LINE__
end
subroutine show(x, &
  line)
  print *, x, line, __LINE__
end
)";
  const std::string flags = "-fdefault-integer-8";
  const std::string pinned = all_pinned("lines.F90", text, {false, 0});
  EXPECT_EQ(output_of("lines.F90", pinned, flags), output_of("lines.F90", text, flags));
  write_file(folder() / "wrong.f",
             all_pinned("wrong.f", "C\n      X = 1\n      X = X * 'A'\n      END", {}));
  EXPECT_THAT(shell("gfortran -c wrong.f 2>&1 || true"), testing::HasSubstr("/fpm_/wrong.f:3:"));
}

}  // namespace
}  // namespace fpmatrix::fortran
