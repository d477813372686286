#include "driver/build/builder.hpp"

#include <cstdio>
#include <unordered_set>

#include "driver/build/depfile.hpp"
#include "driver/build/include_folders.hpp"
#include "driver/build/input_dates.hpp"
#include "driver/build/ninja_file.hpp"
#include "driver/build/write_guard.hpp"
#include "support/digest.hpp"
#include "support/disk.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/resources.hpp"
#include "support/shortcuts.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::build {
namespace {

const std::string ninja_rule = "bar = |\nrule step\n  command = $script\n  description = $name\n";
const std::string all_steps_file = "all.ninja";

}  // namespace

Builder::Builder(const fs::path& folder, int jobs) : folder_(fs::absolute(folder)), jobs_(jobs) {
  fs::create_directories(folder_);
  folder_ = fs::canonical(folder_);
  forget_builds_of_replaced_inputs(folder_);
}

fs::path Builder::output_of(const Step& step) const {
  Digest digest;
  digest.add(step.command).add(step.tool_identity).add(step.folder.string());
  for (const fs::path& input : step.inputs) digest.add(input.string());
  return folder_ / (digest.hex() + fs::path(step.name).extension().string());
}

fs::path Builder::add(const Step& step) {
  fs::path output = output_of(step);
  if (steps_.emplace(output, step).second) queued_.push_back(output);
  return output;
}

void Builder::build(const std::string& label) {
  if (queued_.empty()) return;
  std::string manifest = ninja_rule;
  std::stable_partition(queued_.begin(), queued_.end(),
                        [&](const fs::path& output) { return steps_.at(output).is_slow; });
  // Ninja stops at once if an input is missing, so a step whose input failed is left out.
  std::set<fs::path> written;
  for (const fs::path& output : std::exchange(queued_, {})) {
    const Step& step = steps_.at(output);
    const bool ready = std::all_of(step.inputs.begin(), step.inputs.end(), [&](auto& input) {
      return !steps_.contains(input) || written.contains(input) || outcome(input).ok;
    });
    if (!ready) continue;
    // A killed step may leave a truncated depfile, which would stop Ninja.
    if (!fs::exists(output)) fs::remove(output.string() + ".d");
    manifest += ninja_edge(step, output);
    written.insert(output);
  }
  write_file(folder_ / "build.ninja", manifest);

  Progress progress(label);
  // LC_ALL=C keeps compilers' messages in English, because fpmatrix parses them.
  // SOURCE_DATE_EPOCH fixes __DATE__ and __TIME__, or no two builds would print the same.
  Command ninja{
      .words = {"ninja", "-k", "0", "-j", std::to_string(jobs_)},
      .folder = folder_,
      .environment = {
          {"NINJA_STATUS", "[%f/%t] "}, {"LC_ALL", "C"}, {"SOURCE_DATE_EPOCH", "946684800"}}};
  guard_users_folders(written, ninja);
  if (takes_shortcuts) use_servers(written, ninja);
  ninja.on_line = [&](std::string_view line) {
    std::size_t done = 0;
    std::size_t total = 0;
    if (std::sscanf(std::string(line).c_str(), "[%zu/%zu]", &done, &total) != 2) return;
    const std::string_view name = line.substr(line.find(' ') + 1);
    ++commands_run_[fs::path(name).extension()];
    if (!label.empty()) progress.set(done, total, name);
  };
  const Finished finished = run_process(ninja);
  if (!finished.ok()) {
    std::string messages = finished.err;
    for (const fs::path& output : written) {
      if (!fs::exists(output) && fs::exists(log_path(output))) {
        messages += read_file(log_path(output));
      }
    }
    for (const std::string_view line : split_lines(finished.out)) {
      if (line.starts_with("ninja: ") || line.starts_with("/bin/sh: ")) (messages += line) += '\n';
    }
    require_room(folder_, messages);
    // If Ninja stopped for any reason but a failed step, outputs that it did not reach may be
    // stale.
    if (!has_text(messages, "stopped: subcommand") && !has_text(messages, "previous errors")) {
      throw Error("ninja failed in {} ({}): {:.2000}", folder_.string(), finished.describe(),
                  trim(finished.out + finished.err));
    }
  }
  note_inputs(written);
}

/// Keeps flags such as -Wl,-Map=FILE from writing in the folders where the steps run.
void Builder::guard_users_folders(const std::set<fs::path>& outputs, Command& ninja) const {
  std::set<fs::path> folders;
  for (const fs::path& output : outputs) folders.insert(steps_.at(output).folder);
  folders.erase("");
  folders.insert(fs::current_path());
  WriteGuard{.kept = {folders.begin(), folders.end()}, .free = {folder_}}.apply_to(ninja);
}

/// Starts a server for each compiler that has enough new steps to repay it.
void Builder::use_servers(const std::set<fs::path>& outputs, Command& ninja) const {
  constexpr int fewest_steps = 3;
  std::map<std::string, int> counts;
  Strings compilers;
  for (const fs::path& output : outputs) {
    const Step& step = steps_.at(output);
    if (step.may_use_server && step.launcher.empty() && !fs::exists(output) &&
        ++counts[step.command.front()] == fewest_steps)
      compilers.push_back(step.command.front());
  }
  if (compilers.empty()) return;
  Strings words{helper_folder() / "fpmatrix-compile", "--serve",
                name_to_preload("fpmatrix-server.so")};
  append(words, compilers);
  words.emplace_back("--");
  ninja.words.insert(ninja.words.begin(), words.begin(), words.end());
}

void Builder::note_inputs(const std::set<fs::path>& outputs) const {
  std::unordered_set<std::string> names;
  std::set<fs::path> searched;
  for (const fs::path& output : outputs) {
    const Step& step = steps_.at(output);
    names.insert(step.inputs.begin(), step.inputs.end());
    const fs::path depfile = output.string() + ".d";
    if (!fs::exists(depfile)) continue;
    searched.merge(include_folders(step.command, folder_ / step.folder));
    for (std::string& name : make_depfile_plain(depfile, folder_ / step.folder))
      names.insert(std::move(name));
  }
  std::set<fs::path> inputs;
  for (const std::string& name : names) {
    // Files in the builder's folder are named by digest, so their dates are not needed.
    if (name.starts_with('.') || !lies_in(name, folder_)) inputs.insert(folder_ / name);
  }
  note_input_dates(folder_, inputs, searched);
}

void Builder::list_steps() const {
  std::string manifest = ninja_rule;
  for (const auto& [output, step] : steps_) {
    // Any failed step here is a flag probe, because a study with other failures is not cached.
    if (outcome(output).ok || fs::exists(refusal_path(output)))
      manifest += ninja_edge(step, output);
  }
  write_file(folder_ / all_steps_file, manifest);
}

bool listed_steps_are_current(const fs::path& folder) {
  forget_builds_of_replaced_inputs(folder);
  const Finished asked =
      run_process({.words = {"ninja", "-n", "-f", all_steps_file}, .folder = folder});
  return asked.ok() && has_text(asked.out, "no work to do");
}

Outcome Builder::outcome(const fs::path& output) const {
  const Step& step = steps_.at(output);
  for (const fs::path& input : step.inputs) {
    if (!steps_.contains(input)) continue;
    if (Outcome earlier = outcome(input); !earlier.ok) return earlier;
  }
  return {.ok = fs::exists(output) && !fs::exists(refusal_path(output)),
          .log = fs::exists(log_path(output)) ? read_file(log_path(output)) : "",
          .command = command_writing({.command = step.shown.empty() ? step.command : step.shown},
                                     output, output)};
}

}  // namespace fpmatrix::build
