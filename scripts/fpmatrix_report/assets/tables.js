// The two flat tables: the fastest variant within a budget, and every variant.

/** A sortable, paged table under its controls. `rows()` gives what passes the controls. */
function flatTable(section, { inputs, columns, rows, cells, describe, first }) {
  const order = {}, count = element("output"), body = element("tbody"), foot = element("div");
  function draw() {
    const found = sorted(rows(), order);
    fill(foot, paged(fill(body), found, (row) => element("tr", cells(row)), first));
    fill(count, describe(found));
  }
  section.append(controls(inputs, draw, count), element("table.stacks", sortingHead(columns, order, draw), body), foot);
  draw();
}

function speedSection(section, data, showCase) {
  const timed = data.cases.filter((each) => each.frontier.length);
  const budget = element("input", { type: "number", name: "budget", min: 0, step: "any", value: data.budget });
  const precision = choiceBox("precision", [["", "All"], ...distinct(timed.map((each) => each.precision))]);
  const answer = (subject) => {
    const within = subject.frontier.find((point) => point.ulp <= budget.valueAsNumber);
    const point = within ?? subject.frontier.at(-1);
    return { subject, within, point, cost: point.time[1] / Math.max(subject.frontier[0].time[1], 1) };
  };
  const number = (label, text) => element("td.number", { "data-label": label }, text);
  flatTable(section, {
    inputs: { "Budget (ULP)": budget, Precision: precision },
    columns: [
      { title: "Case", key: (row) => row.subject.name },
      { title: "Fastest variant" },
      { title: "Max ULP", number: true, key: (row) => row.point.ulp },
      { title: "Time (range)", number: true, key: (row) => row.point.time[1] },
      { title: "Cost", number: true, key: (row) => row.cost },
    ],
    rows: () => (budget.valueAsNumber >= 0 ? timed : [])
      .filter((each) => [each.precision, ""].includes(precision.value)).map(answer)
      .sort((a, b) => !a.within - !b.within),
    cells: ({ subject, within, point, cost }) => [
      element("th.name", { scope: "row" }, button(subject.name, () => showCase(subject))),
      element(within ? "td" : "td.muted", !within && "None fits. The nearest is ", code(buildOf(data.variants[point.variant]))),
      number("Max ULP", amount(point.ulp)),
      number("Time", timing(point.time)),
      number("Cost", `${cost.toFixed(1)}×`),
    ],
    describe: (rows) => (budget.valueAsNumber >= 0
      ? `met in ${rows.filter((row) => row.within).length} of ${counted(rows.length, "case")}`
      : "Give a number of at least 0."),
    first: 12,
  });
}

function variantDetails(variant) {
  return [
    factList({
      "Id": code(variant.id),
      "Role": variant.role === "matrix" ? "" : "a follow-up: attribution asked for it",
      "Control words": variant.control && code(`MXCSR ${variant.control.mxcsr}, x87 ${variant.control.x87}`),
    }),
    variant.commands.length > 0 && [element("h4", "Commands"), variant.commands.map(commandBlock)],
    variant.log && [element("h4", "Log"), element("pre.block", variant.log)],
  ];
}

function variantsSection(section, data) {
  const box = (key) => choiceBox(key, [["", "All"], ...distinct(data.variants.map((each) => each[key]))]);
  const inputs = { Compiler: box("toolchain"), Status: box("status"), Role: box("role"), Filter: searchBox("-O2 -mfma") };
  flatTable(section, {
    inputs,
    columns: [{ title: "Variant", key: buildOf }, { title: "Status", key: (variant) => variant.status }],
    rows: () => {
      const matches = matcher(inputs.Filter.value), boxes = [inputs.Compiler, inputs.Status, inputs.Role];
      return data.variants.filter((variant) => boxes.every(({ name, value }) => !value || variant[name] === value) &&
        matches(`${buildOf(variant)} ${variant.id}`));
    },
    cells: (variant) => [
      element("td", lazyDetails("details", code(buildOf(variant)), () => variantDetails(variant))),
      element("td", variant.status, variant.reason && element("span.muted", `: ${variant.reason}`)),
    ],
    describe: (rows) => counted(rows.length, "variant"),
    first: 8,
  });
}
