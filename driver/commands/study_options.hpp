#pragma once

#include "driver/commands/program_options.hpp"
#include "driver/study/request.hpp"
#include "driver/study/shards.hpp"

namespace fpmatrix::commands {

/// The options of `fpmatrix study`. A saved study stores them.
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

  /// Returns the options. They point into this object.
  std::vector<Option> options();
  /// Completes `request` from the typed options and, with --resume, from the saved study. Throws
  /// Error for options that conflict.
  void complete_request(Context& context);
  /// Restores the options and the program's arguments from a saved study.
  void restore_from(study::Gathered saved, Context& context);
};

}  // namespace fpmatrix::commands
