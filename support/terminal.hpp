#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <string_view>

namespace fpmatrix {

enum class ColourMode { automatic, always, never };
enum class TextColour { bold = 1, faint = 2, red = 31, green, yellow, blue, magenta, cyan };

/// Returns the width of the terminal on stderr, or 0 if lines cannot be redrawn there.
int redrawable_columns();

/// Colours text for stdout, or leaves it plain.
struct Painter {
  bool enabled = false;
  /// Returns a painter for stdout. With `automatic`, it uses colour only on a terminal, and not if
  /// NO_COLOR is set or TERM is dumb.
  static Painter for_stdout(ColourMode mode);
  [[nodiscard]] std::string operator()(TextColour ink, std::string_view text) const;
};

/// Shows progress on stderr. It redraws one line on a terminal, and elsewhere prints a plain line
/// every few seconds. It is thread-safe.
class Progress {
 public:
  explicit Progress(std::string label, std::size_t total = 0);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void set(std::size_t done, std::size_t total, std::string_view detail = {});
  void advance(std::string_view detail = {});

 private:
  void show(std::string_view detail);

  std::string label_;
  std::size_t done_ = 0;
  std::size_t total_;
  bool redraws_;
  /// All instances share this time, so that many short stages do not flood a log.
  static inline std::chrono::steady_clock::time_point shown_at{};
  static inline std::mutex mutex;
};

}  // namespace fpmatrix
