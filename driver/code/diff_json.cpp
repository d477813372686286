#include "driver/code/diff_json.hpp"

namespace fpmatrix::code {
namespace {

Json cell_to_json(const DiffCell& cell) {
  return {{"text", cell.text}, {"count", cell.count}, {"tags", cell.tags}};
}

Json row_to_json(const DiffRow& row) {
  Json json{{"change", row.change == DiffMark::same      ? "same"
                       : row.change == DiffMark::removed ? "removed"
                                                         : "added"}};
  if (row.change != DiffMark::added) json["a"] = cell_to_json(row.a);
  if (row.change != DiffMark::removed) json["b"] = cell_to_json(row.b);
  return json;
}

}  // namespace

Json diff_to_json(const Diff& diff, const SourceText& source_text) {
  Json hunks = Json::array();
  for (const Hunk& hunk : diff.hunks) {
    Json rows = Json::array();
    for (const DiffRow& row : hunk.rows) rows.push_back(row_to_json(row));
    hunks.push_back(
        {{"file", hunk.source.file},
         {"line", hunk.source.line},
         {"source", source_text && hunk.source.line != 0 ? source_text(hunk.source) : ""},
         {"changed", hunk.changed()},
         {"regrouped", hunk.regrouped},
         {"rows", std::move(rows)}});
  }
  return hunks;
}

}  // namespace fpmatrix::code
