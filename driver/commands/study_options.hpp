#pragma once

#include "driver/commands/program_options.hpp"
#include "driver/study/request.hpp"
#include "driver/study/shards.hpp"

namespace fpmatrix::commands {

/// The command line of `fpmatrix study`, which a saved study keeps.
struct StudyOptions {
  study::StudyRequest request;
  ProgramOptions program;
  std::string output;
  std::string resume;
  std::string shard;
  std::string gpu;
  bool build_only = false;
  bool list = false;
  bool no_report = false;

  /// They point into this object.
  std::vector<Option> options();
  /// Completes the request from what was typed, and from the study that it resumes.
  /// Throws Error for options that do not go together.
  void settle(Context& context);
  /// Takes what is studied, and with which arguments, from a saved study.
  void go_on_from(study::Gathered saved, Context& context);
};

}  // namespace fpmatrix::commands
