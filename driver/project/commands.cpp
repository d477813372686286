#include "driver/project/commands.hpp"

#include <regex>

#include "support/error.hpp"
#include "support/process.hpp"

namespace fpmatrix::project {
namespace {

using program::Language;

constexpr std::size_t longest_log = 8000;

/// Options whose value can be the next word, and what stands between the two once they are joined.
/// A blank means that they stay two words.
const std::map<std::string, std::string> value_options = {
    {"-o", ""},          {"-I", ""},
    {"-D", ""},          {"-U", ""},
    {"-L", ""},          {"-l", ""},
    {"-J", ""},          {"-MF", ""},
    {"-MT", ""},         {"-MQ", ""},
    {"-MJ", ""},         {"-isystem", " "},
    {"-iquote", " "},    {"-idirafter", " "},
    {"-include", " "},   {"-imacros", " "},
    {"-isysroot", " "},  {"-x", " "},
    {"-z", " "},         {"-u", " "},
    {"-T", " "},         {"-Xlinker", " "},
    {"-Xclang", " "},    {"-Xassembler", " "},
    {"-Xptxas", "="},    {"-Xcudafe", "="},
    {"-Xfatbin", "="},   {"-Xpreprocessor", " "},
    {"-mllvm", " "},     {"-target", " "},
    {"--param", "="},    {"--sysroot", "="},
    {"-Xcompiler", "="}, {"-arch", "="},
    {"-code", "="},      {"-gencode", "="},
    {"-ccbin", "="},     {"-fmad", "="},
    {"-ftz", "="},       {"-prec-div", "="},
    {"-prec-sqrt", "="}, {"-maxrregcount", "="}};

/// nvcc's long spellings.
std::string short_spelling(const std::string& word) {
  static const std::map<std::string, std::string> names = {{"--generate-code", "-gencode"},
                                                           {"--gpu-architecture", "-arch"},
                                                           {"--gpu-code", "-code"},
                                                           {"--compiler-options", "-Xcompiler"},
                                                           {"--compiler-bindir", "-ccbin"},
                                                           {"--fmad", "-fmad"},
                                                           {"--ftz", "-ftz"},
                                                           {"--prec-div", "-prec-div"},
                                                           {"--prec-sqrt", "-prec-sqrt"},
                                                           {"-use_fast_math", "--use_fast_math"},
                                                           {"--device-c", "-dc"},
                                                           {"--device-link", "-dlink"}};
  const std::string name = word.substr(0, word.find('='));
  return names.contains(name) ? names.at(name) + word.substr(name.size()) : word;
}

/// They write other files, hide the source's name or lines, or serve the project's own build alone.
bool is_bookkeeping(const std::string& flag) {
  static const std::regex pattern(
      "-(MM?D|MP|M[FTQJ].*|J.*|Wp,-M.*|g|g[0-3]|g(gdb|dwarf|line|split|z|no-).*|-?save-temps.*|"
      "-?keep|-?lineinfo|f(debug|file)-prefix-map=.*|f(no-)?(diagnostics|color-diagnostics).*|"
      "Wl,(-soname|-h|-Map|--dependency-file)[,=][^,]*)");
  return flag.size() < 1000 && std::regex_match(flag, pattern);
}

bool is_compiler(const std::string& tool) {
  static const std::regex name(
      R"((.*-)?(cc|CC|c\+\+|gcc|g\+\+|clang(\+\+)?|gfortran|f95|flang.*|nvcc|nv(c|c\+\+|fortran)|ic(x|px|c|pc)|if(x|ort))(-[0-9.]+)?)");
  return std::regex_match(fs::path(tool).filename().string(), name);
}

/// Without ccache and its like, and with an MPI wrapper opened, so that any compiler can take over.
Strings plain_command(const Invocation& invocation) {
  Strings words = with_response_files(invocation.words, invocation.folder);
  const auto wraps = [](const std::string& word) {
    return contains(Strings{"ccache", "sccache", "distcc", "icecc"}, fs::path(word).filename());
  };
  words.erase(words.begin(), std::find_if_not(words.begin(), words.end(), wraps));
  static const std::regex mpi_wrapper(R"(mpi(cc|cxx|c\+\+|CC|f77|f90|fort)(\..*)?)");
  if (words.empty() || !std::regex_match(fs::path(words[0]).filename().string(), mpi_wrapper)) {
    return words;
  }
  const Strings opened =
      shell_split(run_build_step({invocation.folder, {words[0], "-show"}}, words[0] + " -show"));
  words.front() = opened.at(0);
  words.insert(words.end(), opened.begin() + 1, opened.end());
  return words;
}

class ActionReader {
 public:
  ActionReader(const Strings& words, const fs::path& folder) : words_(words) {
    action_.folder = folder;
    action_.tool = has_text(words[0], "/") ? absolute(words[0]) : words[0];
  }

  Action archive() {
    action_.kind = Action::Kind::archive;
    action_.output = absolute(words_.at(2));
    for (std::size_t i = 3; i < words_.size(); ++i)
      action_.words.push_back({absolute(words_[i]), true});
    return action_;
  }

  Action compiler() {
    for (std::size_t i = 1; i < words_.size(); ++i) {
      const std::string word = short_spelling(words_[i]);
      const auto joint = value_options.find(word);
      if (joint == value_options.end() || i + 1 == words_.size()) {
        take(word);
      } else if (joint->second == " ") {
        take_pair(word, words_[++i]);
      } else {
        take(word + joint->second + words_[++i]);
      }
    }
    return action_;
  }

 private:
  [[nodiscard]] std::string absolute(const std::string& path) const {
    // Through a link, ".." is not the folder above.
    return has_text(path, "..") ? fs::weakly_canonical(action_.folder / path)
                                : (action_.folder / path).lexically_normal();
  }

  void take(const std::string& word) {
    if (word == "-c" || word == "-dc") {
      if (action_.kind == Action::Kind::link) action_.kind = Action::Kind::compile;
      if (word == "-dc") action_.words.push_back({"-rdc=true"});
    } else if (contains(Strings{"-E", "-S", "-M", "-MM", "-fsyntax-only", "-ptx", "-cubin"},
                        word)) {
      action_.kind = Action::Kind::preprocess;
    } else if (word == "-dlink") {
      action_.kind = Action::Kind::device_link;
    } else if (word.starts_with("-o")) {
      action_.output = absolute(word.substr(2));
    } else if (word.starts_with("-I") || word.starts_with("-L")) {
      action_.words.push_back({word.substr(0, 2) + absolute(word.substr(2))});
    } else if (!word.starts_with('-')) {
      action_.words.push_back({absolute(word), true});
    } else if (!is_bookkeeping(word)) {
      action_.words.push_back({word});
    }
  }

  void take_pair(const std::string& option, const std::string& value) {
    const bool after_precompiled = std::exchange(names_precompiled_, value == "-include-pch");
    // A precompiled header holds the project's flags; its text is included too.
    if (after_precompiled || names_precompiled_) return;
    if (option == "-x") {
      static const std::map<std::string, Language> languages = {
          {"c", Language::c}, {"c++", Language::cxx}, {"cu", Language::cuda}};
      if (languages.contains(value)) action_.forced_language = languages.at(value);
    }
    const bool is_path = option.starts_with("-i") && fs::exists(action_.folder / value);
    append(action_.words, {{option}, {is_path ? absolute(value) : value}});
  }

  const Strings& words_;
  Action action_;
  bool names_precompiled_ = false;
};

}  // namespace

std::vector<Invocation> invocations_of(const std::string& line, fs::path folder) {
  std::vector<Invocation> all;
  const Strings words = shell_split(line);
  for (auto start = words.begin(); start < words.end();) {
    const auto end = std::find(start, words.end(), "&&");
    if (end - start == 2 && *start == "cd") {
      folder = (folder / start[1]).lexically_normal();
    } else if (end != start) {
      all.push_back({folder, {start, end}});
    }
    start = end == words.end() ? end : end + 1;
  }
  return all;
}

Strings with_response_files(const Strings& words, const fs::path& folder) {
  Strings all;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool of_nvcc = words[i] == "--options-file" && i + 1 < words.size();
    const std::string file = of_nvcc                     ? words[++i]
                             : words[i].starts_with('@') ? words[i].substr(1)
                                                         : "";
    const bool opens = !file.empty() && fs::is_regular_file(folder / file);
    append(all, opens ? shell_split(read_file(folder / file)) : Strings{words[i]});
  }
  return all;
}

Strings Action::flags() const {
  Strings all;
  for (const Word& word : words) {
    if (!word.is_file) all.push_back(word.text);
  }
  return all;
}

std::optional<Action> read_action(const Invocation& invocation) {
  const Strings words = plain_command(invocation);
  if (words.size() < 2) return std::nullopt;
  static const std::regex archiver(R"((.*-)?ar(-[0-9.]+)?)");
  if (words.size() > 3 && std::regex_match(fs::path(words[0]).filename().string(), archiver)) {
    return ActionReader(words, invocation.folder).archive();
  }
  if (!is_compiler(words[0])) return std::nullopt;
  return ActionReader(words, invocation.folder).compiler();
}

Language language_of_tool(const std::string& tool) {
  const std::string name = fs::path(tool).filename();
  if (has_text(name, "nvcc")) return Language::cuda;
  if (has_text(name, "fortran") || has_text(name, "f95")) return Language::fortran;
  return has_text(name, "++") || name == "CC" ? Language::cxx : Language::c;
}

std::string run_build_step(const Invocation& invocation, const std::string& shown,
                           const std::map<std::string, std::string>& environment) {
  const Finished finished = run_process(
      {.words = invocation.words, .folder = invocation.folder, .environment = environment});
  if (finished.ok()) return finished.out;
  const std::string log = finished.out + finished.err;
  const std::size_t cut = log.size() - std::min(log.size(), longest_log);
  throw Error("the project's own build failed ({}):\n  {}\n{}{}", finished.describe(), shown,
              cut > 0 ? "...\n" : "", trim(log.substr(cut)));
}

}  // namespace fpmatrix::project
