#include "driver/subject/program/noise.hpp"

#include <climits>

#include <regex>
#include "driver/subject/program/fields.hpp"

namespace fpmatrix::program {
namespace {

/// The text around a number, which says what the number is.
struct Label {
  std::string before;
  std::string after;
};

/// Returns the label of each number on a line. In a row of bare numbers, the label is the column's
/// heading.
std::vector<Label> labels_of(const Fields& fields, std::string_view heading) {
  constexpr std::size_t reach = 60;
  const std::string shape = lower_case(fields.shape);
  const auto texts = split(shape, number_mark);
  Strings columns;
  for (const std::string_view word : split(heading, ' ')) {
    if (word.starts_with('(') && !columns.empty()) {
      columns.back() += word;
    } else if (!word.empty() && word != "#") {
      columns.emplace_back(word);
    }
  }
  const bool bare = shape.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
  std::vector<Label> labels;
  for (std::size_t i = 0; i < fields.numbers.size(); ++i) {
    std::string_view before = texts[i];
    if (bare && columns.size() == fields.numbers.size()) before = columns[i];
    labels.push_back({std::string(before.substr(before.size() - std::min(before.size(), reach))),
                      std::string(texts[i + 1].substr(0, reach))});
  }
  return labels;
}

/// Returns whether the number has so few digits that a timer could repeat it in several runs.
bool is_coarse(std::string_view number) {
  return significant_digits(number) <= 3;
}

bool is_plainly_a_timer(const Label& label) {
  static const std::regex word(R"(elapsed|wall|cpu.?time|run.?time|execution time|\btook\b)");
  static const std::regex not_a_clock("step|iter|simul|model|temp|stress|flux");
  static const std::regex unit(R"(^(ms|us|ns|s|secs?|seconds?|(milli|micro|nano)seconds?)\b)");
  const bool timed = std::regex_search(label.before, word) ||
                     (has_text(label.before, "time") && std::regex_search(label.after, unit));
  const bool united = label.after.empty() || std::regex_search(label.after, unit);
  return timed && united && !std::regex_search(label.before, not_a_clock);
}

bool may_be_a_timer(const Label& label, const ProgramTraits& traits) {
  // A cycle counter needs no library call.
  if (!traits.reads_clock && !has_text(label.before + label.after, "cycles")) return false;
  static const std::regex word(
      "tim(e|ing)|elapsed|wall|cpu|clock|took|duration|tick|cycles|flop|speed|bandwidth|"
      R"(throughput|latency|perf|\b(rate|date|started|secs?|seconds|ms|us|ns)\b|\(s\))");
  static const std::regex unit(
      R"(^((m|u|n|µ)?s(ecs?)?\b|\w*seconds?|ticks|cycles|clocks|\w*flop|[\w ]*(/| per )s))");
  return std::regex_search(label.before, word) || std::regex_search(label.after, unit);
}

bool is_an_identity(const Label& label, std::string_view number) {
  static const std::regex word(R"(\b(pid|tid|process|thread id)\b)");
  const bool address = number.starts_with("0x") && !is_hex_float(number) && number.size() <= 14 &&
                       (number.size() == 14 || has_text(label.before, "addr"));
  return address || std::regex_search(label.before, word);
}

bool shows_time_of_day(std::string_view line) {
  static const std::regex clock(R"(\b\d\d:\d\d:\d\d\b)");
  const std::string_view start = line.substr(0, 200);
  return has_text(start, ":") && std::regex_search(start.begin(), start.end(), clock);
}

/// Works like shows_time_of_day, but allows the spaces with which Fortran pads the parts of a time.
bool may_show_time_of_day(std::string_view line) {
  static const std::regex clock(R"(\d: ?\d\d?: ?\d)");
  const std::string_view start = line.substr(0, 200);
  return std::regex_search(start.begin(), start.end(), clock);
}

/// Returns whether the number could be part of a time of day, or of the date beside it.
bool is_part_of_a_date(std::string_view number, const Label& label) {
  return !is_fractional(number) ? significant_digits(number) <= 4 && !label.before.ends_with('=')
                                : label.before == ":";
}

}  // namespace

ProgramTraits traits_of(std::string_view executable) {
  const auto names_any = [&](const Strings& symbols) {
    return std::any_of(symbols.begin(), symbols.end(),
                       [&](const std::string& symbol) { return has_text(executable, symbol); });
  };
  using namespace std::string_literals;
  ProgramTraits traits;
  traits.reads_whole_seconds = names_any({"\0time\0"s, "\0time@"s});
  traits.reads_clock =
      traits.reads_whole_seconds ||
      names_any({"clock", "gettimeofday", "timespec_get", "getrusage", "omp_get_wtime", "MPI_Wtime",
                 "cpu_time", "date_and_time", "\0times\0"s, "cudaEventElapsedTime"});
  traits.uses_threads = names_any({"pthread_create", "GOMP_", "__kmpc_", "_M_start_thread"});
  return traits;
}

Noise classify_noise(const Comparison& comparison, const Places& moved,
                     const ProgramTraits& traits) {
  Noise noise{.results = moved};
  if (moved.empty() && !traits.reads_clock) return noise;
  for (std::size_t stream = 0; stream < comparison.lines().size(); ++stream) {
    std::string heading;
    std::set<std::pair<std::string, int>> timed_columns;
    std::vector<std::pair<OutputPlace, std::string>> still;
    for (const auto& [number, text] : comparison.lines()[stream]) {
      const Fields fields = split_fields(text);
      if (fields.numbers.empty()) heading = lower_case(fields.shape);
      const std::vector<Label> labels = labels_of(fields, heading);
      const bool dated = shows_time_of_day(text);
      for (int field = 0; field < static_cast<int>(labels.size()); ++field) {
        const OutputPlace place{static_cast<int>(stream), number, field};
        const std::string_view value = fields.numbers[field];
        const Label& label = labels[field];
        const bool coarse = is_coarse(value);
        if (moved.contains(place) &&
            (may_be_a_timer(label, traits) || is_an_identity(label, value) ||
             (traits.reads_clock && is_part_of_a_date(value, label) &&
              may_show_time_of_day(text)))) {
          noise.incidental.insert(place);
          timed_columns.emplace(fields.shape + label.before, field);
        } else if ((dated && is_part_of_a_date(value, label)) ||
                   (traits.reads_clock && coarse && is_plainly_a_timer(label))) {
          noise.incidental.insert(place);
        } else if (!moved.empty()) {
          still.emplace_back(place, fields.shape + label.before);
        }
      }
    }
    // A timer's column is incidental on every similar row, even where it did not change.
    for (const auto& [place, row] : still) {
      if (timed_columns.contains({row, place.field})) noise.incidental.insert(place);
    }
  }
  for (const OutputPlace& place : noise.incidental) noise.results.erase(place);
  return noise;
}

Places possible_timers(const Comparison& comparison, const ProgramTraits& traits) {
  Places coarse;
  for (std::size_t stream = 0; traits.reads_clock && stream < comparison.lines().size(); ++stream) {
    for (const auto& [number, text] : comparison.lines()[stream]) {
      OutputPlace place{static_cast<int>(stream), number, 0};
      for (const std::string_view value : split_fields(text).numbers) {
        if (is_coarse(value)) coarse.insert(place);
        ++place.field;
      }
    }
  }
  const Places timers = classify_noise(comparison, coarse, traits).incidental;
  std::erase_if(coarse, [&](const OutputPlace& place) { return !timers.contains(place); });
  return coarse;
}

int most_digits(const Comparison& comparison, const Places& except) {
  int most = 0;
  for (std::size_t stream = 0; stream < comparison.lines().size(); ++stream) {
    for (const auto& [number, text] : comparison.lines()[stream]) {
      OutputPlace place{static_cast<int>(stream), number, 0};
      for (const std::string_view value : split_fields(text).numbers) {
        if (is_fractional(value) && !except.contains(place)) {
          most = std::max(most, is_hex_float(value) ? INT_MAX : significant_digits(value));
        }
        ++place.field;
      }
    }
  }
  return most;
}

}  // namespace fpmatrix::program
