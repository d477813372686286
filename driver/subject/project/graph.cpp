#include "driver/subject/project/graph.hpp"

#include <regex>

#include "driver/subject/project/archive.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"

namespace fpmatrix::project {
namespace {

using program::Link;

fs::path resolved(const fs::path& file) {
  std::error_code unreadable;
  return fs::weakly_canonical(file, unreadable);
}

bool is_source(const Action& action, const Action::Word& word) {
  return word.is_file && !program::is_link_input(word.text) &&
         (program::language_of(word.text) || action.forced_language);
}

bool is_shared(const Action& action) {
  return contains(action.flags(), "-shared");
}

bool is_installed(const fs::path& file) {
  static const Strings roots{"/usr/", "/lib/", "/lib64/", "/opt/"};
  return std::any_of(roots.begin(), roots.end(),
                     [&](const std::string& root) { return file.string().starts_with(root); });
}

/// Removes the link flags that a command has if it compiles and links in one step.
Strings without_link_flags(const Strings& flags) {
  Strings kept;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const std::string& flag = flags[i];
    if (contains(Strings{"-Xlinker", "-z", "-u", "-T"}, flag)) {
      ++i;
    } else if (!flag.starts_with("-l") && !flag.starts_with("-L") && !flag.starts_with("-Wl,") &&
               !contains(Strings{"-shared", "-static", "-rdynamic", "-s"}, flag)) {
      kept.push_back(flag);
    }
  }
  return kept;
}

/// Replaces an explicit OpenMP library with -fopenmp. Each compiler has its own OpenMP runtime, and
/// two runtimes in one program do not work.
void let_compiler_choose_openmp(program::Program& program) {
  const bool used = std::any_of(program.sources.begin(), program.sources.end(),
                                [](auto& source) { return contains(source.flags, "-fopenmp"); });
  static const std::regex runtime(R"((.*/lib|-l)g?omp(\.so.*)?)");
  for (Link& link : program.links) {
    if (!used || link.kind == Link::Kind::archive || link.compiler->is_cuda()) continue;
    std::erase_if(link.words, [](auto& word) { return std::regex_match(word.text, runtime); });
    link.words.push_back({"-fopenmp"});
  }
}

}  // namespace

/// Follows a link's inputs back to their sources.
class LinkTracer {
 public:
  LinkTracer(const Graph& graph, program::Program& program) : graph_(graph), program_(program) {}

  std::size_t link(const Action& action) {
    Link made{.kind = action.kind == Action::Kind::archive ? Link::Kind::archive
                      : is_shared(action)                  ? Link::Kind::shared_library
                                                           : Link::Kind::executable,
              .folder = action.folder,
              .language = toolchain::language_of_program(action.tool)};
    if (made.kind != Link::Kind::archive) made.compiler = compiler(action.tool);
    for (std::size_t i = 0; i < action.words.size(); ++i) {
      const Action::Word& word = action.words[i];
      const fs::path library = word.text.starts_with("-l") ? find_library(action, word.text) : "";
      if (word.text == "-x") {
        ++i;
      } else if (is_source(action, word)) {
        made.words.push_back({.source = source(action, word.text)});
      } else if (word.is_file || !library.empty()) {
        append(made.words, input(word.is_file ? fs::path(word.text) : library, word.text));
      } else {
        made.words.push_back({word.text});
      }
    }
    program_.links.push_back(std::move(made));
    return program_.links.size() - 1;
  }

  void plugin(const fs::path& library, const std::vector<fs::path>& places) {
    const std::size_t made = input(library, library).front().link.value();
    program_.links[made].opened_at = places;
  }

  [[nodiscard]] const Strings& prebuilt() const { return prebuilt_; }

 private:
  const toolchain::Compiler& compiler(const std::string& tool) {
    if (!compilers_.contains(tool)) compilers_[tool] = toolchain::identify_compiler(tool);
    return compilers_[tool];
  }

  std::size_t source(const Action& action, const fs::path& file) {
    // CMake preprocesses Fortran in a separate step.
    const Action* earlier = graph_.maker_of(file);
    if (earlier != nullptr && earlier->kind == Action::Kind::preprocess) {
      for (const Action::Word& word : earlier->words) {
        if (is_source(*earlier, word)) return source(*earlier, word.text);
      }
    }
    using program::Language;
    Language language =
        action.forced_language.value_or(program::language_of(file).value_or(Language::c));
    if (language == Language::c && !action.forced_language &&
        toolchain::language_of_program(action.tool) == Language::cxx) {
      language = Language::cxx;
    }
    program_.sources.push_back(
        {file, action.folder, without_link_flags(action.flags()), language, compiler(action.tool)});
    return program_.sources.size() - 1;
  }

  /// Returns the file that -lNAME finds in the command's own -L folders, or an empty path.
  [[nodiscard]] fs::path find_library(const Action& action, const std::string& flag) const {
    const std::string name = flag.substr(2);
    const Strings names = name.starts_with(':') ? Strings{name.substr(1)}
                          : contains(action.flags(), "-static")
                              ? Strings{"lib" + name + ".a"}
                              : Strings{"lib" + name + ".so", "lib" + name + ".a"};
    for (const std::string& option : action.flags()) {
      for (const std::string& file : option.starts_with("-L") ? names : Strings()) {
        fs::path path = fs::path(option.substr(2)) / file;
        if (graph_.maker_of(path) != nullptr || fs::exists(path)) return path;
      }
    }
    return {};
  }

  std::vector<Link::Word> input(const fs::path& file, const std::string& as_written) {
    const fs::path key = resolved(file);
    if (inputs_.contains(key)) return inputs_[key];
    inputs_[key];  // The empty entry stops the recursion if a file is made from itself.
    std::vector<Link::Word> words = rebuilt_inputs(file);
    const Action* maker = graph_.maker_of(file);
    // A device link's output is dropped, because the link that uses it links the device code again.
    if (words.empty() && (maker == nullptr || maker->kind != Action::Kind::device_link)) {
      words = {{as_written}};
      if (!is_installed(key)) prebuilt_.push_back(file.filename());
    }
    return inputs_[key] = words;
  }

  std::vector<Link::Word> rebuilt_inputs(const fs::path& file) {
    const Action* maker = graph_.maker_of(file);
    if (maker == nullptr) return is_installed(file) ? std::vector<Link::Word>() : by_content(file);
    if (maker->kind == Action::Kind::archive ||
        (maker->kind == Action::Kind::link && is_shared(*maker))) {
      return {{.link = link(*maker)}};
    }
    for (const Action::Word& word : maker->words) {
      if (maker->kind == Action::Kind::compile && is_source(*maker, word)) {
        return {{.source = source(*maker, word.text)}};
      }
    }
    return {};
  }

  /// Traces a file to known objects by comparing contents. This handles an object that was moved,
  /// and an archive whose command is not known.
  std::vector<Link::Word> by_content(const fs::path& file) {
    if (!fs::is_regular_file(file)) return {};
    if (file.extension() == ".o") {
      const fs::path twin = object_with(read_file(file));
      return twin.empty() ? std::vector<Link::Word>() : input(twin, twin);
    }
    const Strings members = archive_members(file);
    Action archive{.kind = Action::Kind::archive};
    for (const std::string& member : members) {
      if (const fs::path twin = object_with(member); !twin.empty())
        archive.words.push_back({twin, true});
    }
    if (archive.words.empty()) return {};
    std::vector<Link::Word> words{{.link = link(archive)}};
    // The original archive supplies the members that no known command compiles.
    if (archive.words.size() < members.size()) {
      words.push_back({file});
      prebuilt_.push_back("part of " + file.filename().string());
    }
    return words;
  }

  fs::path object_with(const std::string& content) {
    if (objects_.empty()) {
      for (const fs::path& object : graph_.objects()) {
        if (fs::exists(object)) objects_[Digest().add(read_file(object)).value()] = object;
      }
    }
    const auto found = objects_.find(Digest().add(content).value());
    return found == objects_.end() ? fs::path() : found->second;
  }

  const Graph& graph_;
  program::Program& program_;
  std::map<std::string, toolchain::Compiler> compilers_;
  std::map<fs::path, std::vector<Link::Word>> inputs_;
  std::map<std::uint64_t, fs::path> objects_;
  Strings prebuilt_;
};

Graph::Graph(const std::vector<Invocation>& invocations) {
  for (const Invocation& invocation : invocations) {
    auto action = read_action(invocation);
    if (!action) continue;
    const auto is_file = [](const Action::Word& word) { return word.is_file; };
    if (std::none_of(action->words.begin(), action->words.end(), is_file)) continue;
    if (action->output.empty() && action->kind == Action::Kind::link) {
      action->output = action->folder / "a.out";
    }
    if (!action->output.empty()) {
      add(*action);
      continue;
    }
    // `cc -c a.c b.c` leaves a.o and b.o.
    for (const Action::Word& word : action->words) {
      if (action->kind != Action::Kind::compile || !word.is_file) continue;
      Action one = *action;
      std::erase_if(one.words,
                    [&](auto& other) { return other.is_file && other.text != word.text; });
      one.output = one.folder / fs::path(word.text).filename().replace_extension(".o");
      add(one);
    }
  }
}

void Graph::add(Action action) {
  const auto [entry, fresh] = makers_.try_emplace(resolved(action.output), action);
  if (fresh) {
    order_.push_back(entry->first);
  } else if (action.kind == Action::Kind::archive) {
    append(entry->second.words, action.words);
  } else {
    entry->second = std::move(action);
  }
}

const Action* Graph::maker_of(const fs::path& file) const {
  const auto found = makers_.find(resolved(file));
  return found == makers_.end() ? nullptr : &found->second;
}

std::vector<fs::path> Graph::outputs() const {
  std::vector<fs::path> files = order_;
  std::erase_if(files,
                [&](auto& file) { return makers_.at(file).kind == Action::Kind::preprocess; });
  return files;
}

std::vector<fs::path> Graph::objects() const {
  std::vector<fs::path> files = order_;
  std::erase_if(files, [&](auto& file) { return makers_.at(file).kind != Action::Kind::compile; });
  return files;
}

std::vector<fs::path> Graph::executables() const {
  std::vector<fs::path> files = order_;
  std::erase_if(files, [&](const fs::path& file) {
    const Action& maker = makers_.at(file);
    return maker.kind != Action::Kind::link || is_shared(maker) || contains(maker.flags(), "-r");
  });
  return files;
}

std::vector<fs::path> Graph::shared_libraries() const {
  std::vector<fs::path> files = order_;
  std::erase_if(files, [&](const fs::path& file) {
    return makers_.at(file).kind != Action::Kind::link || !is_shared(makers_.at(file));
  });
  return files;
}

void Graph::describe(const fs::path& executable, program::Program& program,
                     const Plugins& plugins) const {
  LinkTracer tracer(*this, program);
  for (const auto& [library, places] : plugins) tracer.plugin(library, places);
  if (!executable.empty()) tracer.link(*maker_of(executable));
  program.name = (executable.empty() ? plugins.begin()->first : executable).filename();
  if (program.sources.empty())
    throw Error("no known command compiles any of the objects that {} is linked from",
                program.name);
  let_compiler_choose_openmp(program);
  if (tracer.prebuilt().empty()) return;
  program.notes.push_back(
      "no command is known that builds these from C, C++, CUDA or Fortran, so they are linked as "
      "they are and no flag reaches them: " +
      join(tracer.prebuilt(), ", "));
}

fs::path choose_executable(const std::vector<fs::path>& executables, const std::string& name,
                           const fs::path& folder) {
  std::vector<fs::path> fitting = executables;
  std::erase_if(fitting, [&](const fs::path& file) {
    return !name.empty() && file.filename() != name && file != resolved(folder / name);
  });
  if (fitting.size() == 1) return fitting.front();
  Strings names;
  for (const fs::path& file : fitting.empty() ? executables : fitting) {
    names.push_back(file.lexically_relative(folder));
  }
  if (fitting.empty()) throw Error("{}", unknown_name("executable", name, names));
  throw Error("the build makes several executables; name one with --target: {}", join(names, ", "));
}

}  // namespace fpmatrix::project
