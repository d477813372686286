// The evidence within a finding: instruction diffs, formulas, bits and errors.

const VIEW_NAMES = { x86: "x86", ptx: "PTX", sass: "SASS", aarch64: "AArch64", amdgpu: "AMDGPU" };

function instruction(cell, change) {
  if (!cell) return element("div");
  const count = cell.count > 1 && element("span.muted", ` ×${cell.count}`);
  return element(`div.${change}`, cell.text, count, cell.tags.map((tag) => element("span.tag", tag)));
}

/** Sets what was removed beside what was added in its place. */
function pairedRows(rows) {
  const pairs = [];
  let removed = [], added = [];
  const flush = () => {
    for (let i = 0; i < Math.max(removed.length, added.length); ++i) {
      pairs.push([instruction(removed[i], "removed"), instruction(added[i], "added")]);
    }
    [removed, added] = [[], []];
  };
  for (const row of rows) {
    if (row.change === "removed") removed.push(row.a);
    else if (row.change === "added") added.push(row.b);
    else {
      flush();
      const twin = JSON.stringify(row.a) === JSON.stringify(row.b);
      pairs.push([instruction(row.a, "same"), instruction(row.b, twin ? "same.twin" : "same")]);
    }
  }
  flush();
  return pairs.map((pair) => element("div.pair", pair));
}

function hunkView(hunk) {
  const place = hunk.line ? `${hunk.file}:${hunk.line}` : "no source line";
  return [
    element("div.source", element("span", highlighted(hunk.source)), element("span.muted", place)),
    hunk.regrouped && element("div.remark", "The same operations, grouped differently."),
    pairedRows(hunk.rows),
  ];
}

function formulaView({ a, b }) {
  const side = (lines, others, change) =>
    element(`div.${change}`, lines.map((line) => element(others.includes(line) ? "div.same" : "div", line)));
  return [
    element("div.source", element("span.muted", "What each side computes; rn is one rounding")),
    element("div.pair.formulas", side(a, b, "removed"), side(b, a, "added")),
  ];
}

function diffView(step, diff) {
  const side = (change, word, view, build) =>
    element(`div.${change}`, element("small", word, view && ` · ${VIEW_NAMES[view] ?? view}`), code(build));
  const hunks = diff?.hunks ?? [];
  const changed = hunks.filter((hunk) => hunk.changed);
  const first = changed.length ? changed.slice(0, 6) : hunks.slice(0, 3);
  const lines = element("div", first.map(hunkView));
  const showAll = button(`Show all ${counted(hunks.length, "line")} with arithmetic`, () => {
    fill(lines, hunks.map(hunkView));
    showAll.remove();
  });
  return element("div.diff",
    element("div.pair.sides",
      side("removed", "without", diff?.a_view, step.without),
      side("added", "with", diff?.b_view, step.with_it)),
    lines,
    diff?.formulas && formulaView(diff.formulas),
    first.length < hunks.length && showAll);
}

/** `text`, with a <mark> on each run of the positions that `differs` picks. */
function marked(text, differs) {
  const flags = Array.from({ length: text.length }, (_, i) => (differs(i) ? "^" : " ")).join("");
  return [...flags.matchAll(/\^+| +/g)].map((run) => {
    const part = text.slice(run.index, run.index + run[0].length);
    return run[0][0] === "^" ? element("mark", part) : part;
  });
}

/** Marks a number from the first character at which it leaves another. */
function markedTail(text, other) {
  let same = 0;
  while (same < text.length && text[same] === other[same]) ++same;
  return element("code", marked(text, (i) => i >= same));
}

function compactTable(header, rows, numbers = []) {
  const cell = (tag) => (content, i) =>
    element(`${i ? tag : "th"}.${numbers.includes(i) ? "number" : ""}`, content);
  return element("div.scroll", element("table.compact",
    element("thead", element("tr", header.map(cell("th")))),
    element("tbody", rows.map((row) => element("tr", row.map(cell("td")))))));
}

function worstView(worst) {
  const rows = worst.values.map((value, i) => {
    const other = worst.values[1 - i] ?? value;
    const bits = element("code", marked(value.bits, (at) => value.bits[at] !== other.bits[at]));
    return [value.side, markedTail(value.decimal, other.decimal), code(value.hex), bits, value.error];
  });
  const binary = worst.values.slice(0, 2).map((value) => element("div",
    element("span.muted", value.side.padEnd(13)), marked(value.binary, (at) => worst.marks[at] === "^")));
  const total = worst.inputs.length + worst.more_inputs;
  const title = worst.more_inputs ? `The first ${worst.inputs.length} of its ${total} inputs` : "Its inputs";
  return [
    element("h4", "Worst element"),
    element("p", worst.name),
    compactTable(["", "Decimal", "Hex", "Bits", "Error"], rows, [4]),
    element("pre.block.bits", { title: "Sign, exponent and significand" }, binary),
    total > 0 && fold(title, () => compactTable(["", "Decimal", "Hex"], worst.inputs.map((row) => row.map(code)))),
  ];
}

function outputsView({ rows, more }) {
  const cells = rows.map(([place, a, b]) => [place, markedTail(a, b), markedTail(b, a)]);
  return [
    element("h4", "Outputs that differ"),
    compactTable(["Where", "Baseline", "This result"], cells),
    more > 0 && element("p.muted", `and ${more.toLocaleString("en")} more`),
  ];
}

function patchView(patch) {
  const kinds = { "+": "added", "-": "removed", "@": "muted" };
  const lines = patch.trimEnd().split("\n").map((line) => element(`div.${kinds[line[0]] ?? ""}`, line));
  const block = commandBlock(patch);
  fill(block.firstChild, lines);
  return block;
}
