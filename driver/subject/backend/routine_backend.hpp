#pragma once

#include "driver/subject/backend/backend.hpp"

namespace fpmatrix::backend {

/// A back end that has its own code for standard routines, and compiles no kernel. It runs the
/// float and double cases that declare one of its routines.
class RoutineBackend : public Backend {
 public:
  RoutineBackend(const toolchain::Machine& machine, std::vector<Standard::Kind> routines)
      : machine_(machine), routines_(std::move(routines)) {}

  [[nodiscard]] bool has(const host_ref::Precision& precision) const override {
    return precision.name == "f32" || precision.name == "f64";
  }
  [[nodiscard]] bool serves(const Standard& routine) const override {
    return contains(routines_, routine.kind);
  }
  [[nodiscard]] std::string math_library(const plan::Configuration& /*unused*/) const override {
    return {};
  }
  [[nodiscard]] std::string entry(const std::string& /*symbol*/, const std::string& /*parameters*/,
                                  const std::string& /*call*/) const override {
    return {};
  }
  [[nodiscard]] std::string entry_table(const Strings& /*symbols*/) const override { return {}; }

  // By default nothing is linked, and the compiled file is the program.
  [[nodiscard]] build::Step link(const plan::Configuration& configuration,
                                 const std::vector<fs::path>& /*compiled*/) const override {
    return compile(configuration, {}, false);
  }
  LinkedFiles finish(build::Builder& /*builder*/, const plan::Configuration& /*configuration*/,
                     const fs::path& compiled) const override {
    return {compiled};
  }

 protected:
  const toolchain::Machine& machine_;

 private:
  std::vector<Standard::Kind> routines_;
};

}  // namespace fpmatrix::backend
