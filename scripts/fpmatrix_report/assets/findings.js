// The list of findings, and its filters.

function factList(facts) {
  const present = Object.entries(facts).filter(([, value]) => value && value.length !== 0);
  return element("dl.facts", present.map(([name, value]) => [element("dt", name), element("dd", value)]));
}

function causesView(causes) {
  const line = (cause, i) => element("div", i > 0 && element("span.muted", "or "), code(cause));
  const rest = causes.slice(3);
  return [
    causes.slice(0, 3).map(line),
    rest.length > 0 && fold(`${rest.length} more, each enough alone`, () => rest.map((cause) => line(cause, 1))),
  ];
}

function sourceLines(lines) {
  const line = (each) => element("div",
    element("code.muted", each.place, " "), element("code", highlighted(each.source)), " ",
    each.proof && element(`span.badge.${each.proof}`, each.proof));
  const rest = lines.slice(4);
  return [lines.slice(0, 4).map(line), rest.length > 0 && fold(`${rest.length} more`, () => rest.map(line))];
}

function variantList(data, indices) {
  const list = element("div");
  return [list, paged(list, indices, (index) => element("div", code(buildOf(data.variants[index]))), 20)];
}

function findingBody(data, finding) {
  const mechanisms = finding.mechanisms.map((name) => data.mechanisms.get(name));
  const ways = (list) => list.map(([who, how]) => element("div", element("span.muted", `${who}: `), code(how)));
  return [
    finding.caveat && element("p.notice", finding.caveat),
    factList({
      "What happens": mechanisms.map((each) => element("div", { title: each.explanation }, each.summary)),
      "Minimal choices": finding.causes.length > 0 && causesView(finding.causes),
      "Source": finding.lines.length > 0 && sourceLines(finding.lines),
      "Baseline": finding.baseline && code(finding.baseline),
      "Reversal": finding.reversal && (finding.reversal === finding.baseline
        ? "undoing the choice brings the baseline's bits back"
        : ["the baseline's bits come back with ", code(finding.reversal)]),
      "Fix": ways(finding.fixes),
      "To turn it off": ways(finding.turn_off),
      "Notes": finding.notes.map((note) => element("div", note)),
    }),
    finding.outputs && outputsView(finding.outputs),
    finding.steps.map((step, i) => [
      element("h4", finding.steps.length > 1 ? `Evidence, ${i + 1} of ${finding.steps.length}` : "Evidence"),
      element("p", step.flags && ["With ", code(step.flags), ": "], step.evidence, " ", element("span.muted", step.note)),
      diffView(step, data.diffs[step.diff]),
    ]),
    finding.patches.map(([about, patch]) => [element("h4", "Patch"), element("p", about), patchView(patch)]),
    finding.worst && worstView(finding.worst),
    finding.errors.length > 0 && [
      element("h4", "Error against the exact result"),
      compactTable(finding.errors[0], finding.errors.slice(1), [1, 2, 3, 4]),
    ],
    finding.reproduce && [element("h4", "Reproduce"), commandBlock(finding.reproduce)],
    fold(`Seen in ${counted(finding.variants.length, "variant")}`, () => variantList(data, finding.variants)),
    mechanisms.filter((each) => each.explanation)
      .map((each) => fold(`About: ${each.title}`, () => element("p.lead", each.explanation))),
  ];
}

function findingRow(data, finding) {
  const row = lazyDetails("details.finding", [
    element("span.rank", finding.rank),
    element("span", element("b", finding.kernel), " ", element("span.muted", finding.precision)),
    element("span", finding.title, finding.causes.length > 0 && code(finding.causes[0])),
    element("span", finding.impact.split("; ").map((part, i) => element(i ? "small" : "div", part))),
    element("span", { class: `badge ${finding.status}` }, finding.status),
  ], () => findingBody(data, finding));
  row.id = `finding-${finding.rank}`;
  return row;
}

/** Returns show(filters), by which other sections lead here. */
function findingsSection(section, data) {
  const all = data.findings.map((finding, i) => {
    const places = finding.lines.map((line) => line.place);
    const words = [finding.case, finding.title, finding.mechanisms, finding.causes, finding.choices, places];
    return { ...finding, rank: i + 1, text: words.flat().join(" ") };
  });
  const box = (name, options) => choiceBox(name, [["", "All"], ...options]);
  const valuesOf = (key) => distinct(all.map((finding) => finding[key])).sort();
  const inputs = {
    Kernel: box("kernel", valuesOf("kernel")),
    Mechanism: box("mechanism", [...data.mechanisms].map(([name, each]) => [name, each.title])),
    Precision: box("precision", valuesOf("precision")),
    Status: box("status", valuesOf("status")),
    Search: searchBox("flag, file or #12"),
  };
  const count = element("output"), body = element("div");
  const clear = button("Clear filters", () => show({}));

  function draw() {
    const [kernel, mechanism, precision, status, query] = Object.values(inputs).map((input) => input.value);
    const rank = /^#(\d+)$/.exec(query.trim())?.[1], matches = matcher(query);
    const found = all.filter((each) =>
      (!kernel || each.kernel === kernel) && (!mechanism || each.mechanisms.includes(mechanism)) &&
      (!precision || each.precision === precision) && (!status || each.status === status) &&
      (rank ? each.rank === +rank : matches(each.text)));
    const list = element("div");
    fill(body, list, paged(list, found, (finding) => findingRow(data, finding), 12));
    list.firstChild?.expand();
    clear.hidden = found.length === all.length;
    const unrun = found.filter((each) => each.status === "static").length;
    fill(count, counted(found.length - unrun, "finding"), unrun > 0 && ` and ${unrun} static`);
    if (!found.length) fill(body, element("p.muted", "No finding matches."));
  }

  function show(filters) {
    for (const input of Object.values(inputs)) input.value = filters[input.name] ?? "";
    draw();
    section.scrollIntoView();
  }

  section.append(controls(inputs, draw, clear, count), body);
  draw();
  return show;
}
