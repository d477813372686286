#pragma once

#include <map>

#include "driver/build/builder.hpp"
#include "driver/subject/program/program.hpp"

namespace fpmatrix::program {

/// Returns the standard headers that a C++ source includes first. Any other header ends the list.
Strings leading_headers(std::string_view source);

/// Precompiles the leading_headers once for all compilations that can share them. Parsing them
/// takes most of the compile time of a small C++ program.
class PrecompiledHeaders {
 public:
  /// Counts a compilation that is about to be made.
  void expect(const Build& build, const Source& source);

  /// Builds the headers that enough compilations have asked for.
  void make(build::Builder builder, const std::string& label);

  /// Makes the step use its precompiled header, if one has been built.
  void use(const Build& build, const Source& source, build::Step& step);

 private:
  struct Header {
    Build build;
    fs::path folder;
    Strings includes;
    int uses = 0;
    bool tried = false;
    fs::path file;  ///< The precompiled file, or empty if it has not been built.
  };

  /// Returns the header for a compilation, or null if it cannot use one.
  Header* header_for(const Build& build, const Source& source);

  std::map<fs::path, Strings> includes_;  ///< The leading headers of each source.
  std::map<Strings, Header> headers_;
};

}  // namespace fpmatrix::program
