#include "driver/experiment/runs/maths_table.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/error.hpp"
#include "support/process.hpp"
#include "support/resources.hpp"

namespace fpmatrix::experiment {

using maths_calls::Table;

MathsTable::MathsTable(const fs::path& scratch) : file_(fs::absolute(scratch) / "maths-calls") {
  write_file(file_, "");
  fs::resize_file(file_, sizeof(Table));
  const int file = open(file_.c_str(), O_RDWR | O_CLOEXEC);
  void* memory = mmap(nullptr, sizeof(Table), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (memory == MAP_FAILED) throw Error("cannot map {}: {}", file_.string(), std::strerror(errno));
  table_ = static_cast<Table*>(memory);
}

MathsTable::~MathsTable() {
  munmap(table_, sizeof(Table));
  unlink(file_.c_str());
}

program::RunOptions MathsTable::options() const {
  return {.environment = {{maths_calls::table_variable, file_}}, .preloaded = "fpmatrix-maths.so"};
}

program::RunOptions MathsTable::recording() {
  table_->is_recording = true;
  return options();
}

program::RunOptions MathsTable::taking_all_results() {
  table_->is_recording = table_->new_sites_keep_own = false;
  return options();
}

program::RunOptions MathsTable::taking_results_of(const Subset& calls) {
  table_->new_sites_keep_own = true;
  for (std::size_t i = 0; i < table_->sites.size(); ++i)
    table_->sites[i].keeps_own = !contains(calls, i);
  return options();
}

std::vector<DifferingCall> MathsTable::differing_calls() const {
  std::vector<DifferingCall> calls;
  for (const maths_calls::Site& site : table_->sites) {
    if (site.id == 0) break;
    calls.push_back({site.first, site.recorded, site.symbol.data(), site.binary.data(),
                     static_cast<std::int64_t>(site.return_address)});
  }
  return calls;
}

std::vector<maths_calls::Call> MathsTable::samples() const {
  std::vector<maths_calls::Call> calls;
  for (const maths_calls::Samples& samples : table_->samples) {
    calls.insert(calls.end(), samples.calls.begin(),
                 samples.calls.begin() + std::min(samples.count.load(), samples.calls.size()));
  }
  return calls;
}

std::string name_of(const maths_calls::Call& call) {
  return maths_calls::function_names.at(call.index() / 2) + std::string(call.is_single ? "f" : "");
}

std::optional<double> correctly_rounded(const maths_calls::Call& call) {
  const auto helper = find_helper("fpmatrix-rounded");
  if (!helper) return std::nullopt;
  const Finished answer =
      run_process({.words = {*helper, maths_calls::function_names.at(call.index() / 2),
                             call.is_single ? "32" : "64", fmt::format("{:a}", call.arguments[0]),
                             fmt::format("{:a}", call.arguments[1])},
                   .timeout_seconds = 10});
  return answer.ok() ? std::optional(std::strtod(answer.out.c_str(), nullptr)) : std::nullopt;
}

}  // namespace fpmatrix::experiment
