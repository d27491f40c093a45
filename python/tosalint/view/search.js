// Finds the ops and arguments of the whole graph. Those that are drawn have a node.
class Index {
  // The page has no more of a long text.
  static MOST_CHARACTERS = 200;

  static squeezed(type) {
    return type.replaceAll(" ", "").toLowerCase();
  }

  // `drawnText` gives what else a node can be found by.
  constructor({ entries, words }, drawnText) {
    const text = (number) => words[number];
    this.entries = entries.map(([node, line, lastLine, title, origin, verdict, names, types, holders]) => ({
      node,
      line,
      lastLine,
      title: text(title),
      origin: text(origin),
      verdict: text(verdict),
      names: names.map(text),
      types: types.map(text),
      holders,
    }));
    this.keys = new Map();
    for (const entry of this.entries) {
      const { node, title, origin, names, types } = entry;
      // %r names all of %r#0, %r#1, ...
      const exact = [...names, ...names.map((name) => name.split("#")[0]), ...types.map(Index.squeezed)];
      const all = [title, origin, ...names, ...types, node === null ? "" : drawnText(node)];
      this.keys.set(entry, { exact, text: all.join(" ").toLowerCase() });
    }
  }

  // The first of these readings that finds anything is meant, so %1 is not %12.
  find(typed) {
    const query = typed.trim().replace(/[,:]$/, "");
    const line = Number(/^(?:line )?(\d+)$/i.exec(query)?.[1]);
    const name = /^%[\w$.#-]+/.exec(query)?.[0];
    const whole = name ?? Index.squeezed(query);
    const part = query.toLowerCase().slice(0, Index.MOST_CHARACTERS);
    const hasPart = (entry) => !/^%\d+$/.test(query) && this.keys.get(entry).text.includes(part);
    const readings = [
      (entry) => entry.line <= line && line <= entry.lastLine,
      (entry) => entry.verdict === part,
      (entry) => this.keys.get(entry).exact.includes(whole),
      (entry) => !entry.holders.length && hasPart(entry),
      hasPart,
    ];
    for (const reading of query ? readings : []) {
      const found = this.entries.filter(reading);
      if (found.length) return this.shownFor(found);
    }
    return [];
  }

  // With the ops that hold a constant in its place, and the drawn ones first.
  shownFor(found) {
    const reached = new Set(found);
    for (const entry of reached) for (const holder of entry.holders) reached.add(this.entries[holder]);
    const shown = this.entries.filter((entry) => reached.has(entry) && !entry.holders.length);
    return shown.sort((a, b) => (a.node === null) - (b.node === null));
  }
}
