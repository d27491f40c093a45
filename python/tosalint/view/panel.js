// The parts of the side panel. A string is always appended as text, and never read as markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

function sectionViews(sections) {
  return sections.flatMap(([title, rows]) => [
    make("h3", {}, title),
    make("dl", {}, ...rows.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)])),
  ]);
}

function nodeViews(node) {
  return [
    make("h2", {}, `${node.title} `, make("span", { className: "faint" }, `on line ${node.line}`)),
    node.origin ? make("p", { className: "faint" }, `from ${node.origin}`) : "",
    ...sectionViews(node.sections),
  ];
}

function faultRow(fault, onclick) {
  const code = make("b", { className: fault.severity }, fault.code);
  const line = fault.line && `line ${fault.line} `;
  return make("button", { onclick }, line, code, ` ${fault.message}`);
}

function faultView(fault, goTo) {
  const notes = fault.notes.map(([message, line, node]) => {
    const place = `line ${line}`;
    const link = node === null ? place : make("button", { onclick: () => goTo(node) }, place);
    return make("p", {}, make("b", {}, "note: "), line && link, line && ": ", message);
  });
  const advice = `This op is not drawn here. To see it, use --line=${fault.line} and no --function.`;
  return make(
    "article",
    {},
    make("p", {}, make("b", { className: fault.severity }, `${fault.severity}: `), `${fault.message} [${fault.code}]`),
    fault.details.length && make("pre", {}, fault.details.join("\n")),
    ...notes,
    fault.help && make("p", {}, make("b", {}, "help: "), fault.help),
    fault.node === null && fault.line && make("p", { className: "faint" }, advice),
  );
}
