#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

// The stream that a traced program writes. Each entry is 8 bytes that hold its site's id and its
// length, then each operand, and then the result. Each of these is padded to a multiple of 8 bytes.
namespace fpmatrix::trace {

/// Only operations of one kind are paired, and fused counts as add.
enum class Kind : std::uint8_t {
  add,       ///< Includes subtraction.
  fused,     ///< The operands are the two factors and the addend.
  multiply,  ///< Includes division.
  function,  ///< A square root, a maths call, or a conversion between float and double.
  to_integer,
  less,   ///< It tests whether its first operand is less than its second.
  equal,  ///< It tests whether its operands are equal.
  order,  ///< It tells less, equal and greater apart.
};

struct Field {
  std::uint8_t lane_bytes = 0;  ///< 0 if there is no such field.
  bool is_integer = false;
  bool is_broadcast = false;  ///< If true, one value is stored for all lanes.

  [[nodiscard]] int stored_bytes(int lanes) const {
    return (lane_bytes * (is_broadcast ? 1 : lanes) + 7) / 8 * 8;
  }
};

/// A traced instruction.
struct Site {
  Kind kind = Kind::add;
  int lanes = 1;
  std::array<Field, 3> operands;
  Field result;
  /// Operations of the two runs are paired only if their sites have the same key.
  std::uint32_t key = 0;
  std::uint32_t line = 0;     ///< The same for all sites of one source line.
  std::uint32_t counter = 0;  ///< The same for all copies of one operation in the source.

  [[nodiscard]] bool is_decision() const { return kind >= Kind::to_integer; }
  [[nodiscard]] bool is_single() const {
    return result.lane_bytes == 4 || operands[0].lane_bytes == 4;
  }
};

/// One lane of one execution of a site.
struct Record {
  std::uint32_t site = 0;
  std::array<double, 3> operands{};
  double result = 0;  ///< For a comparison, its outcome. That is NaN if an operand is.
};

/// Reads up to `size` bytes. It waits for at least one, and returns 0 at the end.
using ByteSource = std::function<std::size_t(char* bytes, std::size_t size)>;

/// Decodes a stream in constant memory. A damaged stream counts as ended.
class RecordReader {
 public:
  RecordReader(const std::vector<Site>& sites, ByteSource source)
      : sites_(sites), source_(std::move(source)), buffer_(1 << 16) {}

  /// Returns false at the end.
  bool next(Record& record);

 private:
  bool holds(std::size_t bytes);

  const std::vector<Site>& sites_;
  ByteSource source_;
  std::vector<char> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  int lane_ = 0;
};

}  // namespace fpmatrix::trace
