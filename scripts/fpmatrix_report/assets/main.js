// Unpacks the data and fills the sections that the page has.

async function unpack(text) {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let i = 0; i < letters.length; ++i) bytes[i] = letters.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const byId = (id) => document.getElementById(id);
byId("theme").onclick = () => {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
};
byId("unloaded").hidden = "DecompressionStream" in window;
for (const node of document.querySelectorAll("code")) node.replaceWith(code(node.textContent));

const data = await unpack(byId("data").textContent);
data.mechanisms = new Map(data.mechanisms);
data.sources = new Map(data.sources);
const start = (id, build, ...links) => byId(id) && build(byId(id), data, ...links);
const showFindings = start("findings", findingsSection);
start("map", mapSection, showFindings);
start("speed", speedSection, start("results", resultsSection, showFindings));
start("setup", variantsSection);
for (const link of document.querySelectorAll("[data-mechanism]")) {
  link.onclick = () => showFindings({ mechanism: link.dataset.mechanism });
}

function followAddress() {
  const rank = /^#finding-(\d+)$/.exec(location.hash)?.[1];
  if (rank) showFindings?.({ text: `#${rank}` });
  else byId(location.hash.slice(1))?.scrollIntoView();
}
addEventListener("hashchange", followAddress);
followAddress();
document.body.dataset.ready = "";
