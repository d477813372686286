#include "driver/intervene/assembly/function_switches.hpp"

#include <random>

#include "tests/unit/intervene/assembly/switched_program.hpp"

namespace fpmatrix::assembly {
namespace {

// In these programs MARK(f) prints f's name, and a plus sign if that code is from `on`.
const std::string marking = R"(
  #ifdef __cplusplus
  extern "C"
  #endif
  int printf(const char*, ...);
  #define MARK(name) printf(" " #name SIDE)
  #define APART __attribute__((noinline))
)";

class FunctionSwitches : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    SKIP_UNLESS_X86("runs x86 code");
    if (!find_program(GetParam())) GTEST_SKIP() << GetParam() << " is not installed.";
  }
  static bool is_gcc() { return GetParam() == "gcc"; }

  /// Compiles the source twice, and adds the two to `objects` as the command `explain` joins them.
  void add(const std::string& name, const std::string& source, const std::string& off_flags,
           const std::string& on_flags) {
    program.write(name, marking + source);
    const auto compile = [&](const std::string& flags, const char* side) {
      return program.shell(fmt::format(
          "{} -g -fno-optimize-sibling-calls {} {} '-DSIDE=\"{}\"' -S -o - {}", GetParam(),
          is_gcc() ? "-fno-ipa-ra -fno-ipa-stack-alignment" : "", flags, side, name));
    };
    const std::string off = compile(off_flags, "");
    on_assembly = compile(on_flags, "+");
    const auto in_off = functions_in(off);
    const auto in_on = functions_in(on_assembly);
    const MixedAssembly mixed = with_function_switches(
        off, on_assembly, units++, [&](const std::string& symbol) -> std::optional<std::size_t> {
          if (!in_off.contains(symbol) || !in_on.contains(symbol)) return std::nullopt;
          return ids.try_emplace(symbol, ids.size()).first->second;
        });
    program.write("off.s", mixed.off);
    program.write("on.s", mixed.on);
    program.shell(fmt::format("{} -c off.s on.s && ld -r off.o on.o -o {}.o", GetParam(), name));
    objects += name + ".o ";
  }

  void link(const std::string& flags = "") {
    program.shell(fmt::format("gcc {} switches.o {} -o main", std::exchange(objects, ""), flags));
  }

  std::string run_with(const Strings& on) {
    std::vector<SwitchState> states(ids.size());
    for (const auto& [symbol, id] : ids) {
      if (contains(on, function_name(symbol, false))) states[id] = SwitchState::on;
    }
    return program.run(states);
  }

  /// Whichever functions are on, only the plus signs change.
  void expect_every_mixture_to_print(const std::string& output) {
    EXPECT_EQ(run_with({}), output);
    std::mt19937 random(3);
    for (int trial = 0; trial < 8; ++trial) {
      std::vector<SwitchState> states(ids.size());
      for (SwitchState& state : states)
        state = trial == 0 || random() % 2 == 0 ? SwitchState::on : SwitchState::off;
      EXPECT_EQ(replace_all(program.run(states), "+", ""), output);
    }
  }

  SwitchedProgram program;
  std::map<std::string, std::size_t> ids;
  std::string on_assembly;
  std::string objects;
  std::size_t units = 0;
};
INSTANTIATE_TEST_SUITE_P(Compilers, FunctionSwitches, testing::Values("gcc", "clang"));

TEST_P(FunctionSwitches, CFunctionsSwitchAloneAndShareTheirData) {
  // Some of the names are also words of the assembler.
  const std::string source = R"(
    static int view, rax = 5, local;
    static _Thread_local int depth;
    int total;
    volatile int zero;
    APART static void count(void) { static int calls; MARK(count); total += ++calls + view++; }
    APART int choose(int k) {
      MARK(choose);
      switch (k) {
        case 0: return rax += 2;
        case 1: return depth += 3;
        case 2: return local += total;
        case 3: return view *= 2;
        case 4: return total -= rax;
        default: return 0;
      }
    }
    __attribute__((constructor)) static void start(void) { total += 100 + zero; }
    int main(void) {
      for (int k = zero; k < 3; ++k) count(), printf("=%d", choose(k));
      printf(" %d %d %d %d %d", view, rax, local, depth, total);
    })";
  for (const std::string flags : {"-O2 -fno-pie", "-O2 -fPIC -fno-semantic-interposition"}) {
    SCOPED_TRACE(flags);
    add("a.c", source, flags, flags + " -ffast-math");
    EXPECT_THAT(on_assembly, testing::ContainsRegex("jmpq?\t\\*")) << "There is no jump table.";
    link(has_text(flags, "no-pie") ? "-no-pie" : "-shared -o a.so && gcc ./a.so");
    expect_every_mixture_to_print(" count choose=7 count choose=3 count choose=109 3 7 109 3 109");
    EXPECT_THAT(run_with({"count"}), testing::StartsWith(" count+ choose=7"));
    EXPECT_THAT(run_with({"choose"}), testing::StartsWith(" count choose+=7"));
    EXPECT_THAT(run_with({"main"}), testing::StartsWith(" count choose=7"));
  }
}

TEST_P(FunctionSwitches, OptimisedCodeMixesWithUnoptimisedCode) {
  if (!runs_avx2()) GTEST_SKIP() << "This processor has no AVX2.";
  // The optimiser drops variables and parameters, makes clones, and aligns arrays.
  const std::string source = R"(
    volatile int one = 1;
    char before = 1;
    static float values[64] = {1};
    APART int first(void) { static int n; static int fixed = 3; return (n += one) + fixed; }
    APART int second(void) { static int n = 10; static int m; return (n += one) + (m += one); }
    APART int third(void) { static int n = 50; static int unused; return n; }
    APART int fourth(void) { static int n = 20; static int m = 5; return (n += one) + (m += one); }
    static int never_called(void) { static int n, m; return ++n + ++m; }
    APART static int scaled(int unused, int factor, const int* x) { MARK(scaled); return factor * *x; }
    APART int caller(int x) { return scaled(x, 3, &x); }
    APART void grow(void) { for (int i = 0; i < 64; ++i) values[i] += 1.5f; }
    int step(void) { grow(); return first() + second() + third() + fourth() + caller(one); }
    int main(void) {
      for (int k = 0; k < 2; ++k) {
        printf(" %d", step());
        printf(" %d", first() + second() + fourth());
      }
      printf(" %g", values[one]);
    })";
  const std::string optimised = "-O3 -mavx2";
  for (const bool optimises_on : {true, false}) {
    add("a.c", source, optimises_on ? "-O0" : optimised, optimises_on ? optimised : "-O0");
    EXPECT_EQ(has_text(on_assembly, "scaled.constprop"), is_gcc() && optimises_on);
    link();
    expect_every_mixture_to_print(" scaled 96 48 scaled 106 58 3");
    EXPECT_THAT(run_with({"caller"}), testing::StartsWith(" scaled+"));
  }
}

TEST_P(FunctionSwitches, CppSourcesShareInlineFunctionsAndThrowThroughEachOther) {
  const std::string header = R"(
    struct Guard { ~Guard() { MARK(unwound); } };
    struct Shape { virtual int sides() { return 0; } virtual ~Shape() {} };
    APART inline int ticket() { static int next = printf(" once"); MARK(ticket); return ++next; }
    inline int constant() { static int table[] = {4, 5}; return table[0]; }
    int risky(int);)";
  const std::string a = header + R"(
    namespace { struct Square : Shape { APART Square() {} int sides() override { return 4; } }; }
    static int started = printf(" started");
    Shape* make() { return new Square; }
    APART int risky(int k) { Guard guard; MARK(risky); if (k > constant()) throw ticket(); return k; })";
  const std::string b = header + R"(
    Shape* make();
    template <class F> APART int apply(F f) { return f(); }
    int main(int count, char**) {
      static int sum = count;
      try {
        apply([&]() APART { MARK(lambda); return risky(sum += ticket()); });
      } catch (int k) {
        printf(" %d %d %d", k, sum, make()->sides() + constant());
      }
    })";
  for (const std::string on_flags : {"-O2 -ffast-math", "-O0"}) {
    SCOPED_TRACE(on_flags);
    add("a.cpp", a, "-O2", on_flags);
    EXPECT_EQ(has_text(on_assembly, ".cold"), is_gcc() && on_flags != "-O0");
    add("b.cpp", b, "-O2", on_flags);
    link("-lstdc++");
    expect_every_mixture_to_print(" started lambda once ticket risky ticket unwound 7 7 8");
    EXPECT_EQ(run_with({"ticket"}), " started lambda once ticket+ risky ticket+ unwound 7 7 8");
    EXPECT_THAT(run_with({"risky"}), testing::HasSubstr(" lambda once ticket risky+ ticket "));
  }
}

MixedAssembly mixed_without_switches(const std::string& off, const std::string& on) {
  return with_function_switches(off, on, 0, [](const std::string&) { return std::nullopt; });
}

TEST(SharedSymbols, VariablesThatCannotBeSharedAreAnError) {
  const auto defining = [](const char* name, int size) {
    return fmt::format(".local {0}\n.comm {0},{1},8\n.ident \"clang\"\n", name, size);
  };
  EXPECT_NO_THROW(mixed_without_switches(defining("scale", 8), defining("scale", 8)));
  EXPECT_THROW(mixed_without_switches(defining("scale", 8), defining("scale", 1)), Error);
  EXPECT_THROW(mixed_without_switches(defining("pair", 16), defining("pair.0", 8)), Error);
  const std::string initialised = defining("root", 8) + R"(.type f,@function
    f:
    movsd root(%rip), %xmm0
    .type _GLOBAL__sub_I_f,@function
    _GLOBAL__sub_I_f:
    movsd %xmm0, root(%rip))";
  EXPECT_THROW(mixed_without_switches("", initialised), Error);
}

TEST(SharedSymbols, OnlySymbolsAreRenamed) {
  const std::string text = R"(.local z
    .comm z,8,8
    .local "a b"
    .comm "a b",8,8
    vmovapd z+8(%rip), %zmm0{%k1}{z}
    movl $"a b", %eax
    .string "z")";
  const std::string on = mixed_without_switches(text, text).on;
  EXPECT_THAT(on, testing::HasSubstr("z.fpm0+8(%rip), %zmm0{%k1}{z}\n"));
  EXPECT_THAT(on, testing::HasSubstr("$\"a b.fpm0\", %eax"));
  EXPECT_THAT(on, testing::HasSubstr(".string \"z\""));
}

}  // namespace
}  // namespace fpmatrix::assembly
