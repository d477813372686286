// fpmatrix-sites LIBCLANG [REQUEST]: finds the floating-point expressions of one source file with
// that libclang. The request and the reply are defined in driver/intervene/source/pin/scan.hpp.
// Without a request it prints the library's version.

#include <iostream>
#include <memory>

#include "driver/intervene/source/sites/cuda.hpp"
#include "driver/intervene/source/sites/macros.hpp"
#include "driver/intervene/source/sites/walk.hpp"
#include "support/error.hpp"

namespace fpmatrix::sites {
namespace {

const std::string prelude_path = "/fpmatrix/cuda_prelude.h";

CXTranslationUnit parse(CXIndex index, pin::ScanRequest request) {
  Strings flags{"-x", request.language == pin::Language::c ? "c" : "c++", "-w", "-ferror-limit=0"};
  // Newer releases turn some warnings into errors that -w leaves on, such as an implicit int.
  flags.emplace_back("-Wno-everything");
  if (request.language == pin::Language::cuda) {
    for (auto& [path, text] : request.texts) text = without_launches(text);
    request.texts[prelude_path] = cuda_prelude();
    append(flags, {"-include", prelude_path});
  }
  append(flags, request.flags);
  std::vector<const char*> words;
  for (const std::string& flag : flags) words.push_back(flag.c_str());
  std::vector<CXUnsavedFile> texts;
  for (const auto& [path, text] : request.texts)
    texts.push_back({path.c_str(), text.data(), text.size()});
  return clang_parseTranslationUnit(
      index, request.source.c_str(), words.data(), static_cast<int>(words.size()), texts.data(),
      static_cast<unsigned>(texts.size()),
      CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing);
}

void list_files(CXTranslationUnit unit, Files& files, pin::Scan& scan) {
  struct Context {
    CXTranslationUnit unit;
    Files& files;
    pin::Scan& scan;
  } context{unit, files, scan};
  const auto add = [](CXFile file, CXSourceLocation* stack, unsigned depth, CXClientData data) {
    auto& to = *static_cast<Context*>(data);
    const std::string name = take(clang_getFileName(file));
    const CXSourceLocation start = clang_getLocationForOffset(to.unit, file, 0);
    if (name == prelude_path || is_system(start)) return;
    const std::string& path = to.files[file].path;
    if (!fs::exists(path)) return;
    to.scan.names.emplace(path, name);
    if (depth > 0 && is_system(stack[depth - 1])) to.scan.forced.push_back(path);
  };
  clang_getInclusions(unit, add, &context);
}

Strings errors_in_user_code(CXTranslationUnit unit) {
  Strings errors;
  for (unsigned index = 0; index < clang_getNumDiagnostics(unit); ++index) {
    CXDiagnostic diagnostic = clang_getDiagnostic(unit, index);
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
        !is_system(clang_getDiagnosticLocation(diagnostic))) {
      errors.push_back(
          take(clang_formatDiagnostic(diagnostic, CXDiagnostic_DisplaySourceLocation)));
    }
    clang_disposeDiagnostic(diagnostic);
  }
  return errors;
}

void note_standard_header(CXCursor inclusion, pin::Scan& scan) {
  CXFile file = clang_getIncludedFile(inclusion);
  if (file != nullptr && has_text(take(clang_getFileName(file)), "/c++/")) {
    scan.standard_headers.push_back(name_of(inclusion));
  }
}

pin::Scan scan_source(const pin::ScanRequest& request) {
  // Only an index that leaves out precompiled declarations lists the instantiations of templates.
  const std::unique_ptr<void, void (*)(CXIndex)> index(clang_createIndex(1, 0), clang_disposeIndex);
  const std::unique_ptr<CXTranslationUnitImpl, void (*)(CXTranslationUnit)> parsed(
      parse(index.get(), request), clang_disposeTranslationUnit);
  CXTranslationUnit unit = parsed.get();
  if (unit == nullptr) throw Error("libclang refuses the flags {}", shell_join(request.flags));
  Files files(unit);
  pin::Scan scan{.errors = errors_in_user_code(unit)};
  list_files(unit, files, scan);
  std::vector<CXCursor> declarations;
  std::vector<CXCursor> directives;
  for (const CXCursor cursor : children_of(clang_getTranslationUnitCursor(unit))) {
    if (is_system(cursor)) continue;
    if (cursor.kind == CXCursor_InclusionDirective) {
      note_standard_header(cursor, scan);
    } else {
      (clang_isPreprocessing(cursor.kind) != 0 ? directives : declarations).push_back(cursor);
    }
    if (cursor.kind == CXCursor_MacroExpansion) files.note_macro(cursor);
  }
  const auto arithmetic = find_expressions(declarations, request.language, files, scan);
  scan.expansions = expand_macros(unit, directives, arithmetic, files);
  return scan;
}

}  // namespace
}  // namespace fpmatrix::sites

int main(int count, char** arguments) try {
  using namespace fpmatrix;
  if (count < 2) throw Error("usage: fpmatrix-sites LIBCLANG [REQUEST]");
  sites::load_libclang(arguments[1]);
  if (count == 2) {
    std::cout << sites::take(sites::clang_getClangVersion()) << '\n';
    return 0;
  }
  std::cout << pin::encode(sites::scan_source(pin::decode_request(read_file(arguments[2]))));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
