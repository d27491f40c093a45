// What is chosen, searched for and shaded, and the controls that change it.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const canvas = byId("canvas");
const camera = new Camera(canvas);
const boxes = data.nodes.map((_, number) => byId(`n${number}`));
const ops = [...data.nodes.keys()].filter((number) => data.nodes[number]);
const index = new Index(data.index, (node) => {
  const origin = data.nodes[node].sections.filter(([title]) => title === "Origin");
  return `${boxes[node].textContent} ${origin.flatMap(([, found]) => found.flat()).join(" ")}`;
});
const rows = data.faults.map((fault) => faultRow(fault, (event) => {
  event.currentTarget.focus(); // Safari gives a button no focus by itself
  chooseFault(fault);
}));
let chosen = null;
let chosenFault = null;
let matches = [];
let match = null;

function mark(name, elements) {
  for (const old of canvas.querySelectorAll(`.${name}`)) old.classList.remove(name);
  for (const element of elements) element.classList.add(name);
}

function lightTrails(trails) {
  const steps = new Set(trails.flatMap((trail) => trail.map((node, at) => `${node},${trail[at - 1]}`)));
  const arrows = [...data.edges.keys()].filter((number) => steps.has(`${data.edges[number]}`));
  const lit = trails.flat().map((node) => boxes[node]);
  mark("lit", [...lit, ...arrows.map((number) => byId(`e${number}`))]);
  canvas.classList.toggle("traced", lit.length > 0);
  return lit;
}

// Gives the boxes on the fault's trails. A fault stays chosen while one walks along them.
function choose(node, fault = null) {
  const own = data.faults.filter((other) => node !== null && other.node === node);
  const isOnTrail = node !== null && chosenFault?.trails.flat().includes(node);
  [chosen, chosenFault] = [node, fault ?? own[0] ?? (isOnTrail ? chosenFault : null)];
  mark("chosen", node === null ? [] : [boxes[node]]);
  rows.forEach((row, at) => row.setAttribute("aria-current", data.faults[at] === chosenFault));
  rows[data.faults.indexOf(chosenFault)]?.scrollIntoView({ block: "nearest" });
  const faults = [...new Set([chosenFault, ...own])].filter(Boolean);
  mark("around", node === null ? [] : groupsAround(data.nodes[node]).map((number) => byId(`g${number}`)));
  showDetails(
    ...faults.map(faultView),
    ...(node !== null ? nodeViews(data.nodes[node]) : faults.length ? [] : overviewViews()),
  );
  return lightTrails(chosenFault?.trails ?? []);
}

function showDetails(...views) {
  // The link that led here is about to be replaced.
  if (byId("details").contains(document.activeElement)) canvas.focus();
  byId("details").replaceChildren(...views);
  byId("details").scrollTop = byId("details").parentElement.scrollTop = 0;
}

function goTo(node) {
  choose(node);
  camera.show(boxes[node]);
}

// Goes to an entry of the index, or says how to draw it.
function reveal(entry) {
  const [shown = entry] = index.shownFor([entry]);
  if (shown.node !== null) return goTo(shown.node);
  const fault = chosenFault;
  choose(null, fault);
  showDetails(...undrawnViews(shown), fault ? faultView(fault) : "");
}

function chooseFault(fault) {
  const lit = choose(fault.node, fault);
  if (fault.node !== null) camera.show(boxes[fault.node], ...lit);
}

// In the list, the focus follows the choice.
function stepTo(fault) {
  if (!fault) return;
  chooseFault(fault);
  if (byId("faults").contains(document.activeElement)) rows[data.faults.indexOf(fault)].focus();
}

function after(list, item, step) {
  const at = list.indexOf(item);
  return list.at(at < 0 ? Math.min(step, 0) : (at + step) % list.length);
}

function middle(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

// Up and down follow the arrows if there are any; else the nearest op in that direction is next.
function walk(right, down) {
  const from = middle(chosen === null ? canvas : boxes[chosen]);
  const places = new Map(ops.map((node) => [node, middle(boxes[node])]));
  const offset = (node) => [places.get(node).x - from.x, places.get(node).y - from.y];
  const [near, far] = down > 0 ? [0, 1] : [1, 0];
  const linked = data.edges.filter((edge) => down && edge[near] === chosen && data.nodes[edge[far]]);
  const ahead = (node) => chosen === null || offset(node)[0] * right + offset(node)[1] * down > 2;
  const distance = (node) => Math.hypot(offset(node)[0], offset(node)[1] * (right ? 4 : 1));
  const candidates = linked.length ? linked.map((edge) => edge[far]) : ops.filter(ahead);
  if (candidates.length) goTo(candidates.sort((a, b) => distance(a) - distance(b))[0]);
}

function search() {
  const query = byId("search").value.trim();
  matches = index.find(query);
  mark("match", matches.filter(({ node }) => node !== null).map(({ node }) => boxes[node]));
  canvas.classList.toggle("searched", query !== "");
  nextMatch(0);
}

function nextMatch(step) {
  if (matches.length) {
    chosenFault = null;
    match = step ? after(matches, matches.find(({ node }) => node !== null && node === chosen) ?? match, step) : matches[0];
    reveal(match);
  }
  const place = `${matches.indexOf(match) + 1} of ${matches.length}${match?.node === null ? ", not drawn" : ""}`;
  byId("matches").value = !byId("search").value.trim() ? "" : matches.length ? place : "no match";
}

function markPeaks() {
  const entries = data.totals.map((total) => index.entries[total.peakEntry]).filter(Boolean);
  const nodes = entries.map((entry) => index.shownFor([entry])[0]?.node ?? null);
  for (const box of new Set(nodes.filter((node) => node !== null).map((node) => boxes[node]))) {
    const { x, y } = box.getBBox();
    const flag = document.createElementNS(box.namespaceURI, "text");
    for (const [name, value] of Object.entries({ class: "flag", x, y: y - 4 })) flag.setAttribute(name, value);
    flag.append("peak");
    box.classList.add("peak");
    box.after(flag);
  }
}

function shade() {
  const cost = byId("shade").value;
  const most = Math.max(0, ...ops.map((node) => data.nodes[node][cost] ?? 0));
  for (const node of ops) {
    boxes[node].style.setProperty("--share", `${most && (100 * data.nodes[node][cost]) / most}%`);
  }
  canvas.classList.toggle("shaded", cost !== "");
  canvas.classList.toggle("by-memory", cost === "bytes");
  const unit = cost === "macs" ? "multiply-accumulates" : "live bytes";
  const input = data.isDynamic ? ", for the smallest legal input" : "";
  const errors = data.hasFailed ? ", without what the errors hide" : "";
  const peaks = (cost === "bytes" ? data.totals : []).map((total) =>
    make("div", {}, `peak${data.totals.length > 1 ? ` of ${total.title}` : ""}: `, ...peakWords(total)),
  );
  byId("legend").hidden = cost === "";
  byId("legend").replaceChildren(`0 to ${most.toLocaleString("en")} ${unit}${input}${errors}`, ...peaks);
}

function switchTheme() {
  const root = document.documentElement.dataset;
  const isDark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = isDark ? "light" : "dark";
}

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEYS = {
  "/": () => byId("search").select(),
  "+": () => camera.zoom(1.25),
  "=": () => camera.zoom(1.25),
  "-": () => camera.zoom(0.8),
  0: () => camera.fit(),
  n: () => stepTo(after(data.faults, chosenFault, 1)),
  p: () => stepTo(after(data.faults, chosenFault, -1)),
};
const LIST_STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };

function onKey(event) {
  const direction = DIRECTIONS[event.key];
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") {
    if (event.target !== byId("search")) choose(null);
    byId("search").value = "";
    search();
    canvas.focus();
  } else if (event.target === byId("search") && event.key === "Enter") {
    nextMatch(event.shiftKey ? -1 : 1);
  } else if (event.target.matches("input, select")) {
    return;
  } else if (rows.includes(event.target) && Object.hasOwn(LIST_STEPS, event.key) && !event.shiftKey) {
    const at = rows.indexOf(event.target) + LIST_STEPS[event.key];
    stepTo(data.faults[Math.min(Math.max(at, 0), rows.length - 1)]);
  } else if (direction && (event.shiftKey || !event.target.closest("aside"))) {
    event.shiftKey ? camera.move(direction[0] * 120, direction[1] * 120) : walk(...direction);
  } else if (Object.hasOwn(KEYS, event.key)) {
    KEYS[event.key]();
  } else {
    return;
  }
  event.preventDefault();
}

addEventListener("keydown", onKey);
canvas.addEventListener("click", (event) => {
  const node = boxes.indexOf(event.target.closest(".node"));
  if (!camera.hasDragged) choose(data.nodes[node] ? node : null);
});
byId("search").oninput = search;
byId("shade").onchange = shade;
byId("zoom-in").onclick = KEYS["+"];
byId("zoom-out").onclick = KEYS["-"];
byId("fit").onclick = KEYS[0];
byId("theme").onclick = switchTheme;

const listed = data.faultCount > rows.length ? `, of which the first ${rows.length} are listed` : "";
byId("faults-title").textContent = `${data.faultCount || "No"} diagnostic${data.faultCount === 1 ? "" : "s"}${listed}`;
byId("faults").append(...rows.map((row) => make("li", {}, row)));
markPeaks();
shade();
if (data.focus !== null) goTo(data.focus);
else if (data.faults[0]?.severity === "error") chooseFault(data.faults[0]);
else choose(null);
