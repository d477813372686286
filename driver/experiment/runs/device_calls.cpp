#include "driver/experiment/runs/device_calls.hpp"

#include <fmt/format.h>

#include "driver/experiment/program/own_flags.hpp"
#include "driver/experiment/program/switched_builds.hpp"
#include "support/process.hpp"

namespace fpmatrix::experiment {

std::vector<double> results_on_device(ProgramExperiments& experiments,
                                      const std::vector<maths_calls::Call>& calls) {
  if (calls.empty() || !experiments.a().build.compiler.is_cuda()) return {};
  std::set<std::string> cases;
  std::string input;
  for (const maths_calls::Call& call : calls) {
    cases.insert(fmt::format("case {}: v[0] = {}({}); break;", call.index(), name_of(call),
                             call.is_binary() ? "v[1], v[2]" : "v[1]"));
    input += fmt::format("{} {:a} {:a}\n", call.index(), call.arguments[0], call.arguments[1]);
  }
  const std::string text = fmt::format(R"(#include <cstdio>
__global__ void call(double* v) {{
  v += 3 * blockIdx.x;
  switch (static_cast<int>(v[0])) {{ {} }}
}}
int main() {{
  double* v = nullptr;
  int count = 0;
  if (cudaMallocManaged(&v, 3 * sizeof *v * {}) != cudaSuccess) return 1;
  while (count < 3 * {} && std::scanf("%la", v + count) == 1) ++count;
  call<<<count / 3, 1>>>(v);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int i = 0; i < count; i += 3) std::printf("%a\n", v[i]);
}}
)",
                                       fmt::join(cases, " "), calls.size(), calls.size());
  build::Builder builder = experiments.step_builder();
  const fs::path source = write_by_content(builder.folder(), text, ".cu");
  const Build build =
      in_force(experiments.a(), experiments.program()).with({source, "-o", build::output_word});
  const fs::path executable = builder.add({.name = "calls.exe",
                                           .command = build.words(),
                                           .inputs = {source},
                                           .tool_identity = build.compiler.identity,
                                           .bare_names = true});
  builder.build("");
  if (!builder.outcome(executable).ok) return {};
  Command command{.words = experiments.program().launcher,
                  .input = write_by_content(builder.folder(), input, ".calls")};
  command.words.push_back(executable);
  const Finished finished = run_process(command);
  std::vector<double> results;
  for (const std::string_view line : split_lines(finished.out))
    results.push_back(std::strtod(line.data(), nullptr));
  return finished.ok() && results.size() == calls.size() ? results : std::vector<double>();
}

}  // namespace fpmatrix::experiment
