#include "driver/report/terminal_recommendation.hpp"

#include <fmt/format.h>

#include <set>

#include "driver/report/results/saved_code.hpp"

namespace fpmatrix::report {
namespace {

class RecommendationWriter {
 public:
  RecommendationWriter(const Json& document, const Painter& paint)
      : document_(document), summary_(document.at("summary")), paint_(paint) {}

  std::string write() {
    if (summary_.contains("fastest")) fastest(summary_["fastest"]);
    failing();
    if (const Json& instance = document_.at("cases").at(0); instance.contains("mixture"))
      mixture(instance["mixture"]);
    if (summary_.contains("agreement")) agreement(summary_["agreement"]);
    return text_.empty() ? text_ : text_ + "\n";
  }

 private:
  [[nodiscard]] const Json& variant(const Json& id) const {
    return results::entry_named(document_.at("variants"), "id", id, "variant");
  }

  [[nodiscard]] std::string build(const Json& id) const {
    const Json& it = variant(id);
    const Strings link = it.at("link_flags");
    return fmt::format("{} {}{}", it.at("toolchain").get<std::string>(),
                       shell_join(it.at("flags").get<Strings>()),
                       link.empty() ? "" : ", linked with " + shell_join(link));
  }

  static std::string duration(const Json& time) {
    if (time.at("runs") == 1)
      return fmt::format("{:.3g} s, in one run", time.at("seconds").get<double>());
    return fmt::format("{:.3g} s ({:.3g} to {:.3g})", time.at("seconds").get<double>(),
                       time.at("low").get<double>(), time.at("high").get<double>());
  }

  /// Returns a phrase such as "1.3 times as fast", or "a tie" if the intervals overlap.
  static std::string against(const Json& time, const Json& other) {
    if (time.at("low") <= other.at("high") && other.at("low") <= time.at("high"))
      return "a tie with";
    return fmt::format("{:.2f} times as fast as",
                       other.at("seconds").get<double>() / time.at("seconds").get<double>());
  }

  void heading(const std::string& words, const std::string& rest) {
    text_ += fmt::format("{} {}\n", paint_(TextColour::bold, words), rest);
  }
  void line(const std::string& words) { text_ += "  " + words + "\n"; }

  void fastest(const Json& best) {
    const Json& identical = best.at("identical");
    if (identical.is_null()) {
      heading("No flags are recommended:", "the baseline fails, or its results move between runs.");
      return;
    }
    const Json& strict_time = variant(identical).at("time");
    const Strings ties = best.at("ties").at("identical");
    heading("Fastest with the baseline's bits:", build(identical));
    if (ties.empty()) {
      line(duration(strict_time));
    } else {
      const auto simplest = std::min_element(ties.begin(), ties.end(), [](auto& one, auto& other) {
        return split(one, ',').size() < split(other, ',').size();
      });
      line(fmt::format("{}; ties with {}, such as {}", duration(strict_time),
                       counted(ties.size(), "other"), build(*simplest)));
    }
    const Json& within = best.at("within_rounding");
    heading("Fastest within rounding:", within == identical ? "the same" : build(within));
    if (within != identical) {
      const Json& time = variant(within).at("time");
      line(fmt::format("{}, {} the first", duration(time), against(time, strict_time)));
    }
    if (best.at("overall") == within) return;
    const Json& quickest = variant(best["overall"]);
    const Json verdict = quickest.value(
        "significance", Json{{"verdict", "unknown"}, {"reason", "it was not weighed"}});
    heading("Fastest of all, and not recommended:", build(best["overall"]));
    line(fmt::format("{}, {} the first", duration(quickest.at("time")),
                     against(quickest.at("time"), strict_time)));
    line(fmt::format(
        "{}: {}",
        verdict.at("verdict") == "unknown" ? "rounding or not is unknown" : "beyond rounding",
        verdict.at("reason").get<std::string>()));
  }

  void failing() {
    constexpr std::size_t most_shown = 3;
    const Json& ids = summary_.at("failing");
    if (ids.empty()) return;
    text_ += paint_(TextColour::red,
                    fmt::format("The program fails under {}, and not under the baseline:",
                                counted(ids.size(), "variant"))) +
             "\n";
    for (std::size_t k = 0; k < std::min(ids.size(), most_shown); ++k)
      line(fmt::format("{}: {}", build(ids[k]), variant(ids[k]).at("failure").get<std::string>()));
    if (ids.size() > most_shown) line(fmt::format("and {} more", ids.size() - most_shown));
  }

  void mixture(const Json& mixed) {
    heading("The best of both:",
            fmt::format("with {} of {} strict, the fastest has the baseline's bits (verified)",
                        mixed.at("files").size(), counted(mixed.at("of_files"), "file")));
    const Json& time = mixed.at("time");
    line(fmt::format("{}, {} {}", duration(time), against(time, mixed.at("time_of_identical")),
                     mixed.at("identical").get<std::string>()));
    for (const auto& [key, name] : {std::pair("cmake", "CMake:"), std::pair("make", "Make:")}) {
      for (const char* label = name;
           const std::string_view row : split_lines(mixed.at(key).get_ref<const std::string&>()))
        line(fmt::format("{:7}{}", std::exchange(label, ""), row));
    }
  }

  void agreement(const Json& agreed) {
    const Json& ids = agreed.at("variants");
    if (ids.empty())
      return heading("The compilers agree", "under none of the choices that all were given.");
    std::set<std::string> spellings;
    for (const Json& id : ids) spellings.insert(shell_join(variant(id).at("flags").get<Strings>()));
    heading(fmt::format("All {} compilers agree with:", ids.size()),
            join({spellings.begin(), spellings.end()}, ", or "));
    if (agreed.contains("slowdown"))
      line(fmt::format("at most {:.2f} times the time of each one's fastest variant",
                       agreed["slowdown"].get<double>()));
  }

  const Json& document_;
  const Json& summary_;
  const Painter& paint_;
  std::string text_;
};

}  // namespace

std::string terminal_recommendation(const Json& document, const Painter& paint) {
  return document.at("summary").contains("failing") ? RecommendationWriter(document, paint).write()
                                                    : "";
}

}  // namespace fpmatrix::report
