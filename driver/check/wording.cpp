#include "driver/check/wording.hpp"

#include <fmt/format.h>

#include "driver/report/explanation/render.hpp"

namespace fpmatrix::check {
namespace {

constexpr std::size_t edits_shown = 20;

std::string moves_text(const Moves& moves) {
  std::string text;
  for (const Move& move : moves.first) text += fmt::format("  {}\n", move.text());
  if (moves.count > moves.first.size()) {
    text += fmt::format("  and {} more\n", moves.count - moves.first.size());
  }
  if (moves.furthest && (moves.count == 0 || moves.count > moves.first.size())) {
    text += fmt::format("  the furthest is {}\n", moves.furthest->text());
  }
  return text;
}

std::string edits_text(const std::vector<explain::BlamedLine>& edits, const Painter& paint) {
  std::string text;
  for (std::size_t i = 0; i < std::min(edits.size(), edits_shown); ++i) {
    const explain::BlamedLine& edit = edits[i];
    text += fmt::format("     {} {}:{} ({})\n{} {}\n", paint(TextColour::blue, "-->"), edit.file,
                        edit.line, edit.confirmed ? "confirmed" : "suspected",
                        paint(TextColour::blue, fmt::format("{:>5} |", edit.line)), edit.text);
  }
  if (edits.size() > edits_shown)
    text += fmt::format("  and {} more\n", edits.size() - edits_shown);
  return text;
}

}  // namespace

std::string headline(const CheckOutcome& outcome) {
  const Moves& moves = outcome.moves;
  if (outcome.moved()) return counted(moves.count, "result") + " moved";
  const std::string checked = counted(moves.compared, "number");
  if (moves.tolerated == 0) return checked + ", as recorded";
  return fmt::format("{}, of which {} moved within the budget", checked, moves.tolerated);
}

std::string change_text(const InputChange& change) {
  const char* status = change.status == ChangeStatus::confirmed ? "confirmed as a cause"
                       : change.status == ChangeStatus::cleared ? "not the cause"
                                                                : "suspected";
  return fmt::format("{} changed ({}): {}", change.kind, status, change.detail);
}

std::string outcome_text(const CheckOutcome& outcome, const Painter& paint) {
  std::string text = fmt::format(
      "{} {}: {}\n{}",
      outcome.moved() ? paint(TextColour::red, "moved") : paint(TextColour::green, "same "),
      paint(TextColour::bold, outcome.title), headline(outcome), moves_text(outcome.moves));
  for (const InputChange& change : outcome.changes) {
    text += outcome.moved() ? fmt::format("  {}\n", paint(TextColour::bold, change_text(change)))
                            : fmt::format("  {} changed: {}\n", change.kind, change.detail);
  }
  if (outcome.moved() && outcome.changes.empty()) {
    text += "  the compiler, flags, source, inputs and machine are as recorded\n";
  }
  text += edits_text(outcome.edits, paint);
  for (const std::string& proof : outcome.proofs) text += fmt::format("  proof: {}\n", proof);
  for (const std::string& note : outcome.notes) {
    text += fmt::format("  {} {}\n", paint(TextColour::cyan, "note:"), note);
  }
  if (outcome.explanation) {
    text += "\nThe recorded build (A) against today's (B)\n" +
            explain::render_text(*outcome.explanation, paint) + "\n";
  }
  return text;
}

}  // namespace fpmatrix::check
