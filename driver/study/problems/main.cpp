// Runs the five problems, and writes FOLDER/problems.json and a page for each.
#include <charconv>

#include "driver/report/python.hpp"
#include "driver/study/problems/studies.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/parallel.hpp"

namespace fpmatrix::problems {
namespace {

constexpr int problems_schema = 1;

long largest_size(const Strings& arguments) {
  if (arguments.size() < 2) return largest_reported_size;
  long size = 0;
  const char* end = arguments[1].data() + arguments[1].size();
  if (std::from_chars(arguments[1].data(), end, size).ptr != end || size < 64) {
    throw Error("the sweep's largest n must be a number from 64, not '{}'", arguments[1]);
  }
  return size;
}

void run_problems(const Strings& arguments) {
  if (arguments.empty() || arguments.size() > 2 || arguments[0].starts_with('-')) {
    throw Error("usage: fpmatrix-problems FOLDER [LARGEST-N]");
  }
  const long largest = largest_size(arguments);
  const fs::path folder = fs::absolute(arguments[0]);
  Studies studies(folder / "studies", available_cores());
  const Json problems = {{"cube", cube(studies)},
                         {"strided_dot", strided_dot(studies)},
                         {"gram", gram(studies)},
                         {"complex_product", complex_product(studies)},
                         {"gemv_sweep", gemv_sweep(studies, largest)}};
  Json document = {{"schema", problems_schema}};
  document.update(studies.setup());
  document.update(problems);
  write_file(folder / "problems.json", dump_json(document));
  fmt::print("{}", report::run_report_module("fpmatrix_report.problems",
                                             {folder / "problems.json", "-o", folder}));
}

}  // namespace
}  // namespace fpmatrix::problems

int main(int argc, char** argv) {
  using namespace fpmatrix;
  catch_interrupts();
  try {
    problems::run_problems(Strings(argv + 1, argv + argc));
  } catch (const Interrupted&) {
    return 130;
  } catch (const std::exception& error) {
    fmt::print(stderr, "fpmatrix-problems: error: {}\n", error.what());
    return 2;
  }
}
