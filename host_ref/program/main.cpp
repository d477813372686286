// fpmatrix-reference LIBRARY SIZE
//   prints each kernel's problem as JSON.
// fpmatrix-reference LIBRARY SIZE KERNEL PRECISION INPUTS OUTPUT
//   writes the ExactElements and then the ItemReads of one kernel, and prints a summary as JSON.
#include <dlfcn.h>

#include "host_ref/reference/evaluate.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace fpmatrix::host_ref {
namespace {

Json describe(const ReferenceKernel& kernel, int size) {
  const Problem problem = kernel.problem(size);
  Json json = {{"about", problem.about != nullptr ? problem.about : ""},
               {"items", problem.items},
               {"n", problem.n},
               {"accumulates", kernel.run_mixed != nullptr},
               {"routine",
                {problem.routine.kind, problem.routine.columns, problem.routine.column_major,
                 problem.routine.is_complex}},
               {"inputs", Json::array()},
               {"outputs", Json::array()}};
  for (const Input& input : problem.inputs) {
    if (input.name == nullptr) break;
    json["inputs"].push_back({{"name", input.name},
                              {"count", input.count},
                              {"distribution", input.values.distribution},
                              {"low", input.values.low},
                              {"high", input.values.high}});
  }
  for (const Output& output : problem.outputs) {
    if (output.name == nullptr) break;
    json["outputs"].push_back(
        {{"name", output.name}, {"count", output.count}, {"decision", output.is_decision}});
  }
  return json;
}

template <class Record>
std::string bytes_of(const std::vector<Record>& records) {
  return {reinterpret_cast<const char*>(records.data()), records.size() * sizeof(Record)};
}

Json answer(const Strings& arguments) {
  void* library = dlopen(arguments.at(0).c_str(), RTLD_NOW);
  if (library == nullptr) throw Error("{}", dlerror());
  const auto* kernels = static_cast<const ReferenceKernel*>(dlsym(library, "fpmatrix_kernels"));
  const int size = std::stoi(arguments.at(1));
  if (arguments.size() == 2) {
    Json problems = Json::array();
    for (; kernels->problem != nullptr; ++kernels) problems.push_back(describe(*kernels, size));
    return problems;
  }
  const ReferenceKernel& kernel = kernels[std::stoi(arguments.at(2))];
  const Precision& precision = precision_named(arguments.at(3));
  const ExactResult reference =
      evaluate(kernel.problem(size), precision.is_mixed() ? kernel.run_mixed : kernel.run,
               precision.data, precision.data.decode_all(read_file(arguments.at(4))));
  write_file(arguments.at(5), bytes_of(reference.elements) + bytes_of(reference.reads));
  const auto unsettled = std::count_if(reference.elements.begin(), reference.elements.end(),
                                       [](const ExactElement& e) { return e.settled == 0; });
  return {
      {"working_bits", reference.working_bits}, {"unsettled", unsettled}, {"uses", reference.uses}};
}

}  // namespace
}  // namespace fpmatrix::host_ref

int main(int argc, char** argv) {
  using namespace fpmatrix;
  try {
    // The JSON goes on a line of its own, after anything that a kernel printed.
    fmt::print("\n{}\n", dump_json(host_ref::answer(Strings(argv + 1, argv + argc))));
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
