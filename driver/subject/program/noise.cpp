#include "driver/subject/program/noise.hpp"

#include <climits>

#include <cmath>
#include <ctime>
#include <regex>
#include "driver/subject/program/fields.hpp"

namespace fpmatrix::program {
namespace {

/// The text around a number, which says what the number is.
struct Label {
  std::string before;
  std::string after;
};

/// The labels of the numbers on one line. In a row of bare numbers, they are the columns' headings.
class LineLabels {
 public:
  LineLabels(const Fields& fields, std::string_view heading)
      : shape_(lower_case(fields.shape)), texts_(split(shape_, number_mark)) {
    for (const std::string_view word : split(heading, ' ')) {
      if (word.starts_with('(') && !columns_.empty()) {
        columns_.back() += word;
      } else if (!word.empty() && word != "#") {
        columns_.emplace_back(word);
      }
    }
    const bool is_bare = shape_.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
    if (!is_bare || columns_.size() != fields.numbers.size()) columns_.clear();
  }

  [[nodiscard]] Label of(std::size_t field) const {
    constexpr std::size_t reach = 60;
    const std::string_view before =
        columns_.empty() ? texts_.at(field) : std::string_view(columns_.at(field));
    return {std::string(before.substr(before.size() - std::min(before.size(), reach))),
            std::string(texts_.at(field + 1).substr(0, reach))};
  }

 private:
  std::string shape_;
  std::vector<std::string_view> texts_;
  Strings columns_;
};

/// Returns the nearest line without numbers above this one, in lower case.
std::string heading_above(const Comparison::Lines& lines, Comparison::Lines::const_iterator line,
                          std::pair<const Comparison::Line*, std::string>& known) {
  // Lines are asked about in order, so the search ends at the one that was asked about last.
  for (auto above = line; above != lines.begin() && &*above != known.first;) {
    const Fields fields = split_fields((--above)->text);
    if (!fields.numbers.empty()) continue;
    known.second = lower_case(fields.shape);
    break;
  }
  known.first = &*line;
  return known.second;
}

bool may_be_a_timer(const Label& label, bool reads_clock) {
  // A cycle counter needs no library call.
  if (!reads_clock && !has_text(label.before + label.after, "cycles")) return false;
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

/// Returns whether the line seems to hold a date or a time of day. Fortran pads the parts of one
/// with spaces.
bool may_show_date(std::string_view line, const Fields& fields) {
  static const std::regex date(R"(\d: ?\d\d?|\d[-/.] ?\d\d?[-/.] ?\d|\b20\d\d[01]\d[0-3]\d)");
  const std::string_view start = line.substr(0, 300);
  const std::string_view shape = std::string_view(fields.shape).substr(0, 300);
  return std::regex_search(start.begin(), start.end(), date) || without_date_words(shape) != shape;
}

/// Returns whether the number could be part of a time of day, or of the date beside it.
bool is_part_of_a_date(std::string_view number, const Label& label) {
  static const std::regex compact(
      R"(20\d\d[01]\d[0-3]\d\d*|\d{6}(\.\d{3})?|\d\d?\.\d\d?|\.\d\d(\d\d)?)");
  if (number.size() < 20 && std::regex_match(number.begin(), number.end(), compact)) return true;
  return !is_fractional(number) ? significant_digits(number) <= 4 && !label.before.ends_with('=')
                                : label.before == ":";
}

/// Returns whether the number counts the seconds since 1970, or their thousandths and so on.
bool is_unix_time(std::string_view number) {
  const double value = std::strtod(std::string(number.substr(0, 40)).c_str(), nullptr);
  const auto now = static_cast<double>(std::time(nullptr));
  constexpr double day = 86'400;
  for (const double scale : {1.0, 1e3, 1e6, 1e9}) {
    if (std::fabs(value / scale - now) < day) return true;
  }
  return false;
}

}  // namespace

ProgramTraits traits_of(std::string_view executable) {
  const auto names_any = [&](const Strings& symbols) {
    return std::any_of(symbols.begin(), symbols.end(),
                       [&](const std::string& symbol) { return has_text(executable, symbol); });
  };
  using namespace std::string_literals;
  ProgramTraits traits;
  // A linker stores "time" as the end of a longer name, if there is one.
  traits.reads_whole_seconds = names_any(
      {"\0time\0"s, "\0time@"s, "localtime", "gmtime", "ctime", "strftime", "difftime", "mktime"});
  traits.reads_clock =
      traits.reads_whole_seconds ||
      names_any({"clock", "time@", "gettimeofday", "timespec_get", "getrusage", "omp_get_wtime",
                 "MPI_Wtime", "cpu_time", "_gfortran_itime", "_gfortran_idate", "_gfortran_fdate",
                 "_gfortran_etime", "_gfortran_second", "_gfortran_time", "date_and_time",
                 "\0times\0"s, "cudaEventElapsedTime"});
  traits.uses_threads = names_any({"pthread_create", "GOMP_", "__kmpc_", "_M_start_thread"});
  return traits;
}

Noise classify_noise(const Comparison& comparison, const Places& moved, const ClockEffects& clock,
                     const ProgramTraits& traits) {
  Noise noise{.results = moved};
  noise.results.insert(clock.moved.begin(), clock.moved.end());
  noise.incidental = clock.durations;
  const bool reads_clock = traits.reads_clock || !clock.moved.empty();
  std::map<int, std::pair<const Comparison::Line*, std::string>> headings;
  for (auto place = noise.results.begin(); place != noise.results.end();) {
    const OutputPlace first = *place;
    const auto end = noise.results.lower_bound({first.stream, first.line + 1, INT_MIN});
    if (first.line == 0) {
      place = end;
      continue;
    }
    const Comparison::Lines& lines = comparison.lines()[first.stream];
    const auto line = std::partition_point(
        lines.begin(), lines.end(), [&](const auto& kept) { return kept.number < first.line; });
    const Fields fields = split_fields(line->text);
    const LineLabels labels(fields, heading_above(lines, line, headings[first.stream]));
    const bool is_dated = reads_clock && may_show_date(line->text, fields);
    for (; place != end; ++place) {
      const bool is_in_a_name = comparison.stream_names()[first.stream] == list_of_files;
      if (place->field == OutputPlace::date_words || (is_in_a_name && clock.moved.contains(*place)))
        noise.incidental.insert(*place);
      if (place->field < 0) continue;
      const std::string_view value = fields.numbers[place->field];
      const Label label = labels.of(place->field);
      if (may_be_a_timer(label, reads_clock) || is_an_identity(label, value) ||
          (reads_clock && is_unix_time(value)) || (is_dated && is_part_of_a_date(value, label))) {
        noise.incidental.insert(*place);
      }
    }
  }
  for (const OutputPlace& place : noise.incidental) noise.results.erase(place);
  return noise;
}

Places counts_of_workers(const Comparison& comparison, const Places& places) {
  static const std::string noun = R"((threads?|ranks|procs|process(es|ors)|tasks|workers))";
  static const std::regex before(noun + R"((\s\w+)?[\s:=]*$)");
  static const std::regex after(R"(^\s*(\w+\s)?)" + noun);
  constexpr std::size_t most_places = 10'000;
  Places counts;
  for (std::size_t seen = 0; const OutputPlace& place : places) {
    if (++seen > most_places) break;
    if (place.line == 0 || place.field < 0) continue;
    const Comparison::Lines& lines = comparison.lines()[place.stream];
    const auto line = std::partition_point(
        lines.begin(), lines.end(), [&](const auto& kept) { return kept.number < place.line; });
    if (line == lines.end() || line->text.size() > 200) continue;
    const Fields fields = split_fields(line->text);
    if (place.field >= std::ssize(fields.numbers)) continue;
    const Label label = LineLabels(fields, "").of(place.field);
    if (std::regex_search(label.before, before) || std::regex_search(label.after, after))
      counts.insert(place);
  }
  return counts;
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
