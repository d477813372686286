// Small parts that every section uses. A study's text enters the page only as text nodes.

/** element("td.number", {title: "..."}, child, ...); the attributes may be left out. */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value != null) node.setAttribute(name, value);
  }
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

const separated = (items, separator) => items.map((item, i) => [i ? separator : "", item]);
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const distinct = (values) => [...new Set(values)];
const button = (text, onclick) => element("button.plain", { type: "button", onclick }, text);
const highlighted = (runs) => runs.map(([kind, text]) => element(`span.${kind}`, text));
const buildOf = (variant) => `${variant.toolchain} ${variant.flags}`;

/** Breaks lines between flags, and not at the hyphens within one. */
function code(text) {
  return element("code", separated(text.split(" ").map((word) => element("span.word", word)), " "));
}

function amount(value) {
  if (value == null) return "–";
  if (value >= 1e300) return "overflow";
  if (value >= 1e6) return value.toExponential(2).replace("+", "");
  return value >= 999.5 ? Math.round(value).toLocaleString("en") : String(+value.toPrecision(3));
}

function timing([least, median, greatest]) {
  const units = [["s", 1e9], ["ms", 1e6], ["µs", 1e3]];
  const [unit, size] = units.find(([, each]) => median >= each) ?? ["ns", 1];
  const spread = ` (${amount(least / size)}–${amount(greatest / size)})`;
  return [`${amount(median / size)} ${unit}`, element("span.spread", spread)];
}

/** Every word of the query is somewhere in the text. */
function matcher(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

/** `options` are values, or [value, text]. */
function setOptions(select, options) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  return fill(select, pairs.map(([value, text]) => element("option", { value }, text)));
}

const choiceBox = (name, options) => setOptions(element("select", { name }), options);
const searchBox = (placeholder) => element("input", { type: "search", name: "text", placeholder });

/** Labelled inputs, less any list that offers no choice. */
function controls(inputs, oninput, ...rest) {
  const labels = Object.entries(inputs)
    .filter(([, input]) => !input.options || input.options.length > (input.options[0]?.value ? 1 : 2))
    .map(([name, input]) => element("label", element("span", name), input));
  return element("div.controls", { oninput }, labels, rest);
}

/** A <details> whose content is made when it is first opened. */
function lazyDetails(selector, summary, content) {
  const details = element(selector, element("summary", summary));
  const build = () => {
    if (details.children.length === 1) details.append(element("div.body", content()));
  };
  details.firstChild.onclick = details.ontoggle = build;
  details.expand = () => {
    build();
    details.open = true;
  };
  return details;
}

const fold = (summary, content) => lazyDetails("details.fold", summary, content);

/** Shows `first` of the items in `list`, and returns the button that shows more. */
function paged(list, items, render, first) {
  let shown = 0;
  const more = element("button.more", { type: "button", onclick: () => show(100) });
  function show(count) {
    list.append(...items.slice(shown, shown + count).flatMap((item) => render(item)));
    shown += count;
    const left = items.length - shown;
    more.hidden = left <= 0;
    more.textContent = left > 100 ? `Show 100 more of ${left.toLocaleString("en")}` : `Show ${left} more`;
  }
  show(first);
  return more;
}

/** A table head whose columns with a `key` sort. `order` holds the column and the direction. */
function sortingHead(columns, order, redraw) {
  const head = element("thead");
  const cell = (column) => {
    const sort = () => {
      order.sign = order.column === column ? -order.sign : 1;
      order.column = column;
      for (const other of head.querySelectorAll("th")) other.removeAttribute("aria-sort");
      th.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
      redraw();
    };
    const title = column.key ? button(column.title, sort) : column.title;
    const th = element(column.number ? "th.number" : "th", { scope: "col" }, title);
    return th;
  };
  return fill(head, element("tr", columns.map(cell)));
}

function sorted(items, order, key = order.column?.key) {
  if (!key) return items;
  const keyed = items.map((item) => [key(item) ?? Infinity, item]);
  return keyed.sort(([a], [b]) => order.sign * (a < b ? -1 : +(a > b))).map(([, item]) => item);
}

function commandBlock(text) {
  const pre = element("pre", text);
  const copy = element("button", { type: "button" }, "Copy");
  copy.onclick = () => {
    getSelection().selectAllChildren(pre);
    navigator.clipboard?.writeText(text).then(() => fill(copy, "Copied"), () => fill(copy, "Selected"));
  };
  return element("div.block.command", pre, copy);
}
