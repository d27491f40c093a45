// The parts of the side panel. A string is always appended as text, and never read as markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

function link(entry) {
  return make("button", { className: "link", onclick: () => reveal(entry) }, `line ${entry.line}`);
}

function sectionViews(sections) {
  return sections.flatMap(([title, rows]) => [
    make("h3", {}, title),
    make("dl", {}, ...rows.flatMap(([name, ...value]) => [make("dt", {}, name), make("dd", {}, ...value)])),
  ]);
}

function heading({ title, line, origin }) {
  return [
    make("h2", {}, `${title} `, make("span", { className: "faint" }, `on line ${line}`)),
    origin ? make("p", { className: "faint" }, `from ${origin}`) : "",
  ];
}

// The numbers of the frames around a node, the innermost first.
function groupsAround(node) {
  const numbers = [];
  for (let at = node.group; at !== null; at = data.groups[at].parent) numbers.push(at);
  return numbers;
}

function nodeViews(node) {
  const places = groupsAround(node).flatMap((number, depth) => {
    const { title, entry } = data.groups[number];
    const words = depth ? ", in " : "in ";
    return entry === null ? [words, title] : [words, make("b", {}, title), " on ", link(index.entries[entry])];
  });
  return [...heading(node), make("p", { id: "place", className: "faint" }, ...places), ...sectionViews(node.sections)];
}

function undrawnAdvice(line) {
  const flags = `--line=${line}${data.isOneFunction ? " and no --function" : ""}`;
  return make("p", {}, `This op is not drawn here. To see it, use ${flags}.`);
}

function undrawnViews(entry) {
  const result = [entry.names.join(", "), entry.types[0]].filter(Boolean).join(" : ");
  return [...heading(entry), make("pre", {}, result), undrawnAdvice(entry.line)];
}

function peakWords({ peak, peakEntry, isPeakFixed }) {
  const place = isPeakFixed ? ", on " : "; for the smallest input, on ";
  return peakEntry === null ? [peak] : [peak, place, link(index.entries[peakEntry])];
}

function verdictRows() {
  return ["proved", "unknown", "fails"].map((verdict) => {
    const count = index.entries.filter((entry) => entry.verdict === verdict).length;
    const onclick = () => {
      byId("search").value = verdict;
      search();
      byId("search").focus();
    };
    return [verdict, count ? make("button", { className: "link", onclick }, `${count}`) : "0"];
  });
}

function overviewViews() {
  const rows = (total) => [
    ["parameters", total.parameters],
    ["multiply-accumulates", total.macs],
    ["peak bytes", ...peakWords(total)],
  ];
  return [
    make("p", { className: "faint" }, "Choose an op to see its attributes, costs and origin."),
    ...sectionViews(data.hasRanges ? [["Verdicts", verdictRows()]] : []),
    ...sectionViews(data.totals.map((total) => [total.title, rows(total)])),
  ];
}

function faultRow(fault, onclick) {
  const code = make("b", { className: fault.severity }, fault.code);
  const line = fault.line && `line ${fault.line} `;
  return make("button", { onclick }, line, code, ` ${fault.message}`);
}

function faultView(fault) {
  const notes = fault.notes.map(([message, line, entry]) => {
    const place = entry === null ? `line ${line}` : link(index.entries[entry]);
    return make("p", {}, make("b", {}, "note: "), line && place, line && ": ", message);
  });
  const gaps = [...new Set(fault.trails.flat())].filter((node) => !data.nodes[node]).map((node) => {
    const onclick = () => camera.show(boxes[node]);
    const gap = make("button", { className: "link", onclick }, boxes[node].textContent.trim());
    return make("p", { className: "faint" }, "The lit path has a ", gap);
  });
  return make(
    "article",
    {},
    make("p", {}, make("b", { className: fault.severity }, `${fault.severity}: `), `${fault.message} [${fault.code}]`),
    fault.details.length && make("pre", {}, fault.details.join("\n")),
    ...notes,
    fault.help && make("p", {}, make("b", {}, "help: "), fault.help),
    ...gaps,
    fault.node === null && fault.line && undrawnAdvice(fault.line),
  );
}
