#include "driver/attribute/device/mismatch.hpp"

#include <cmath>
#include <deque>
#include <regex>

#include "driver/subject/program/fields.hpp"

namespace fpmatrix::explain {
namespace {

using program::Fields;
using program::OutputPlace;

enum class Processor { unknown, host, device };

const std::regex& processor_word() {
  static const std::regex word(
      R"((?:^|[^a-z])(?:(cpu|host|serial|sequential|reference|ref|expected|gold)|(gpu|device|cuda|cublas|thrust|cub|parallel|got|actual))(?![a-z]))");
  return word;
}

/// Returns the processors that the text names, in order.
std::vector<Processor> processors_in(std::string_view part) {
  const std::string text = lower_case(part.substr(0, 300));
  std::vector<Processor> named;
  for (std::sregex_iterator word(text.begin(), text.end(), processor_word()), end; word != end;
       ++word)
    named.push_back((*word)[1].matched ? Processor::host : Processor::device);
  return named;
}

struct PrintedNumber {
  OutputPlace place;
  std::string_view text;
  Processor processor = Processor::unknown;
  std::string label;  ///< The same for the host's and the device's number of one result.
};

/// Gives each number of a stream to the processor that is named before it, or above it.
class NumberLabeller {
 public:
  std::vector<PrintedNumber> numbers_on(OutputPlace place, std::string_view line,
                                        const Fields& fields) {
    const std::vector<std::string_view> texts = split(fields.shape, program::number_mark);
    const std::vector<Processor> named = processors_in(fields.shape);
    const bool has_both = contains(named, Processor::host) && contains(named, Processor::device);
    if (fields.numbers.empty() && !named.empty()) {
      heading_ = has_both ? Processor::unknown : named.front();
      columns_.clear();
      for (const std::string_view word : split(line, has_text(line, ",") ? ',' : ' ')) {
        if (has_both && word.find_first_not_of(" |#") != std::string_view::npos)
          columns_.push_back(word);
      }
    }
    // In "0.5 (cpu), 0.6 (gpu)" each word follows its number.
    const bool words_follow =
        processors_in(texts.front()).empty() && !processors_in(texts.back()).empty();
    const bool is_row = named.empty() && columns_.size() == fields.numbers.size();
    const std::string label =
        has_both || is_row ? std::to_string(place.line)
                           : std::regex_replace(lower_case(" " + fields.shape.substr(0, 300)),
                                                processor_word(), "");
    std::vector<PrintedNumber> numbers;
    Processor current = named.empty() ? heading_ : Processor::unknown;
    for (std::size_t k = 0, since_word = 0; k < fields.numbers.size(); ++k, ++since_word) {
      const std::vector<Processor> here =
          processors_in(is_row ? columns_[k] : texts[words_follow ? k + 1 : k]);
      if (!here.empty() || words_follow || is_row) {
        current = here.empty() ? Processor::unknown : here.back();
        since_word = 0;
      }
      place.field = static_cast<int>(k);
      numbers.push_back(
          {place, fields.numbers[k], current, fmt::format("{} {}", label, since_word)});
    }
    return numbers;
  }

 private:
  Processor heading_ = Processor::unknown;
  std::vector<std::string_view> columns_;
};

double gap_between(std::string_view one, std::string_view other) {
  return std::fabs(program::relative_difference(one, other).value_or(2));
}

bool are_nearly_equal(const PrintedNumber& one, const PrintedNumber& other) {
  return program::is_fractional(one.text) && program::is_fractional(other.text) &&
         gap_between(one.text, other.text) <= 1e-4 &&
         !program::same_number(one.text, other.text, 0);
}

/// Returns false for two small whole numbers, which are more likely counts of threads or the like.
bool may_be_results(std::string_view one, std::string_view other) {
  return program::is_fractional(one) || program::is_fractional(other) ||
         !program::finite_value(other) || std::min(one.size(), other.size()) > 4;
}

/// Pairs the nth numbers of each label. A device's number that is left takes the nearest host's.
void add_labelled_pairs(const std::vector<PrintedNumber>& numbers, std::vector<ResultPair>& pairs) {
  std::map<std::string, std::deque<const PrintedNumber*>> waiting;
  std::map<double, const PrintedNumber*> by_value;
  for (const PrintedNumber& number : numbers) {
    if (number.processor != Processor::host) continue;
    waiting[number.label].push_back(&number);
    if (program::finite_value(number.text)) by_value[program::double_of(number.text)] = &number;
  }
  std::set<std::string> device_labels;
  for (const PrintedNumber& number : numbers) {
    if (number.processor == Processor::device) device_labels.insert(number.label);
  }
  for (const PrintedNumber& number : numbers) {
    if (number.processor != Processor::device) continue;
    const PrintedNumber* partner = nullptr;
    if (auto& queue = waiting[number.label]; !queue.empty()) {
      partner = queue.front();
      queue.pop_front();
    } else {
      double least = 0.25;
      auto near = by_value.lower_bound(program::double_of(number.text));
      if (near != by_value.begin()) --near;
      for (int tried = 0; tried < 2 && near != by_value.end(); ++tried, ++near) {
        const double gap = gap_between(near->second->text, number.text);
        // One result of the host may serve several kernels, but then it is close to theirs.
        const bool is_free = gap < 1e-3 || !device_labels.contains(near->second->label);
        if (gap < least && is_free) std::tie(least, partner) = std::pair(gap, near->second);
      }
    }
    if (partner != nullptr && may_be_results(partner->text, number.text) &&
        !program::same_number(partner->text, number.text, 0))
      pairs.push_back({partner->place, number.place, true});
  }
}

bool is_complaint(const Fields& fields) {
  static const std::regex complaint(R"(mismatch|\bdiff|\berr|\bulp|wrong|fail|disagree|not equal)");
  static const std::regex denial(R"(\bno\b|\bnone\b|\bpass)");
  const std::string text = lower_case(fields.shape.substr(0, 500));
  const auto is_zero = [](std::string_view number) {
    return program::same_number(number, "0", 0.5);
  };
  return std::regex_search(text, complaint) && !std::regex_search(text, denial) &&
         std::none_of(fields.numbers.begin(), fields.numbers.end(), is_zero);
}

/// Pairs nearly equal numbers that stand side by side, or one above the other. Lines of the same
/// shape are rows of a table, so `above` is empty for them.
void add_close_pairs(const std::vector<PrintedNumber>& numbers,
                     const std::vector<PrintedNumber>& above, std::vector<ResultPair>& pairs) {
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    if (k > 0 && are_nearly_equal(numbers[k - 1], numbers[k]))
      pairs.push_back({numbers[k - 1].place, numbers[k].place});
    if (k < above.size() && are_nearly_equal(above[k], numbers[k]))
      pairs.push_back({above[k].place, numbers[k].place});
  }
}

}  // namespace

PrintedMismatch find_mismatch(const program::Comparison& run, const program::Places& masked) {
  PrintedMismatch found;
  std::vector<PrintedNumber> all;
  std::vector<ResultPair> close;
  std::array<double, 2> largest{};  // Of whole numbers, and of real ones.
  // The streams are stdout, the named files and stderr.
  for (std::size_t stream = 0; stream <= run.named_streams(); ++stream) {
    NumberLabeller labeller;
    std::vector<PrintedNumber> above;
    std::string shape_above;
    for (const auto& [number, line] : run.lines()[stream]) {
      const Fields fields = program::split_fields(line);
      std::vector<PrintedNumber> numbers =
          labeller.numbers_on({static_cast<int>(stream), number}, line, fields);
      const bool is_masked =
          std::erase_if(numbers, [&](auto& one) { return masked.contains(one.place); }) > 0;
      if (std::exchange(shape_above, fields.shape) == fields.shape) above.clear();
      add_close_pairs(numbers, above, close);
      append(all, above = numbers);
      if (!is_complaint(fields) || (is_masked && numbers.empty())) continue;
      ++found.complaints;
      // In "12 mismatches of 256", only the first whole number says how bad it is.
      for (const PrintedNumber& one : numbers) {
        const bool is_real = program::is_fractional(one.text);
        double& size = largest[is_real ? 1 : 0];
        if (is_real || &one == numbers.data())
          size = std::max(size, std::fabs(program::double_of(one.text)));
      }
    }
  }
  found.largest_complaint = largest[1] > 0 ? largest[1] : largest[0];
  add_labelled_pairs(all, found.pairs);
  if (found.pairs.empty()) found.pairs = close;
  return found;
}

std::optional<long double> value_at(const program::Comparison& run, const OutputPlace& place) {
  const program::Comparison::Lines& lines = run.lines().at(place.stream);
  const auto line = std::partition_point(lines.begin(), lines.end(),
                                         [&](auto& one) { return one.number < place.line; });
  if (line == lines.end() || line->number != place.line) return std::nullopt;
  const auto numbers = program::split_fields(line->text).numbers;
  return place.field < std::ssize(numbers) ? program::finite_value(numbers[place.field])
                                           : std::nullopt;
}

}  // namespace fpmatrix::explain
