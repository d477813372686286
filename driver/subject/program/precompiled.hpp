#pragma once

#include <map>

#include "driver/build/builder.hpp"
#include "driver/subject/program/program.hpp"

namespace fpmatrix::program {

/// The standard headers that a C++ source begins by including, of those that hold no arithmetic
/// outside their templates. No floating-point flag can change what parsing them gives.
Strings leading_headers(std::string_view source);

/// Parses those headers once for compilations that can share them. That is most of the time that a
/// small C++ program takes to compile.
class PrecompiledHeaders {
 public:
  /// Counts a compilation that is about to be made.
  void expect(const Build& build, const Source& source);

  /// Builds the headers that enough compilations have asked for.
  void make(build::Builder builder, const std::string& label);

  /// Has the step use the header, if one has been made for it.
  void use(const Build& build, const Source& source, build::Step& step);

 private:
  struct Header {
    Build build;
    fs::path folder;
    Strings includes;
    int uses = 0;
    bool tried = false;
    fs::path file;  ///< Empty unless it has been made.
  };

  /// Null for a compilation that cannot have one.
  Header* header_for(const Build& build, const Source& source);

  std::map<fs::path, Strings> includes_;  ///< By source.
  std::map<Strings, Header> headers_;
};

}  // namespace fpmatrix::program
