// One case at a time: its charts, and its variants grouped by result.

const RESULT_COLUMNS = [
  { title: "Result and variants", key: (row) => buildOf(row.variant) },
  { title: "Max ULP", number: true, key: (row) => row.result.max, needs: "accuracy" },
  { title: "Mean ULP", number: true, key: (row) => row.result.mean, needs: "accuracy" },
  { title: "Differ", number: true, key: (row) => row.result.share, needs: "accuracy" },
  { title: "Time (range)", number: true, key: (row) => row.time[1], needs: "time" },
];

function chartView(data, name, svg) {
  const [title, caption] = data.captions[name];
  const picture = element("div", { role: "img", "aria-label": title });
  picture.innerHTML = svg; // From matplotlib, which escapes its text.
  return element("figure", element("b", title), picture, element("figcaption", caption));
}

function shareText(share) {
  if (share >= 0.995 && share < 1) return ">99%";
  return `${share >= 0.1 ? Math.round(100 * share) : +(100 * share).toPrecision(2)}%`;
}

function groupHead(data, { result, rows }, has, showFindings) {
  const causes = result.findings.map((index) =>
    button(data.findings[index].title, () => showFindings({ text: `#${index + 1}` })));
  const number = (label, text) => element("td.number", { "data-label": label }, text);
  const facts = [counted(rows.length, "variant"), !has.accuracy && result.impact, result.wrong];
  return element("tr.group",
    element("th", { scope: "rowgroup" }, element("span.letter", result.label),
      result.baseline && element("span.badge", "baseline"),
      result.closest && element("span.badge.best", "★ closest to exact"),
      separated(causes, ", or "), " ", element("span.impact", facts.filter(Boolean).join(" · "))),
    has.accuracy && [
      number("Max ULP", amount(result.max)),
      number("Mean ULP", amount(result.mean)),
      number("Differ", result.baseline ? "–" : shareText(result.share)),
    ],
    has.time && element("td"));
}

function groupView(data, group, has, showFindings, first) {
  const width = has.accuracy ? 4 : 1;
  const body = element("tbody", groupHead(data, group, has, showFindings));
  const member = ({ variant, time, best }) => element("tr.member",
    element("td", { colspan: width, title: variant.id }, code(buildOf(variant)), " ",
      best && element("span.badge.best", "best trade-off")),
    has.time && element("td.number", time.length > 0 && timing(time)));
  const more = paged(body, group.rows, member, first);
  more.className = "plain";
  const foot = element("tr.member", element("td", { colspan: width + has.time }, more));
  return [body, more.hidden ? [] : element("tbody", foot)].flat();
}

function variantTable(data, subject, showFindings) {
  const best = new Set(subject.frontier.map((point) => point.variant));
  const groups = subject.results.map((result) => ({
    result,
    rows: result.rows.map(([index, ...time]) => ({ result, variant: data.variants[index], time, best: best.has(index) }))
      .sort((a, b) => b.best - a.best),
  }));
  const has = {
    accuracy: subject.results.some((result) => result.max != null),
    time: groups.some((group) => group.rows.some((row) => row.time.length)),
  };
  const toolchains = distinct(groups.flatMap((group) => group.rows.map((row) => row.variant.toolchain)));
  const inputs = { Compiler: choiceBox("compiler", [["", "All"], ...toolchains]), Filter: searchBox("-O2 -mfma") };
  const order = {}, count = element("output"), table = element("table.stacks.grouped"), foot = element("div");
  const head = sortingHead(RESULT_COLUMNS.filter((column) => !column.needs || has[column.needs]), order, draw);

  function draw() {
    const matches = matcher(inputs.Filter.value);
    const wanted = ({ variant }) => [variant.toolchain, ""].includes(inputs.Compiler.value) &&
      matches(`${buildOf(variant)} ${variant.id}`);
    const kept = groups.map((group) => ({ ...group, rows: sorted(group.rows.filter(wanted), order) }))
      .filter((group) => group.rows.length);
    const ordered = sorted(kept, order, order.column && ((group) => order.column.key(group.rows[0])));
    const rows = kept.reduce((sum, group) => sum + group.rows.length, 0);
    const first = rows <= 30 ? rows : kept.length > 8 ? 2 : 4;
    fill(foot, paged(fill(table, head), ordered, (group) => groupView(data, group, has, showFindings, first), 10));
    fill(count, `${counted(rows, "variant")}, ${counted(kept.length, "result")}`);
  }

  draw();
  return [controls(inputs, draw, count), table, foot];
}

function failuresView(data, failures) {
  const list = element("div");
  const line = ({ variant, status, reason }) => element("p", code(buildOf(data.variants[variant])), ` ${status}: ${reason}`);
  return [list, paged(list, failures, line, 20)];
}

/** Returns show(case), by which other sections lead here. */
function resultsSection(section, data, showFindings) {
  const names = data.cases.map((each, i) => [i, `${each.name} (${counted(each.results.length, "result")})`]);
  const picker = choiceBox("case", names), body = element("div");

  function draw() {
    const subject = data.cases[picker.value], source = data.sources.get(subject.kernel);
    const charts = Object.entries(subject.charts).map(([name, svg]) => chartView(data, name, svg));
    fill(body,
      element("p", element("b", subject.name), " ", element("span.muted", subject.facts)),
      source?.text.length > 0 && fold(source.file, () => element("pre.block", highlighted(source.text))),
      subject.failures.length > 0 &&
        fold(`${counted(subject.failures.length, "variant")} gave no result`, () => failuresView(data, subject.failures)),
      charts.length > 0 && element("div.charts", charts),
      subject.results.length ? variantTable(data, subject, showFindings)
        : element("p.notice", "Not run: no variant gave a result for this case."));
  }

  section.append(controls({ Case: picker }, draw), body);
  picker.value = data.firstCase;
  draw();
  return (subject) => {
    picker.value = data.cases.indexOf(subject);
    draw();
    section.scrollIntoView();
  };
}
