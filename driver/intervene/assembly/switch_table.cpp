#include "driver/intervene/assembly/switch_table.hpp"

#include <fmt/format.h>

#include <cstring>

namespace fpmatrix::assembly {
namespace {

constexpr auto before_first_mark = static_cast<std::uint32_t>(SwitchState::probing);

}  // namespace

std::string states_file(const std::vector<SwitchState>& states) {
  std::vector<SwitchState> words{SwitchState{before_first_mark}};
  words.insert(words.end(), states.begin(), states.end());
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(SwitchState)};
}

std::vector<std::uint32_t> marks_in(std::string_view file) {
  if (file.size() < 2 * sizeof(SwitchState)) return {};
  std::vector<std::uint32_t> marks(file.size() / sizeof(SwitchState) - 1);
  std::memcpy(marks.data(), file.data() + sizeof(SwitchState), marks.size() * sizeof(SwitchState));
  for (std::uint32_t& mark : marks) mark = mark > before_first_mark ? mark : 0;
  return marks;
}

std::string switch_jump(const std::string& slot, std::size_t id, const Targets& targets) {
  // With "?", the slot of an inline function is discarded together with a duplicate of its code.
  // The jump comes first, because clang gives a pending .loc to whatever it assembles next.
  return fmt::format(R"(	jmp *{0}(%rip)
	.pushsection fpm_slots,"aw?",@progbits
	.balign 8
{0}:
	.quad {1}, {1}, {2}, {3}, {4}
	.popsection
)",
                     slot, targets.off, targets.on, targets.probing, id);
}

std::string leave_mark(const std::string& slot, std::size_t id) {
  return fmt::format(R"(	movq fpm_switches(%rip), %rax
	movl (%rax), %ecx
	leal 1(%rcx), %ecx
	movl %ecx, (%rax)
	movl %ecx, {1}(%rax)
	movq {0}+8(%rip), %rax
	movq %rax, {0}(%rip)
)",
                     slot, (1 + id) * sizeof(SwitchState));
}

}  // namespace fpmatrix::assembly
