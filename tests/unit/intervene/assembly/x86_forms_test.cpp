// Runs single instructions with their switches, and compares all registers with a model.
#include <cmath>

#include "tests/unit/intervene/assembly/instruction_runs.hpp"

namespace fpmatrix::assembly {
namespace {

enum class Masking { none, merging, zeroing };

/// An instruction's operands in AT&T order. `first` is a register's number, or memory.
struct OperandChoice {
  std::string first;
  int second = 2;
  int target = 3;
  Masking masking = Masking::none;
};

struct VectorCase {
  std::string stem;  ///< "vfmadd231", "rsqrt", ...
  std::string type;  ///< "sd", "ps", ...
  int bytes;
  OperandChoice operands;

  [[nodiscard]] bool is_fused() const { return stem.starts_with("vf"); }
  [[nodiscard]] bool is_avx() const { return stem[0] == 'v'; }
  [[nodiscard]] bool is_scalar() const { return type[0] == 's'; }
  [[nodiscard]] bool reads_memory() const { return has_text(operands.first, "("); }
  [[nodiscard]] bool broadcasts() const { return operands.first.ends_with('{'); }
  [[nodiscard]] int lanes() const { return is_scalar() ? 1 : bytes / (type[1] == 's' ? 4 : 8); }

  [[nodiscard]] std::string text() const {
    const std::string name = bytes == 16 ? "%xmm" : bytes == 32 ? "%ymm" : "%zmm";
    std::string text = stem + type + " " + (reads_memory() ? "" : name) + operands.first;
    if (broadcasts()) text += fmt::format("1to{}}}", lanes());
    if (is_fused() || (is_avx() && is_scalar()))
      text += fmt::format(", {}{}", name, operands.second);
    text += fmt::format(", {}{}", name, operands.target);
    // gcc writes no blanks here, and clang does.
    const std::string blank = type[1] == 's' ? " " : "";
    if (operands.masking != Masking::none) text += blank + "{%k1}";
    return operands.masking == Masking::zeroing ? text + blank + "{z}" : text;
  }
};

template <class Real>
Real modelled_lane(const std::string& stem, int lane, Real first, Real second, Real target,
                   bool is_on) {
  if (!stem.starts_with("vf")) return 1 / (has_text(stem, "sqrt") ? std::sqrt(first) : first);
  Real a = stem.ends_with("213") ? second : first;
  const Real b = stem.ends_with("231") ? second : target;
  Real c = stem.ends_with("132") ? second : stem.ends_with("213") ? first : target;
  if (stem.starts_with("vfn")) a = -a;
  const bool alternates = has_text(stem, "addsub") || has_text(stem, "subadd");
  if (has_text(stem, "msub") != (alternates && lane % 2 == 0)) c = -c;
  const volatile Real product = a * b;
  return is_on ? std::fma(a, b, c) : product + c;
}

template <class Real>
Registers modelled(const VectorCase& one, const Registers& before, bool is_on, bool is_avx512) {
  const OperandChoice& operands = one.operands;
  const VectorBytes& first =
      one.reads_memory() ? before.memory : before.vectors[std::stoi(operands.first)];
  const VectorBytes& second = before.vectors[operands.second];
  const VectorBytes& old = before.vectors[operands.target];
  Registers after = before;
  VectorBytes& target = after.vectors[operands.target];
  if (one.is_avx() && one.is_scalar() && !one.is_fused()) std::copy_n(&second[0], 16, &target[0]);
  if (one.is_avx()) std::fill_n(target.begin() + one.bytes, (is_avx512 ? 64 : 32) - one.bytes, 0);
  for (int lane = 0; lane < one.lanes(); ++lane) {
    Real value = modelled_lane(one.stem, lane, lane_of<Real>(first, one.broadcasts() ? 0 : lane),
                               lane_of<Real>(second, lane), lane_of<Real>(old, lane), is_on);
    if (operands.masking != Masking::none && (before.mask >> lane & 1) == 0) {
      value = operands.masking == Masking::zeroing ? 0 : lane_of<Real>(old, lane);
    }
    set_lane(target, lane, value);
  }
  return after;
}

std::vector<OperandChoice> operand_choices(bool is_avx512) {
  if (!is_avx512) {
    return {{"1"},
            {"3"},
            {"2"},
            {"1", 3},
            {"3", 3},
            {"15", 14, 13},
            {"(%rdx)"},
            {"(%rdx)", 15, 15},
            {"-64(%rsp)"},
            {"operand(%rip)"},
            {"-64(%rsp,%rbx,8)", 14, 15}};
  }
  std::vector<OperandChoice> choices{{"17", 31, 16}, {"-64(%rsp)", 15, 30}, {"(%rdx){"}};
  for (const Masking masking : {Masking::merging, Masking::zeroing}) {
    append(choices, {{"1", 20, 15, masking},
                     {"3", 3, 3, masking},
                     {"operand(%rip)", 2, 31, masking},
                     {"-64(%rsp){", 2, 3, masking}});
  }
  return choices;
}

/// Each operation with each type, width and choice of operands that exists.
std::vector<VectorCase> vector_cases(const Strings& stems, const Strings& types, bool is_avx512) {
  std::vector<VectorCase> cases;
  for (const std::string& stem : stems) {
    for (const std::string& type : types) {
      for (int bytes = 16; bytes <= (is_avx512 ? 64 : 32); bytes *= 2) {
        for (const OperandChoice& operands : operand_choices(is_avx512)) {
          const VectorCase one{stem, type, bytes, operands};
          const bool is_packed_only = bytes > 16 || one.broadcasts() || has_text(stem, "addsub") ||
                                      has_text(stem, "subadd");
          if (!(one.is_scalar() && is_packed_only) && (one.is_avx() || bytes == 16)) {
            cases.push_back(one);
          }
        }
      }
    }
  }
  return cases;
}

std::vector<VectorCase> fused_cases(bool is_avx512) {
  Strings stems;
  for (const char* kind : {"madd", "msub", "nmadd", "nmsub", "maddsub", "msubadd"}) {
    for (const int order : {132, 213, 231}) stems.push_back(fmt::format("vf{}{}", kind, order));
  }
  return vector_cases(stems, {"ss", "sd", "ps", "pd"}, is_avx512);
}

Strings texts_of(const std::vector<VectorCase>& cases) {
  Strings texts;
  for (const VectorCase& one : cases) texts.push_back(one.text());
  return texts;
}

/// The inputs of FMAs have both signs and some zeros. Those of estimates are positive.
std::vector<Registers> inputs_for(const std::vector<VectorCase>& cases) {
  std::mt19937_64 random(1);
  const bool is_signed = cases.front().is_fused();
  const auto draw = [&] {
    const double size = std::uniform_real_distribution(0.5, 4.0)(random);
    return is_signed ? (random() % 16 == 0 ? 0 : size) * (random() % 2 == 0 ? 1 : -1) : size;
  };
  std::array<std::vector<Registers>, 2> pools;
  for (int k = 0; k < 61; ++k) {
    pools[0].push_back(random_registers<float>(random, draw));
    pools[1].push_back(random_registers<double>(random, draw));
  }
  std::vector<Registers> inputs;
  inputs.reserve(cases.size());
  for (const VectorCase& one : cases) inputs.push_back(pools[one.type[1] == 'd'][random() % 61]);
  return inputs;
}

void expect_modelled_results(const std::vector<VectorCase>& cases, const InstructionRuns& runs,
                             bool is_avx512) {
  const std::vector<Registers> inputs = inputs_for(cases);
  const auto on = runs.run(SwitchState::on, inputs);
  const auto off = runs.run(SwitchState::off, inputs);
  const auto probing = runs.run(SwitchState::probing, inputs);
  const std::vector<std::uint32_t> marks = runs.program.marks();
  std::uint32_t last_mark = 0;
  std::size_t differing = 0;
  for (std::size_t k = 0; k < cases.size(); ++k) {
    const VectorCase& one = cases[k];
    const auto model = one.type[1] == 'd' ? modelled<double> : modelled<float>;
    ASSERT_EQ(difference(off[k], model(one, inputs[k], false, is_avx512)), "") << one.text();
    ASSERT_EQ(difference(probing[k], off[k]), "") << one.text();
    Registers expected = model(one, inputs[k], true, is_avx512);
    // The bits of an estimate depend on the processor.
    const int target = one.operands.target;
    if (!one.is_fused()) expected.vectors[target] = on[k].vectors[target];
    ASSERT_EQ(difference(on[k], expected), "") << one.text();
    const bool differs = !difference(on[k], off[k]).empty();
    ASSERT_EQ(marks[k] > last_mark, differs || !one.is_fused()) << one.text();
    last_mark = std::max(last_mark, marks[k]);
    differing += differs ? 1 : 0;
  }
  EXPECT_GT(differing, cases.size() / 4);
}

void check_forms(const std::vector<VectorCase>& cases, SwitchKind mechanism, bool is_avx512) {
  SKIP_UNLESS_X86("assembles x86 code");
  const InstructionRuns runs(texts_of(cases), mechanism, is_avx512);
  ASSERT_EQ(runs.switched.sites.size(), cases.size());
  if (!(is_avx512 ? runs_avx512() : runs_avx2())) {
    GTEST_SKIP() << "The forms assemble, but this processor cannot run them.";
  }
  expect_modelled_results(cases, runs, is_avx512);
}

TEST(X86Forms, FusedMultiplyAdds) {
  check_forms(fused_cases(false), SwitchKind::fusion, false);
}

TEST(X86Forms, FusedMultiplyAddsOfAvx512) {
  check_forms(fused_cases(true), SwitchKind::fusion, true);
}

TEST(X86Forms, Estimates) {
  check_forms(vector_cases({"rcp", "rsqrt", "vrcp", "vrsqrt"}, {"ss", "ps"}, false),
              SwitchKind::estimate, false);
}

TEST(X86Forms, EstimatesOfAvx512) {
  check_forms(vector_cases({"vrcp14", "vrsqrt14"}, {"ss", "sd", "ps", "pd"}, true),
              SwitchKind::estimate, true);
}

TEST(X86Forms, ClangAssemblesThem) {
  SKIP_UNLESS_X86("assembles x86 code");
  if (!find_program("clang")) GTEST_SKIP() << "clang is not installed.";
  const Strings texts = texts_of(vector_cases({"vfnmsub213", "vfmadd231"}, {"sd", "ps"}, true));
  const InstructionRuns runs(texts, SwitchKind::fusion, true, "clang");
  EXPECT_EQ(runs.switched.sites.size(), texts.size());
}

TEST(X86Forms, FlushingActsAsTheProcessorsModesDoForOneInstruction) {
  SKIP_UNLESS_X86("assembles x86 code");
  if (!runs_avx2()) GTEST_SKIP() << "This processor has no AVX2.";
  const Strings texts{"mulsd %xmm1, %xmm2",
                      "addpd -64(%rsp), %xmm2",
                      "vsubpd operand(%rip), %ymm1, %ymm2",
                      "vfmadd231pd (%rdx), %ymm1, %ymm2",
                      "vdivsd %xmm1, %xmm2, %xmm3",
                      "sqrtsd %xmm1, %xmm2",
                      "maxsd %xmm1, %xmm2",
                      "vcmpeqpd %ymm1, %ymm2, %ymm3",
                      "ucomisd %xmm1, %xmm2",
                      "cvtss2sd %xmm1, %xmm2",
                      "roundsd $2, %xmm1, %xmm2",
                      "cvttsd2si -64(%rsp), %rax"};
  const InstructionRuns runs(texts, SwitchKind::flush, false);
  ASSERT_EQ(runs.switched.sites.size(), texts.size());
  std::mt19937_64 random(2);
  const auto subnormal = [&] { return static_cast<double>(1 + random() % 1000) * 0x1p-1074; };
  std::vector<Registers> inputs(texts.size());
  for (Registers& input : inputs) input = random_registers<double>(random, subnormal);
  inputs[0] = random_registers<double>(random, [] { return 0x1.1p-520; });
  const auto on = runs.run(SwitchState::on, inputs);
  const auto off = runs.run(SwitchState::off, inputs);
  const auto probing = runs.run(SwitchState::probing, inputs);
  EXPECT_THAT(runs.program.marks(), testing::Each(testing::Gt(0U)));
  for (Registers& input : inputs) input.mxcsr |= 0x8040;
  auto flushed = runs.run(SwitchState::off, inputs);
  for (std::size_t k = 0; k < texts.size(); ++k) {
    flushed[k].mxcsr &= ~0x8040U;
    EXPECT_EQ(difference(on[k], flushed[k]), "") << texts[k];
    EXPECT_EQ(on[k].mxcsr, flushed[k].mxcsr) << texts[k];
    EXPECT_EQ(difference(probing[k], off[k]), "") << texts[k];
    EXPECT_EQ(difference(on[k], off[k]).empty(), texts[k].starts_with("cvtt")) << texts[k];
  }
}

}  // namespace
}  // namespace fpmatrix::assembly
