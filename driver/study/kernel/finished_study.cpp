#include "driver/study/kernel/finished_study.hpp"

#include "driver/code/reader.hpp"
#include "driver/report/results/document.hpp"
#include "driver/report/results/output_folder.hpp"
#include "driver/study/saved_study.hpp"
#include "support/digest.hpp"
#include "support/resources.hpp"
#include "support/shortcuts.hpp"

namespace fpmatrix::study {
namespace {

const std::string cache_key_file = "finished";

}  // namespace

FinishedStudy::FinishedStudy(const StudyRequest& request, const StudySetup& setup,
                             const std::vector<kernel::KernelFile>& kernels)
    : request_(request) {
  if (!takes_shortcuts || request.command.is_null() || is_to_be_saved(request) ||
      request.budget_seconds > 0)
    return;
  Digest digest;
  digest.add(digest_of_file_dates({"variants", "kernels/libraries"}))
      .add(dump_json(request.command));
  digest.add(setup.machine.identity()).add(setup.matrix_name);
  for (const toolchain::Compiler& compiler : setup.compilers)
    digest.add(compiler.path.string()).add(compiler.identity);
  for (const plan::Configuration& variant : setup.plan) digest.add(variant.id());
  for (const auto& [variant, precisions] : setup.precision_limits)
    digest.add(variant.id()).add(precisions);
  for (const kernel::KernelFile& kernel : kernels)
    digest.add(kernel.path.string()).add(kernel.source);
  for (const code::View view : {code::View::x86, code::View::sass}) {
    digest.add(code::disassembly_command(view, "").value_or(Strings()));
  }
  inputs_digest_ = digest.hex();
}

std::string FinishedStudy::cache_key() const {
  std::set<std::string> listings;
  std::error_code none;
  for (const auto& entry : fs::directory_iterator(fs::path(request_.output) / "code", none)) {
    listings.insert(entry.path().filename());
  }
  return Digest()
      .add(inputs_digest_)
      .add(fs::canonical(request_.output).string())
      .add(read_file(results::results_file(request_.output)))
      .add(Strings(listings.begin(), listings.end()))
      .hex();
}

Json FinishedStudy::cached_results() const {
  const fs::path file = request_.work_folder() / cache_key_file;
  if (inputs_digest_.empty() || !fs::exists(file) ||
      !fs::exists(results::results_file(request_.output)))
    return {};
  const results::StudyFolder held(request_.output);
  if (read_file(file) != cache_key() || !build::listed_steps_are_current(request_.work_folder()))
    return {};
  Json document = results::load(request_.output);
  fmt::print(stderr, "fpmatrix: nothing has changed since {}, so these are that run's results\n",
             document.at("created").get<std::string>());
  if (std::exchange(document["study"]["compiles"], 0) != 0) {
    results::save(document, request_.output);
    write_file(file, cache_key());
  }
  return document;
}

void FinishedStudy::mark_cached(const Json& document, const build::Builder& builder) const {
  const fs::path file = request_.work_folder() / cache_key_file;
  fs::remove(file);
  const Json& variants = document.at("variants");
  if (inputs_digest_.empty() || std::any_of(variants.begin(), variants.end(), results::has_failed))
    return;
  builder.list_steps();
  write_file(file, cache_key());
}

}  // namespace fpmatrix::study
