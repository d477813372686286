// Gives switches to the assembly that real compilers write.
#include "driver/intervene/assembly/x86_switches.hpp"

#include "tests/unit/intervene/assembly/switched_program.hpp"

namespace fpmatrix::assembly {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Gt;
using testing::IsEmpty;

class X86Switches : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    SKIP_UNLESS_X86("runs x86 code");
    if (!find_program(GetParam())) GTEST_SKIP() << GetParam() << " is not installed.";
    if (!runs_avx2()) GTEST_SKIP() << "This processor has no AVX2.";
  }

  std::string compile(const std::string& arguments) {
    return program.shell(GetParam() + " " + arguments);
  }

  /// Compiles the source, and writes it with switches to its name with ".s" added.
  void add_switches(const std::string& source, const std::string& flags, SwitchKind mechanism) {
    const SwitchedAssembly switched = with_instruction_switches(
        compile("-g -fno-optimize-sibling-calls -S -o - " + flags + " " + source), mechanism,
        sites.size());
    EXPECT_THAT(switched.unswitched, IsEmpty());
    append(sites, switched.sites);
    program.write(source + ".s", switched.text);
  }

  std::string run_all(SwitchState state) { return program.run(std::vector(sites.size(), state)); }

  SwitchedProgram program;
  std::vector<AssemblySite> sites;
};
INSTANTIATE_TEST_SUITE_P(Compilers, X86Switches, testing::Values("gcc", "clang"));

const std::string fusing = "-O2 -mfma -ffp-contract=fast";

TEST_P(X86Switches, EachLineSwitchesAloneInEveryKindOfBinaryAndInThreads) {
  program.write("lines.c", R"(static _Thread_local volatile double tenth = 0.1;
    double inexact(double x) { return x * tenth - 1; }
    double exact(double x) { return x * x + 1; }
    double also_inexact(double x) { return 1 - x * tenth; }
    double unused(double x) { return x * x - 3; })");
  program.write("main.c", R"(#include <pthread.h>
    int printf(const char*, ...);
    double inexact(double), exact(double), also_inexact(double);
    void* work(void* result) {
      long bits = 0;
      for (int i = 0; i < 1000; ++i) {
        bits |= also_inexact(10) != 0;
        bits |= (exact(10) != 101) << 1;
        bits |= (inexact(10) != 0) << 2;
      }
      return (void*)bits;
    }
    int main(void) {
      pthread_t threads[3];
      void* bits = work(0);
      printf("%ld", (long)bits);
      for (int k = 0; k < 3; ++k) pthread_create(threads + k, 0, work, 0);
      for (int k = 0; k < 3; ++k) pthread_join(threads[k], &bits), printf("%ld", (long)bits);
    })");
  compile("-c -fPIE main.c");
  const std::map<std::string, std::string> links{
      {"-fPIE", "-pie main.o lines.c.s switches.o -Wl,--gc-sections"},
      {"-fno-pie", "-no-pie main.o lines.c.s switches.o"},
      {"-fPIC", "-shared lines.c.s switches.o -o lines.so && gcc main.o ./lines.so switches.o"}};
  for (const auto& [flag, link] : links) {
    SCOPED_TRACE(flag);
    sites.clear();
    add_switches("lines.c", fmt::format("{} {}", fusing, flag), SwitchKind::fusion);
    compile(link + " -pthread -o main");
    ASSERT_EQ(sites.size(), 4U);
    EXPECT_EQ(sites[2].function, "also_inexact");
    EXPECT_EQ(sites[2].source.line, 4);
    EXPECT_EQ(fs::path(sites[2].source.file).filename(), "lines.c");
    EXPECT_EQ(run_all(SwitchState::on), "5555");
    EXPECT_EQ(run_all(SwitchState::off), "0000");
    EXPECT_EQ(program.run({SwitchState::on, SwitchState::on, SwitchState::off, SwitchState::off}),
              "4444");
    EXPECT_EQ(run_all(SwitchState::probing), "0000");
    const auto marks = program.marks();
    EXPECT_THAT(marks, ElementsAre(Gt(marks[2]), 0, Gt(0U), 0));
  }
}

TEST_P(X86Switches, AnInlineFunctionOfTwoSourcesLinksAndExceptionsPassThrough) {
  const std::string common = R"(extern "C" int printf(const char*, ...);
    __attribute__((noinline)) inline double residual(double x, double y) {
      const double r = x * y - 1;
      if (x > 0) throw r;
      return r;
    })";
  program.write("a.cpp", common + "double other(double x) { return residual(x, x); }");
  program.write("b.cpp", common + R"(volatile double ten = 10, tenth = 0.1;
    int main() { try { residual(ten, tenth); } catch (double r) { printf("%a", r); } })");
  add_switches("a.cpp", fusing, SwitchKind::fusion);
  add_switches("b.cpp", fusing, SwitchKind::fusion);
  compile("a.cpp.s b.cpp.s switches.o -lstdc++ -o main");
  EXPECT_EQ(run_all(SwitchState::on), "0x1p-54");
  EXPECT_EQ(run_all(SwitchState::off), "0x0p+0");
}

TEST_P(X86Switches, VectorCallsBecomeScalarCalls) {
  program.write("calls.c", R"(int printf(const char*, ...);
    #define CHECK(real, lanes, vector, name, parameters, arguments, scalar_arguments) { \
      typedef real V __attribute__((vector_size(lanes * sizeof(real))));                \
      V vector parameters;                                                              \
      int differences = 0;                                                              \
      for (int i = 0; i < 400; ++i) {                                                   \
        V x, y;                                                                         \
        for (int k = 0; k < lanes; ++k) x[k] = 0.37 * i + k + 0.1, y[k] = 0.3 * k + 1;  \
        const V z = vector arguments;                                                   \
        for (int k = 0; k < lanes; ++k) differences += z[k] != __builtin_##name scalar_arguments; \
      }                                                                                 \
      printf("%d", differences != 0); }
    int main(void) {
      CHECK(double, 2, _ZGVbN2v_sin, sin, (V), (x), (x[k]))
      CHECK(float, 8, _ZGVdN8v_cosf, cosf, (V), (x), (x[k]))
      CHECK(double, 4, _ZGVdN4v_exp, exp, (V), (x), (x[k]))
      CHECK(double, 4, _ZGVdN4vv_pow, pow, (V, V), (x, y), (x[k], y[k]))
    })");
  for (const std::string flags : {"-O1 -mavx2", "-O0 -mavx2 -fno-plt"}) {
    sites.clear();
    add_switches("calls.c", flags, SwitchKind::vector_call);
    compile("calls.c.s switches.o -lmvec -lm -o main");
    ASSERT_EQ(sites.size(), 4U);
    EXPECT_THAT(run_all(SwitchState::on), testing::HasSubstr("1"));
    EXPECT_EQ(run_all(SwitchState::off), "0000");
    EXPECT_EQ(run_all(SwitchState::probing), "0000");
    EXPECT_THAT(program.marks(), Each(Gt(0U)));
  }
}

TEST_P(X86Switches, FlushingReachesTheMathsLibraryAndKeepsArgumentsOnTheStack) {
  program.write("tiny.c", R"(int printf(const char*, ...), fetestexcept(int);
    volatile double tiny = 0x1p-1000, small = 0x1p-60, exponent = -720;
    volatile long double two = 2;
    volatile _Complex long double z = 3 + 4i;
    int main(void) {
      const double product = tiny * small, power = __builtin_exp(exponent);
      printf("%a %d ", product, power != 0);
      printf("%Lg %Lg %Lg", __builtin_powl(two, two), __builtin_cabsl(z), __real__(z / z));
      printf(" %d", fetestexcept(0x10) != 0);
    })");
  add_switches("tiny.c", "-O1", SwitchKind::flush);
  compile("tiny.c.s switches.o -lm -o main");
  EXPECT_EQ(run_all(SwitchState::off), "0x0.0000000004p-1022 1 4 5 1 1");
  EXPECT_EQ(run_all(SwitchState::on), "0x0p+0 0 4 5 1 1");
}

TEST(X86Sites, AnInstructionWithoutASwitchIsReportedAndKept) {
  const std::vector<std::pair<SwitchKind, std::string>> cases{
      {SwitchKind::fusion, "vfmadd231pd {rz-sae}, %zmm1, %zmm2, %zmm3"},
      {SwitchKind::fusion, "vfmaddsd %xmm0, %xmm1, %xmm2, %xmm3"},
      {SwitchKind::fusion, "vfmadd132ph %zmm1, %zmm2, %zmm3"},
      {SwitchKind::estimate, "vrcp28pd %zmm1, %zmm2"},
      {SwitchKind::vector_call, "call _ZGVdN4vvv_sincos@PLT"},
      {SwitchKind::vector_call, "callq __svml_sin4"},
      {SwitchKind::vector_call, "movq _ZGVdN4v_sin@GOTPCREL(%rip), %r14"},
      {SwitchKind::vector_call, "movabsq $_ZGVdN4v_sin, %rax"},
      {SwitchKind::vector_call, "jne _ZGVdN4v_sin"},
      {SwitchKind::flush, "jmp exp@PLT"}};
  for (const auto& [mechanism, instruction] : cases) {
    const SwitchedAssembly switched = with_instruction_switches(
        ".file 1 \"a.c\"\n.loc 1 7 2\n\t" + instruction + "\n", mechanism, 0);
    EXPECT_THAT(switched.sites, IsEmpty()) << instruction;
    ASSERT_EQ(switched.unswitched.size(), 1U) << instruction;
    EXPECT_EQ(switched.unswitched[0].source, (code::SourceLine{"a.c", 7}));
    EXPECT_THAT(switched.text, testing::HasSubstr(instruction));
  }
}

TEST(X86Sites, InlineAssemblyAndOtherInstructionsAreNoSites) {
  const std::string text =
      "#APP\n\tvfmadd231sd %xmm0, %xmm1, %xmm2\n#NO_APP\n\t# rcpss %xmm0, %xmm1\n"
      "\tcall _ZGVdN4v_own\n\tmovb _ZGVZN1A1fEvE5x_exp(%rip), %al\n\tfmulp\n\txorps %xmm0, %xmm1\n";
  for (const SwitchKind mechanism :
       {SwitchKind::fusion, SwitchKind::estimate, SwitchKind::vector_call, SwitchKind::flush}) {
    const SwitchedAssembly switched = with_instruction_switches(text, mechanism, 0);
    EXPECT_EQ(switched.sites.size() + switched.unswitched.size(), 0U);
    EXPECT_THAT(switched.text, testing::EndsWith(text));
  }
}

TEST(SwitchTable, StatesAreNoMarks) {
  EXPECT_THAT(marks_in(states_file({SwitchState::off, SwitchState::on, SwitchState::probing})),
              ElementsAre(0, 0, 0));
  EXPECT_THAT(marks_in(states_file({})), IsEmpty());
  EXPECT_THAT(marks_in(""), IsEmpty());
}

}  // namespace
}  // namespace fpmatrix::assembly
