#pragma once

#include "driver/code/x86/x86.hpp"
#include "driver/intervene/assembly/x86_frame.hpp"
#include "driver/numerics/trace/records.hpp"

namespace fpmatrix::assembly {

/// The entry is built at the start of the frame, and a borrowed register is saved after it.
inline constexpr int borrowed_register_at = 320;

/// Generates the code that copies values into an entry, after a header of 8 bytes.
class EntryWriter {
 public:
  EntryWriter(bool is_avx, int register_bytes)
      : prefix_(is_avx ? "v" : ""), register_bytes_(is_avx ? register_bytes : 16) {}

  std::string copy(std::string_view from, const trace::Field& field, int lanes) {
    const int at = length_;
    length_ += field.stored_bytes(lanes);
    const int bytes = field.lane_bytes * (field.is_broadcast ? 1 : lanes);
    if (bytes == 0) return "";
    const bool is_in_memory = code::is_memory(from);
    if (!is_in_memory && !has_text(from, "mm")) return op("mov {}, {}(%rsp)", from, at);
    const char* move = bytes == 4 ? "movss" : bytes == 8 ? "movsd" : "movups";
    if (!is_in_memory) return op("{}{} {}, {}(%rsp)", prefix_, move, from, at);
    const std::string whole = vector_register(std::max(register_bytes_, bytes), 15);
    const std::string part = vector_register(bytes, 15);
    return op("{}movups {}, {}(%rsp)", prefix_, whole, borrowed_register_at) +
           op("{}{} {}, {}", prefix_, move, from_frame(from.substr(0, from.find('{'))), part) +
           op("{}{} {}, {}(%rsp)", prefix_, move, part, at) +
           op("{}movups {}(%rsp), {}", prefix_, borrowed_register_at, whole);
  }

  [[nodiscard]] int length() const { return length_; }

 private:
  std::string prefix_;
  int register_bytes_;
  int length_ = 8;
};

}  // namespace fpmatrix::assembly
