#include <gmock/gmock.h>

#include "driver/intervene/source/fortran/fortran_pins.hpp"

namespace fpmatrix::fortran {
namespace {

using testing::ElementsAre;

const SourceForm fixed_form{true};

/// "FIRST-LAST text" for each logical line.
Strings spelled_lines(const std::string& source, const SourceForm& form) {
  Strings texts;
  for (const LogicalLine& line : logical_lines(source, form)) {
    texts.push_back(std::to_string(line.first) + "-" + std::to_string(line.last) + " " +
                    spelled(tokens_of(line.text)));
  }
  return texts;
}

std::string pinned_without_blanks(const std::string& statement, const PinStyle& style = {}) {
  return replace_all(pinned_statement(tokens_of(statement), style), " ", "");
}

TEST(FortranStatements, TheFormFollowsTheExtensionAndTheFlags) {
  for (const char* name : {"a.f", "a.F", "a.for", "a.ftn", "a.FPP"}) {
    EXPECT_TRUE(source_form(name, {}).is_fixed) << name;
  }
  EXPECT_FALSE(source_form("a.F90", {}).is_fixed);
  EXPECT_FALSE(source_form("a.f", {"-ffixed-form", "-ffree-form"}).is_fixed);
  EXPECT_EQ(source_form("a.f", {"-ffixed-line-length-132"}).columns, 132U);
  EXPECT_GT(source_form("a.f", {"-ffixed-line-length-none"}).columns, 1000U);
}

TEST(FortranStatements, FreeFormLinesAreJoined) {
  const std::string source =
      "x = al& ! it's split\r\n\r\n! comment\n\t&pha\n"
      "s = 'a ! \"b&\n  & ; c'' &' ! d\n"
      "call&\nstep\n"
      "#define TWO \\\n  y = 1 + 1\n"
      "10 z = 1";
  EXPECT_THAT(spelled_lines(source, {}), ElementsAre("1-4 x=alpha", "5-6 s='a ! \"b ; c'' &'",
                                                     "7-8 call step", "11-11 10 z=1"));
}

TEST(FortranStatements, FixedFormLinesAreJoined) {
  const std::string source =
      "C comment\r\n 1 0  X = AL\n* comment\n     !PHA *\n     $  * 2 ! it's\n" +
      ("      Y = 1" + std::string(61, ' ') + "SEQ00010\n") +
      "20\tCALL\n\t1 STEP\n     0S = 'A\n     &  B'\n";
  EXPECT_THAT(spelled_lines(source, fixed_form),
              ElementsAre("2-5 10 X=ALPHA**2", "6-6 Y=1", "7-8 20 CALL STEP",
                          "9-10 S='A" + std::string(62, ' ') + "B'"));
}

TEST(FortranStatements, ALongStatementReadsBackAsItWasWritten) {
  for (const SourceForm& form : {SourceForm{}, fixed_form, SourceForm{true, 200}}) {
    for (std::size_t length = 1; length < 260; length += 7) {
      const std::string text = "10 call f(" + std::string(length, 'a') + ",'" +
                               std::string(length, ' ') + "!&,;''',b**2)";
      const auto lines = logical_lines(physical_lines(text, form, "# 1 \"a.f\"\n"), form);
      ASSERT_EQ(lines.size(), 1U);
      ASSERT_EQ(spelled(tokens_of(lines[0].text)), text);
    }
  }
}

TEST(FortranExpressions, OperationsBecomeCalls) {
  const std::map<std::string, std::string> cases{
      {"x = a - b + c * d / e", "x=fpm_add(fpm_sub(a,b),fpm_div(fpm_mul(c,d),e))"},
      {"X(I+1)%y = -A*1.5D-3 + B*(-2._dp)",
       "X(I+1)%y=fpm_add(-fpm_mul(A,1.5D-3),fpm_mul(B,(-2._dp)))"},
      {"x = 0.1 234 D -3 * a", "x=fpm_mul(0.1234D-3,a)"},
      {"10 d1 = -a**(-2)", "10d1=-fpm_pow(a,(-2_4))"},
      {"x = a(i-1, 2*j) * sqrt(y)", "x=fpm_mul(a(i-1,fpm_mul(2,j)),sqrt(fpm_keep(y)))"},
      {"x = [a*b, (/c/d/)]", "x=[fpm_mul(a,b),(/fpm_div(c,d)/)]"},
      {"if (1.eq.i*j) x = a+b", "if(1.eq.fpm_mul(i,j))x=fpm_add(a,b)"},
      {"elsewhere (a*b > 0)", "elsewhere(fpm_mul(a,b)>0)"},
      {"outer: do while (a+b < c)", "outer:dowhile(fpm_add(a,b)<c)"},
      {"call s%f(x, y=a*b, *10)", "calls%f(x,y=fpm_mul(a,b),*10)"},
      {"print *, 'a*b', a*b", "print*,'a*b',fpm_mul(a,b)"}};
  for (const auto& [statement, pinned] : cases) EXPECT_EQ(pinned_without_blanks(statement), pinned);
  EXPECT_EQ(pinned_without_blanks("t = isnan(x) .or. x .LT. y .or. s == 'a'", {true}),
            "t=fpm_isnan(x).or.fpm_lt(x,y).or.s=='a'");
}

TEST(FortranExpressions, AnUnfinishedStatementKeepsItsOperands) {
  for (const std::string statement :
       {"x = a)", "call f a)", "x = (/ a", "x = sum(f(a", "x = a **", "if (a", "write (a",
        "x = a * 'b", "x = sum(a,", "x = (/a)"}) {
    EXPECT_THAT(pinned_without_blanks(statement), testing::HasSubstr("a")) << statement;
  }
}

TEST(FortranPins, OnlyStatementsThatComputeArePinnable) {
  const PinnableSource source(R"(real, parameter :: third = 1.0 / 3
character*(2*4) s
do i = 1, n - 1
x = fpm_version
y = 1; z = a &
  * b
w = a * &
#ifdef TWICE
  2 * &
#endif
  b
v = a * &
!$ 2 * &
  b
)",
                              {});
  EXPECT_THAT(source.pinnable_lines({}), ElementsAre(5));
  EXPECT_EQ(source.statement_at(6), 5);
  EXPECT_EQ(source.statement_at(99), 99);
}

}  // namespace
}  // namespace fpmatrix::fortran
