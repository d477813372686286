// The kernel × choice map.

function cellWords(map, column, [status, changed, pairs]) {
  if (status === "effect") return `changes the bits in ${changed} of ${counted(pairs, "controlled pair")}`;
  if (status === "no-effect") return `no effect in ${counted(pairs, "controlled pair")}`;
  if (status === "not-run") return "not run: no controlled pair gave results, so nothing is known";
  return map.statuses[status] + (column.reason ? `: ${column.reason}` : "");
}

function mapHead(columns, edge) {
  const toolchains = distinct(columns.map((column) => column.toolchain));
  const width = (name) => columns.filter((column) => column.toolchain === name).length;
  return element("thead",
    element("tr", element("th.kernel"),
      toolchains.map((name) => element("th.toolchain.first", { colspan: width(name) }, name))),
    element("tr", element("th.kernel"), columns.map((column, i) =>
      element(`th.choice.${edge(i)}`, { scope: "col", title: column.flags }, element("span", column.choice)))));
}

/** One stop for the Tab key, and the arrows within. */
function moveInGrid(event) {
  const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!move) return;
  event.preventDefault();
  const grid = event.currentTarget, from = grid.querySelector("td.picked");
  const row = from && grid.querySelector("table").rows[from.parentNode.rowIndex + move[1]];
  const to = from ? row?.cells[from.cellIndex + move[0]] : grid.querySelector("td");
  to?.click();
  to?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function mapSection(section, data, showFindings) {
  const { map } = data, grids = new Map(map.grids);
  const inputs = {
    Compiler: choiceBox("compiler", [["", "All"], ...distinct(map.columns.map((each) => each.toolchain))]),
    Precision: choiceBox("precision", [...grids.keys()].map((name) => [name, name || "All"])),
  };
  const holder = element("div.scroll", { tabindex: 0, onkeydown: moveInGrid });
  const reading = element("p.reading", { "aria-live": "polite" });

  function pick(td, kernel, column, words) {
    for (const old of holder.querySelectorAll(".picked")) old.classList.remove("picked");
    for (const each of [td, holder.querySelector("table").rows[1].cells[td.cellIndex]]) each.classList.add("picked");
    const precision = inputs.Precision.value;
    const named = data.findings.some((finding) => finding.kernel === kernel &&
      (!precision || finding.precision === precision) && finding.choices.includes(column.choice));
    reading.hidden = false;
    fill(reading, element("b", kernel), " with ", code(`${column.toolchain} ${column.flags}`), ` — ${words}. `,
      named && button("Findings with this choice", () => showFindings({ kernel, precision, text: column.choice })));
  }

  function draw() {
    const wanted = (_, i) => [map.columns[i].toolchain, ""].includes(inputs.Compiler.value);
    const columns = map.columns.filter(wanted);
    const edge = (i) => [[-1, "first"], [1, "last"]]
      .map(([step, name]) => (columns[i + step]?.toolchain === columns[i].toolchain ? "" : name)).join(".");
    const rows = grids.get(inputs.Precision.value).map(([kernel, cells]) => element("tr",
      element("th.kernel", { scope: "row", title: kernel }, kernel),
      cells.filter(wanted).map((cell, i) => {
        const words = cellWords(map, columns[i], cell);
        const onclick = (event) => pick(event.currentTarget, kernel, columns[i], words);
        return element(`td.${edge(i)}`, { title: `${columns[i].choice}: ${words}`, onclick }, element(`i.mark.${cell[0]}`));
      })));
    fill(holder, element(columns.length < 34 ? "table.grid.roomy" : "table.grid", mapHead(columns, edge), element("tbody", rows)));
    reading.hidden = true;
  }

  section.append(controls(inputs, draw), holder, reading);
  draw();
}
