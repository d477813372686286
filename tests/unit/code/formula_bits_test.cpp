// Seeded random kernels are compiled and run; the formulas read from their code must give the
// very bits that they printed.
#include <random>

#include "driver/code/syntax.hpp"
#include "tests/unit/code/compiled.hpp"
#include "tests/unit/code/evaluation.hpp"

namespace fpmatrix::code {
namespace {

constexpr int array_length = 256;
constexpr int most_items = 64;
constexpr int expressions_per_type = 5;

struct Sample {
  std::string name;
  std::string type;
  std::string body;
  int stride = 1;
  bool sums = false;
};

std::string random_expression(std::mt19937& random, int depth, int stride, bool narrow) {
  const auto pick = [&](unsigned count) { return random() % count; };
  if (depth == 0) {
    const char array = "abc"[pick(3)];
    return fmt::format("{}[{} * i + {}]", array, stride, pick(stride));
  }
  std::string left = random_expression(random, depth - 1, stride, narrow);
  const std::string right =
      random_expression(random, static_cast<int>(pick(depth)), stride, narrow);
  if (left == right) return left;
  const Strings forms{"({0} + {1})",
                      "({0} - {1})",
                      "({0} * {1})",
                      "({0} * {1})",
                      "(-{0} * {1})",
                      "(T(0.3) - {0})",
                      "({1} + {0} * T(-7))",
                      "({0} / {1})",
                      "({1} / {0})",
                      "({0} / T(49))",
                      "({1} - magnitude({0}))",
                      "({1} / root({0}))",
                      "T(double({0}) * 0.1 + {1})",
                      "(T(float({0})) - {1})"};
  return fmt::format(fmt::runtime(forms[pick(narrow ? 7 : forms.size())]), left, right);
}

std::vector<Sample> samples_of(const Strings& types, unsigned seed, bool with_sums) {
  std::mt19937 random(seed);
  std::vector<Sample> samples;
  for (const std::string& type : types) {
    const auto add = [&](const std::string& body, int stride, bool sums) {
      samples.push_back({fmt::format("kernel{}", samples.size()), type, body, stride, sums});
    };
    for (int made = 0; made < expressions_per_type; ++made) {
      const int stride = 1 + made % 2;
      add("out[i] = " + random_expression(random, 4, stride, type.starts_with('_')) + " * c[i * " +
              std::to_string(stride) + "];",
          stride, false);
    }
    if (!with_sums) continue;
    add("T s = 0; for (int k = 0; k < n; ++k) s += a[i + k] * b[i + k]; out[i] = s;", 1, true);
    add("T s = 0, e = 0; for (int k = 0; k < n; ++k) { const T y = a[i + k] - e, t = s + y; e = (t "
        "- s) - y; s = t; } out[i] = s;",
        1, true);
  }
  return samples;
}

std::string program_of(const std::vector<Sample>& samples, const std::string& header) {
  std::string kernels = fmt::format("#include \"{}\"\n", header);
  std::string calls;
  for (const Sample& sample : samples) {
    kernels += fmt::format("KERNEL({}, {}, {})\n", sample.name, sample.type, sample.body);
    calls +=
        fmt::format("exercise<{1}>(\"{0}\", {0}, {2});\n", sample.name, sample.type, sample.stride);
  }
  return kernels + "int main() {\n" + calls + "}\n";
}

/// Under 0 the inputs; under each count of items, the outputs.
using Printed = std::map<int, Numbers>;

std::map<std::string, Printed> read_printed(std::string_view text) {
  std::map<std::string, Printed> kernels;
  for (std::string_view line : split_lines(text)) {
    Printed& printed = kernels[std::string(take_word(line))];
    Numbers& numbers = printed[static_cast<int>(leading_number(take_word(line)))];
    while (!line.empty()) numbers.push_back(std::strtold(take_word(line).data(), nullptr));
  }
  return kernels;
}

bool same_bits(long double a, long double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

/// `choice` settles what a formula leaves open: the first element of each array, and fusions.
bool gives_item(const Formula& formula, const Sample& sample, const Printed& printed, int count,
                int item, int choice) {
  int stride = 1;
  TermFormat data = TermFormat::none;
  for (const Node& node : formula.nodes) {
    stride = std::max(stride, node.offset + 1);
    if (node.kind == TermKind::element) data = node.format;
  }
  Numbers results(formula.results.size());
  for (int start = 0; start < (formula.recurs ? count : 1); start += stride) {
    results = evaluate(
        formula,
        [&](const Node& node) {
          if (node.kind == TermKind::merged) return results.at(node.source);
          const int array = node.source - 2;
          const int first = item * sample.stride + (choice >> array & 1) % sample.stride;
          return printed.at(0).at(array * array_length + first + start + node.offset);
        },
        choice >> 3);
  }
  return same_bits(formula.recurs ? rounded_to(data, results[0]) : results[0],
                   printed.at(count)[item]);
}

bool gives_all_items(const Formula& formula, const Sample& sample, const Printed& printed,
                     int count) {
  const bool open = has_text(join(formula.lines, ""), "?");
  for (int choice = 0; choice < (open ? 8 << 8 : 8); ++choice) {
    int item = 0;
    // A vector loop may leave the last items of any call to its tail.
    while (item < most_items && (2 * (item % count) >= count ||
                                 gives_item(formula, sample, printed, count, item, choice)))
      ++item;
    if (item == most_items) return true;
  }
  return false;
}

/// Every formula must give the bits of some path; where all are derived, every path has one.
/// Returns the number of samples that have a formula.
std::size_t check_formulas(const Listing& listing, const std::vector<Sample>& samples,
                           const std::string& output, Modes modes = {}) {
  const std::map<std::string, Printed> printed = read_printed(output);
  std::size_t derived = 0;
  for (const Sample& sample : samples) {
    SCOPED_TRACE(fmt::format("{} {}: {}", view_name(listing.view), sample.type, sample.body));
    Formulas found = derive_formulas(with_callees(listing, sample.name),
                                     entry_parameters({"a", "b", "c", "out"}), modes);
    std::erase_if(found.formulas,
                  [&](const Formula& formula) { return formula.recurs != sample.sums; });
    std::set<int> explained;
    for (const Formula& formula : found.formulas) {
      bool holds = false;
      for (int count = 1; count <= most_items; count *= 2) {
        if (!gives_all_items(formula, sample, printed.at(sample.name), count)) continue;
        explained.insert(count);
        holds |= !sample.sums || count > 2;
      }
      EXPECT_TRUE(holds) << join(formula.lines, "; ");
    }
    if (found.complete && !sample.sums) {
      EXPECT_EQ(explained.size(), 7U);
    }
    derived += found.formulas.empty() ? 0 : 1;
  }
  return derived;
}

bool cpu_runs(const std::string& command) {
  if (has_text(command, "-v4")) return HAS_X86_FEATURE("avx512vl");
  return !has_text(command, "-v3") || HAS_X86_FEATURE("avx2");
}

class HostFormulas : public testing::TestWithParam<std::string> {
 protected:
  static fs::path runner(const std::string& bits) {
    static const ScratchFolder scratch;
    fs::path object = scratch.path() / (bits + ".o");
    if (!fs::exists(object))
      output_of({"g++", bits, "-std=c++17", "-c", programs_folder() / "runner.cpp", "-o", object},
                {});
    return object;
  }
};

TEST_P(HostFormulas, GiveTheBitsThatTheProgramPrints) {
  SKIP_UNLESS_X86("runs x86 code");
  const std::string& command = GetParam();
  const std::string bits = has_text(command, "-m32") ? "-m32" : "-m64";
  if (!can_build(command) || !cpu_runs(command)) GTEST_SKIP() << "cannot build or run " << command;
  const ScratchFolder scratch;
  // The order in which the lanes of a vectorised sum are joined is in no formula.
  const auto samples =
      samples_of({"float", "double", "long double"}, static_cast<unsigned>(command.size()),
                 !has_text(command, "fast-math"));
  write_file(scratch.path() / "kernels.cpp",
             program_of(samples, programs_folder() / "harness.hpp"));
  output_of(shell_split(command + " -c kernels.cpp"), scratch.path());
  const bool short_x87 = has_text(command, "-mpc64");
  output_of(
      {"g++", bits, short_x87 ? "-mpc64" : "-mpc80", "kernels.o", runner(bits), "-o", "kernels"},
      scratch.path());
  EXPECT_EQ(check_formulas(listing_of(View::x86, scratch.path() / "kernels.o"), samples,
                           output_of({scratch.path() / "kernels"}, {}),
                           {.x87 = short_x87 ? 0x27fU : 0x37fU}),
            samples.size());
}

INSTANTIATE_TEST_SUITE_P(
    Flags, HostFormulas,
    testing::Values("g++ -O0", "g++ -O2", "g++ -O3 -march=x86-64-v3",
                    "g++ -O3 -march=x86-64-v3 -ffast-math",
                    "g++ -O3 -march=x86-64-v4 -mprefer-vector-width=512", "g++ -O0 -mfpmath=387",
                    "g++ -O2 -m32 -fno-math-errno", "g++ -O1 -m32 -mpc64",
                    "g++ -O2 -mfpmath=387 -ffloat-store", "clang++ -O0 -march=x86-64-v3",
                    "clang++ -O2 -fno-math-errno", "clang++ -O3 -march=x86-64-v3 -ffast-math",
                    "clang++ -O2 -m32 -fno-math-errno"));

class DeviceFormulas : public testing::TestWithParam<std::string> {};

TEST_P(DeviceFormulas, GiveTheBitsThatTheGpuPrints) {
  const auto nvcc = find_tool("nvcc");
  if (!nvcc || !find_tool("nvdisasm") || !fs::exists("/dev/nvidiactl"))
    GTEST_SKIP() << "needs nvcc, nvdisasm and an NVIDIA GPU";
  const ScratchFolder scratch;
  const auto samples = samples_of({"float", "double", "__half", "__nv_bfloat16"},
                                  static_cast<unsigned>(GetParam().size()), true);
  write_file(scratch.path() / "kernels.cu", program_of(samples, programs_folder() / "runner.cpp"));
  output_of({*nvcc, "-std=c++17", "-arch=native", "-lineinfo", "--keep", GetParam(), "kernels.cu",
             "-o", "kernels"},
            scratch.path());
  const std::string output = output_of({scratch.path() / "kernels"}, {});
  int views = 0;
  for (const auto& entry : fs::directory_iterator(scratch.path())) {
    const std::string name = entry.path().filename();
    if (!name.starts_with("kernels.") || !(name.ends_with(".ptx") || name.ends_with(".cubin")))
      continue;
    const View view = name.ends_with(".ptx") ? View::ptx : View::sass;
    // SASS has no formula for a division or a root.
    EXPECT_GE(check_formulas(listing_of(view, entry.path()), samples, output),
              samples.size() / (view == View::ptx ? 2 : 4));
    ++views;
  }
  EXPECT_EQ(views, 2);
}

INSTANTIATE_TEST_SUITE_P(Flags, DeviceFormulas,
                         testing::Values("-fmad=true", "-fmad=false", "--ftz=true"));

}  // namespace
}  // namespace fpmatrix::code
