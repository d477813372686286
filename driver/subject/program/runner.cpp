#include "driver/subject/program/runner.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>

#include "driver/build/write_guard.hpp"
#include "driver/toolchain/machine.hpp"
#include "support/digest.hpp"
#include "support/disk.hpp"
#include "support/process.hpp"
#include "support/process_starts.hpp"

namespace fpmatrix::program {
namespace {

/// Returns the value for LD_LIBRARY_PATH. The loader splits it at ':' and ';', so a folder with
/// either in its name is replaced by a symbolic link.
std::string library_path(Strings folders, const fs::path& root, const fs::path& from) {
  for (int number = 0; std::string & folder : folders) {
    if (folder.find_first_of(":;") == std::string::npos) continue;
    const fs::path link = root / fmt::format("libraries-{}", ++number);
    fs::create_directory_symlink(folder, link);
    folder = link.lexically_relative(from);
  }
  return join(folders, ":");
}

/// Returns the folders that hold the shared libraries which the program links against.
Strings library_folders(const Program& program) {
  Strings folders;
  for (const Link& link : program.links) {
    for (const std::string& word : link.texts()) {
      if (word.starts_with("-L")) folders.push_back(link.folder / word.substr(2));
      if (word.starts_with('/') && is_link_input(word))
        folders.push_back(fs::path(word).parent_path());
    }
  }
  return folders;
}

const std::string emulated_suffix = ".emulated";

/// Returns a script that stands for an executable of another processor, and runs it from beside
/// itself. The libraries that fpmatrix preloads are not for that processor.
fs::path emulating_script(const fs::path& folder, Architecture architecture) {
  fs::path script = folder / emulator_of(architecture);
  const std::lock_guard writing(process_starts);
  if (fs::exists(script)) return script;
  write_file(script,
             fmt::format("#!/bin/sh\nexec {} -U LD_PRELOAD -U LD_AUDIT -0 \"$0\" \"$0{}\" \"$@\"\n",
                         emulator_of(architecture), emulated_suffix));
  fs::permissions(script, fs::perms::owner_exec, fs::perm_options::add);
  return script;
}

bool has_shared_library(const Program& program) {
  return std::any_of(program.links.begin(), program.links.end(),
                     [](const Link& link) { return link.kind == Link::Kind::shared_library; });
}

/// Returns whether srun's messages show that the job is still queued. Unlike a kernel's runner, a
/// user's program does not report that it has started.
bool waits_in_slurm(std::string_view /*out*/, std::string_view err) {
  const std::string_view start = err.substr(0, 1 << 14);
  return (has_text(start, "queued and waiting") && !has_text(start, "has been allocated")) ||
         (has_text(start, "step creation temporarily") && !has_text(start, "Step created"));
}

}  // namespace

Limits limits_from(const Run& finished, double slack, double least_cpu_seconds) {
  // The clock's tick is 10 ms on some systems.
  const double cpu_seconds = std::max(least_cpu_seconds, slack * (finished.cpu_seconds + 0.002));
  return {.seconds = std::max(10 + 10 * cpu_seconds, slack * finished.seconds),
          .cpu_seconds = cpu_seconds,
          .output = std::clamp<std::size_t>(100 * finished.output_bytes(), 4 << 20, output_limit)};
}

Runner::Runner(Program program, const fs::path& folder)
    : program_(std::move(program)),
      folder_(fs::weakly_canonical(fs::absolute(folder))),
      data_(find_data_files(program_)),
      is_complete_(data_.complete) {
  keep_standard_input(program_, folder_ / "input");
  if (!program_.standard_input.empty()) input_ = program_.standard_input;
  // Python's caches hold dates and paths, and are no results.
  const char* pytest_options = std::getenv("PYTEST_ADDOPTS");
  environment_ = {{"ASAN_OPTIONS", "detect_leaks=0:verify_asan_link_order=0"},
                  {"PYTHONDONTWRITEBYTECODE", "1"},
                  {"PYTEST_ADDOPTS", fmt::format("-p no:cacheprovider {}",
                                                 pytest_options != nullptr ? pytest_options : "")}};
}

std::string Runner::inputs_digest() const {
  Digest digest;
  digest.add(program_.arguments).add(program_.run_command).add(program_.launcher);
  digest.add(program_.output_files).add(read_file(input_));
  digest.add(std::to_string(static_cast<int>(program_.digits)));
  for (const auto& [path, original] : data_.paths) {
    // An unreadable file is skipped, because the program cannot read it either.
    if (original.empty() || access(original.c_str(), R_OK) != 0) continue;
    // A file that is neither named nor read may be the log of this fpmatrix command.
    if (!data_.named.contains(path) && !used_.contains(path)) continue;
    digest.add(path.string());
    if (fs::file_size(original) <= output_limit) {
      digest.add(read_file(original));
    } else {
      digest.add(fmt::format("{} {}", fs::file_size(original),
                             fs::last_write_time(original).time_since_epoch().count()));
    }
  }
  return digest.hex();
}

std::unique_ptr<RunFolder> Runner::take_folder() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) {
    // All names have the same length, so that the program's stack starts at the same depth.
    return std::make_unique<RunFolder>(folder_ / fmt::format("{:04}", ++folders_made_), data_);
  }
  auto folder = std::move(idle_.back());
  idle_.pop_back();
  folder->follow(data_);
  return folder;
}

std::string Runner::relocated(const std::string& argument, const RunFolder& folder) const {
  const std::size_t start = argument.starts_with('/') ? 0 : argument.find('=') + 1;
  const std::string path = argument.substr(start);
  const bool ours = lies_in(path, program_.folder) ||
                    (path.starts_with('/') && contains(program_.output_files, path));
  return ours ? argument.substr(0, start) + folder.root().string() + path : argument;
}

/// Points the absolute paths in the text that lie in the user's folder at their copies. An
/// installed program or tree there is left alone, unless the project is rebuilt and may have
/// products in it.
std::string Runner::relocated_paths(const std::string& text, const Runnable& runnable,
                                    const RunFolder& folder) const {
  constexpr const char* separators = " \t\n'\"`:;,=|&<>()";
  const bool is_rebuilt = !program_.original_folder.empty();
  const std::string& own = is_rebuilt ? program_.original_folder : program_.folder;
  const std::string copy = folder.copy_of(program_.folder);
  // The text may be a shell command, in which the copy's path cannot be quoted.
  if (own == "/" || copy.find_first_of(separators + std::string("$*?[\\")) != std::string::npos)
    return text;
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = text.find(own); at != text.npos; at = text.find(own, at + own.size())) {
    const std::size_t end = text.find_first_of(separators, at + own.size());
    const std::string below = text.substr(at + own.size(), end - at - own.size());
    const bool is_whole = (at == 0 || std::strchr(separators, text[at - 1]) != nullptr) &&
                          (below.empty() || below.starts_with('/'));
    const fs::path place = fs::path(program_.folder.native() + below).lexically_normal();
    const bool is_product = place == program_.run_as || runnable.plugins.contains(place);
    const bool stays =
        fs::is_directory(own + below) ? !is_rebuilt : access((own + below).c_str(), X_OK) == 0;
    if (!is_whole || (stays && !is_product)) continue;
    (result += text.substr(done, at - done)) += copy;
    done = at + own.size();
  }
  return result + text.substr(done);
}

Run Runner::run(const fs::path& executable, const Limits& limits, const RunOptions& options) {
  Runnable runnable = Runnable::read(executable);
  Launch& launch = runnable.launch;
  if (launch.launcher.empty()) launch.launcher = program_.launcher;
  if (launch.command.empty()) launch.command = program_.run_command;
  Run first = run_with_its_data(runnable, limits, options);
  if (first.succeeded || first.stopped_early || launch.launcher.empty()) return first;
  // The launcher may be at fault. probe_machine throws if it has stopped working.
  toolchain::probe_machine(launch.launcher);
  return run_with_its_data(runnable, limits, options);
}

Command Runner::command_for(const Runnable& runnable, const Limits& limits,
                            const RunOptions& options, RunFolder& folder) const {
  for (const std::string& name : program_.output_files)
    fs::create_directories(folder.copy_of(program_.folder / name).parent_path());
  const Launch& launch = runnable.launch;
  const bool in_shell = !launch.command.empty();
  const fs::path program = folder.copy_of(in_shell ? program_.run_as : bare_executable);
  const Architecture architecture = architecture_of(runnable.executable);
  const auto place_at = [&](const fs::path& file, const fs::path& copy) {
    const bool is_emulated = file == runnable.executable && architecture != native_architecture;
    folder.add_binary(is_emulated ? emulating_script(folder_, architecture) : file, copy);
    if (is_emulated) folder.add_binary(file, copy.native() + emulated_suffix);
  };
  if (!runnable.executable.empty()) place_at(runnable.executable, program);
  for (const auto& [place, file] : runnable.plugins) place_at(file, folder.copy_of(place));
  // A process that never ends, such as a server, is not waited for at length in every run.
  const double usual_wait = program_.timeout_seconds > 0 ? program_.timeout_seconds : child_seconds;
  Command command{.words = launch.launcher,
                  .folder = folder.copy_of(program_.folder),
                  .input = input_,
                  .environment = environment_,
                  .timeout_seconds = limits.seconds,
                  .output_limit = limits.output,
                  .cpu_seconds_limit = limits.cpu_seconds,
                  .file_size_limit = file_limit,
                  .wait_for_children_seconds = leaves_process_ ? 0.2 : usual_wait};
  if (const char* modules = std::getenv("PYTHONPATH"))
    command.environment["PYTHONPATH"] = relocated_paths(modules, runnable, folder);
  for (const auto& [name, value] : launch.variables)
    command.environment[name] = relocated_paths(value, runnable, folder);
  command.environment["PWD"] = command.folder;
  Strings libraries = library_folders(program_);
  // A side's own folders come before those that the program was linked against.
  if (const auto own = launch.variables.find("LD_LIBRARY_PATH"); own != launch.variables.end()) {
    const auto folders = split(own->second, ':');
    libraries.insert(libraries.begin(), folders.begin(), folders.end());
  } else if (const char* inherited = std::getenv("LD_LIBRARY_PATH")) {
    for (const std::string_view one : split(inherited, ':')) libraries.emplace_back(one);
  }
  // Each build's libraries lie beside its executable, under names of their own.
  if (has_shared_library(program_)) {
    const auto& plugins = runnable.plugins;
    libraries.insert(
        libraries.begin(),
        (plugins.empty() ? runnable.executable : plugins.begin()->second).parent_path());
  }
  if (!libraries.empty())
    command.environment["LD_LIBRARY_PATH"] = library_path(libraries, folder.root(), command.folder);
  command.environment.insert(options.environment.begin(), options.environment.end());
  if (options.stops_at_line) {
    // Each attempt has a copy, because the test keeps count of the lines.
    command.stops_at_line = [test = options.stops_at_line,
                             root = folder.root().string()](std::string_view line) {
      return !build::is_preload_error(line) && test(replace_all(std::string(line), root, ""));
    };
  }
  if (!options.preloaded.empty()) append(command.words, build::preloading(options.preloaded));
  if (const Digits digits = options.digits.value_or(program_.digits);
      digits != Digits::as_written) {
    command.environment["FPMATRIX_DIGITS"] = digits == Digits::in_streams ? "streams" : "strings";
    append(command.words, build::preloading("fpmatrix-digits.so"));
  }
  append(command.words, options.launcher);
  if (in_shell) {
    append(command.words, {"env", build::start_assignment()});
    const std::string more = program_.arguments.empty() ? "" : " \"$@\"";
    append(command.words,
           {"/bin/sh", "-c", relocated_paths(launch.command, runnable, folder) + more, "sh"});
  } else {
    command.words.push_back(program);
  }
  for (const std::string& argument : program_.arguments)
    command.words.push_back(relocated(argument, folder));
  if (!launch.launcher.empty()) command.is_queued = waits_in_slurm;
  return command;
}

/// Notes the files that a run used. Returns true if it missed some, which later runs will have.
bool Runner::supply_missed_files(const UsedPaths& used, const RunFolder& folder) {
  std::set<fs::path> missed = files_needed_for(used, program_);
  const std::lock_guard lock(mutex_);
  used_.insert(missed.begin(), missed.end());
  std::erase_if(missed, [&](const fs::path& path) { return folder.has_copy_of(path); });
  if (!missed.empty()) supply(missed, data_);
  return !missed.empty();
}

Run Runner::run_with_its_data(const Runnable& runnable, const Limits& limits,
                              const RunOptions& options) {
  for (;;) {
    std::unique_ptr<RunFolder> folder = take_folder();
    folder->reset();
    Command command = command_for(runnable, limits, options, *folder);
    const build::WriteGuard guard{.kept = {program_.folder, program_.original_folder},
                                  .free = {folder_.parent_path()},
                                  .log = folder->root().string() + ".log",
                                  .root = folder->root()};
    guard.apply_to(command);
    Finished finished = run_process(command);
    if (finished.ending == Ending::signalled && finished.code == SIGXFSZ)
      finished.ending = Ending::too_much_output;
    if (finished.left_process) leaves_process_ = true;
    auto events = guard.events();
    UsedPaths used{events[file_guard::used], events[file_guard::listed],
                   events[file_guard::walked]};
    // A static or 32-bit executable cannot report what it opens, so it gets the whole folder.
    // Neither does the loader report a library that it misses.
    const bool cannot_report = events[file_guard::started].empty() && options.launcher.empty();
    if (!is_complete_ &&
        (cannot_report || has_text(finished.out + finished.err, "cannot open shared object")))
      used.trees.push_back(program_.folder);
    std::optional<Run> run;
    if (!supply_missed_files(used, *folder)) {
      run = collect_output(std::move(finished), program_, *folder, events[file_guard::started]);
      // A full disk is an error, and must not be recorded as the build's result.
      if (!run->succeeded || run->streams.size() > 1 || !run->other_files.empty())
        require_room(folder_, "");
    }
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(folder));
    if (run) return std::move(*run);
  }
}

}  // namespace fpmatrix::program
