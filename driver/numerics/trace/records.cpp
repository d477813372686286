#include "driver/numerics/trace/records.hpp"

#include <cmath>
#include <cstring>

namespace fpmatrix::trace {
namespace {

template <class Number>
Number load(const char* bytes) {
  Number number;
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

double value_of(const Field& field, const char* bytes, int lane) {
  if (field.lane_bytes == 0) return 0;
  if (!field.is_broadcast) bytes += lane * field.lane_bytes;
  if (!field.is_integer) return field.lane_bytes == 4 ? load<float>(bytes) : load<double>(bytes);
  return field.lane_bytes == 4 ? load<std::int32_t>(bytes)
                               : static_cast<double>(load<std::int64_t>(bytes));
}

double outcome_of(Kind kind, double x, double y) {
  if (std::isunordered(x, y)) return NAN;
  if (kind == Kind::equal) return x == y ? 1 : 0;
  return x < y ? 1 : x > y && kind == Kind::order ? -1 : 0;
}

}  // namespace

bool RecordReader::holds(std::size_t bytes) {
  if (end_ - begin_ >= bytes) return true;
  std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  while (end_ < bytes) {
    const std::size_t count = source_(buffer_.data() + end_, buffer_.size() - end_);
    if (count == 0) return false;
    end_ += count;
  }
  return true;
}

bool RecordReader::next(Record& record) {
  constexpr std::size_t header_bytes = 8;
  if (!holds(header_bytes)) return false;
  record.site = load<std::uint32_t>(&buffer_[begin_]);
  if (record.site >= sites_.size()) return false;
  const Site& site = sites_[record.site];
  std::size_t length = header_bytes + site.result.stored_bytes(site.lanes);
  for (const Field& operand : site.operands) length += operand.stored_bytes(site.lanes);
  if (load<std::uint32_t>(&buffer_[begin_ + 4]) != length || !holds(length)) return false;
  const char* bytes = &buffer_[begin_] + header_bytes;
  for (std::size_t k = 0; k < site.operands.size(); ++k) {
    record.operands[k] = value_of(site.operands[k], bytes, lane_);
    bytes += site.operands[k].stored_bytes(site.lanes);
  }
  record.result = site.kind >= Kind::less
                      ? outcome_of(site.kind, record.operands[0], record.operands[1])
                      : value_of(site.result, bytes, lane_);
  if (++lane_ == site.lanes) {
    lane_ = 0;
    begin_ += length;
  }
  return true;
}

}  // namespace fpmatrix::trace
