#include "driver/intervene/source/pin/pin.hpp"

#include <algorithm>
#include <mutex>
#include <regex>

#include "driver/intervene/source/pin/draft.hpp"
#include "driver/intervene/source/pin/generate.hpp"
#include "driver/intervene/source/pin/patches.hpp"
#include "driver/intervene/source/pin/runtime.hpp"
#include "driver/intervene/source/pin/source_copy.hpp"
#include "support/error.hpp"

namespace fpmatrix::pin {
namespace {

const std::string narrows_literals = "-fsingle-precision-constant";

bool has_narrow_literals(const PinnedBuild& side) {
  return std::any_of(side.compile.begin(), side.compile.end(),
                     [](const auto& entry) { return contains(entry.second, narrows_literals); });
}

std::string macro_at(const SourceFile& file, Span span) {
  for (const auto& [use, name] : file.macros) {
    if (use.holds(span)) return name;
  }
  return "";
}

int last_line(const Pin& pin, const ScannedProgram& program) {
  const std::string_view text = program.files.at(pin.expression.file).text;
  return 1 +
         static_cast<int>(std::count(text.begin(), text.begin() + pin.expression.span.end, '\n'));
}

int first_line(const Pin& pin, const ScannedProgram& program) {
  const std::string_view text = pin.expression.span.of(program.files.at(pin.expression.file).text);
  return last_line(pin, program) - static_cast<int>(std::count(text.begin(), text.end(), '\n'));
}

/// Returns the ids of the pins that have a compile error in their generated code or on their lines.
std::set<int> blamed_by(const std::string& log, const Pins& pins, const ScannedProgram& program) {
  // gcc and clang write file:12:3: error, and nvcc file(12): error.
  static const std::regex error(
      R"(([^/]+?)[:(](\d+)\)?(:\d+)?: +((fatal )?error|required from here|note: in inst))");
  std::set<int> blamed;
  for (const std::string_view whole : split_lines(log)) {
    const std::string line(whole.substr(0, 1000));
    std::smatch match;
    if (!std::regex_search(line, match, error)) continue;
    const std::string name = match[1];
    const int number = std::stoi(match[2]);
    for (const Pin* pin : pins) {
      if (name == generated_name + std::to_string(pin->id) ||
          (fs::path(program.files.at(pin->expression.file).name).filename() == name &&
           first_line(*pin, program) <= number && number <= last_line(*pin, program))) {
        blamed.insert(pin->id);
      }
    }
  }
  return blamed;
}

}  // namespace

struct Pinner::State {
  ScannedProgram program;
  fs::path folder;
  std::vector<Pin> pins;
  std::mutex mutex;
  std::set<int> given_up;
  /// Literals are pinned only if a flag or the rounding mode changes them. Otherwise a literal's
  /// line could be blamed for what is computed from it at compile time.
  bool with_literals = false;

  Pins usable() {
    const std::scoped_lock lock(mutex);
    Pins chosen;
    for (const Pin& pin : pins) {
      if (!given_up.contains(pin.id) && (with_literals || !pin.has(Kind::literal)))
        chosen.push_back(&pin);
    }
    return chosen;
  }

  Pins usable_on(const Lines& lines) {
    Pins chosen = usable();
    std::erase_if(chosen, [&](const Pin* pin) { return !lines.contains(pin->place()); });
    return chosen;
  }
};

Pinner::Pinner(std::vector<Unit> units, const fs::path& folder, int jobs)
    : state_(std::make_unique<State>()) {
  state_->folder = fs::absolute(folder);
  state_->with_literals = std::any_of(units.begin(), units.end(), [](const Unit& unit) {
    return contains(unit.flags, narrows_literals);
  });
  state_->program = read_program(std::move(units), state_->folder, jobs);
  state_->pins = catalogue(state_->program);
}

Pinner::~Pinner() = default;

void Pinner::pin_literals() {
  const std::scoped_lock lock(state_->mutex);
  state_->with_literals = true;
}

std::vector<Site> Pinner::sites() const {
  std::map<std::tuple<Line, Span, Kind>, Site> found;
  for (const Pin* pin : state_->usable()) {
    const Scope& scope = pin->expression.scope;
    for (const ScannedOperation& operation : pin->expression.operations) {
      const bool calls = operation.kind >= Kind::classify;
      const Site site{pin->place(),
                      operation.kind,
                      {},
                      operation.result,
                      calls ? operation.name : "",
                      scope.function,
                      macro_at(state_->program.files.at(pin->expression.file), operation.span),
                      scope.host,
                      scope.device};
      Strings& types =
          found.try_emplace({site.place, operation.span, site.kind}, site).first->second.types;
      if (!contains(types, operation.type)) types.push_back(operation.type);
    }
  }
  std::vector<Site> sites;
  sites.reserve(found.size());
  for (const auto& [position, site] : found) sites.push_back(site);
  return sites;
}

Lines Pinner::lines() const {
  Lines lines;
  for (const Pin* pin : state_->usable()) lines.insert(pin->place());
  return lines;
}

Strings Pinner::notes() const {
  Strings notes = state_->program.notes;
  const std::scoped_lock lock(state_->mutex);
  for (const int id : state_->given_up) {
    const Line place = state_->pins.at(static_cast<std::size_t>(id)).place();
    const std::string note = fmt::format("{}:{} does not compile when it is pinned",
                                         state_->program.files.at(place.file).name, place.line);
    if (!contains(notes, note)) notes.push_back(note);
  }
  return notes;
}

std::vector<fs::path> Pinner::build_runtime(build::Builder& builder, const PinnedBuild& a,
                                            const PinnedBuild& b, const LineSwitches& switches) {
  if (has_narrow_literals(a) != has_narrow_literals(b)) pin_literals();
  for (;;) {
    Pins pins = state_->usable();
    std::erase_if(pins, [&](const Pin* pin) {
      return !switches.empty() && !switches.contains(pin->place());
    });
    const Runtime runtime =
        compile_runtime(state_->program, pins, a, b, switches, builder, state_->folder);
    if (runtime.errors.empty()) return runtime.objects;
    if (!give_up_on(runtime.errors))
      throw Error("the pinned operations do not compile:\n{}", runtime.errors);
  }
}

SourceCopy Pinner::write(const fs::path& folder, const Lines& pinned) const {
  const ScannedProgram& program = state_->program;
  std::map<fs::path, Pins> by_file;
  for (const Pin* pin : state_->usable_on(pinned)) by_file[pin->expression.file].push_back(pin);
  std::map<fs::path, std::string> texts;
  for (const auto& [path, pins] : by_file)
    texts[path] = with_calls(program.files.at(path).text, pins);
  Strings preambles;
  for (const Unit& unit : program.units) {
    Pins seen;
    for (const fs::path& path : program.files_of_unit[preambles.size()])
      append(seen, by_file[path]);
    preambles.push_back(wrappers(seen, unit.language));
  }
  SourceCopy source_copy = write_source_copy(program, folder, texts, preambles);
  for (Unit& unit : source_copy.units) {
    if (unit.language != Language::cuda) continue;
    unit.flags.emplace_back("-rdc=true");
    source_copy.link_flags = {"-rdc=true"};
  }
  return source_copy;
}

bool Pinner::give_up_on(const std::string& log) {
  const Pins pins = state_->usable();
  std::set<int> blamed = blamed_by(log, pins, state_->program);
  // Pinned library calls include headers before the user's code, which can break it anywhere.
  if (blamed.empty()) {
    for (const Pin* pin : pins) {
      if (pin->is_library()) blamed.insert(pin->id);
    }
  }
  const std::scoped_lock lock(state_->mutex);
  state_->given_up.insert(blamed.begin(), blamed.end());
  return !blamed.empty();
}

std::vector<Patch> Pinner::patches(const Lines& lines, const std::string& mechanism,
                                   const toolchain::Family& family, const fs::path& base) const {
  return candidate_patches(state_->program, state_->usable_on(lines), mechanism, family, base);
}

std::vector<Statement> Pinner::statements() const {
  // A header's statements are listed by each source, and a template's by each instantiation.
  std::map<std::pair<std::string, Span>, Statement> distinct;
  for (const Reading& reading : state_->program.readings) {
    for (const Statement& one : reading.scan.statements) {
      if (state_->program.files.contains(one.file)) distinct.try_emplace({one.file, one.span}, one);
    }
  }
  std::vector<Statement> all;
  all.reserve(distinct.size());
  for (const auto& [place, statement] : distinct) all.push_back(statement);
  return all;
}

Patch Pinner::with_operands_in_order(const std::vector<Statement>& statements, bool is_reversed,
                                     const fs::path& base) const {
  Draft draft(state_->program);
  for (const Statement& one : statements)
    draft.replace(one.file, one.span, is_reversed ? one.right_to_left : one.left_to_right);
  return draft.finish("compute the operands one at a time, from the left", base).value_or(Patch());
}

Patch Pinner::with_memory_barriers(const std::vector<Statement>& statements) const {
  const std::string barrier = R"(__asm__ __volatile__("" ::: "memory"); )";
  Draft draft(state_->program);
  for (const Statement& one : statements)
    draft.wrap(one.file, one.span, (one.takes_braces ? "{ " : "") + barrier,
               one.takes_braces ? " }" : "");
  return draft.finish("", "/").value_or(Patch());
}

Patch Pinner::with_wrapping_integers(const Lines& lines) const {
  Draft draft(state_->program);
  for (const Reading& reading : state_->program.readings) {
    for (const IntegerOperation& one : reading.scan.integer_operations) {
      if (!lines.contains({one.file, one.line}) || !state_->program.files.contains(one.file))
        continue;
      draft.wrap(one.file, one.span, fmt::format("(({})(", one.type), "))");
      draft.wrap(one.file, one.operand, fmt::format("((unsigned {})(", one.type), "))");
    }
  }
  return draft.finish("", "/").value_or(Patch());
}

SourceCopy Pinner::write(const fs::path& folder, const Patch& patch) const {
  return write_source_copy(state_->program, folder, patch.files,
                           Strings(state_->program.units.size()));
}

}  // namespace fpmatrix::pin
