// Options for `treeView` that all show the paths to `ends`, from the widest to the narrowest:
// the whole tree, the tree with its other branches folded, and the paths alone.
function buildTreeVariants(tree, leafCounts, ends) {
  const pathNodes = new Set(ends.flatMap((node) => pathTo(tree, node)));
  const buildVariant = (variantTree, splits) => ({
    tree: variantTree, splits, folds: true,
    badge: (node) => !(splits(node) && childrenOf(variantTree, node).length) && leafCounts[node] > 1 && `+ ${leafCounts[node]} leaves`,
  });
  const children = tree.children.map((nodes) => nodes && nodes.filter((node) => pathNodes.has(node)));
  return [buildVariant(tree, () => true), buildVariant(tree, (node) => pathNodes.has(node)), buildVariant({ ...tree, children }, () => true)];
}

// A waterfall from the base to one prediction. Each bar opens a tree, with the row's path lit.
function show(root, { title, subject, base, total, along, bars, trees, pencil, note: caution }) {
  const at = (share) => `${100 * share}%`;
  const pin = (share) => el("span", { class: "lt-pin", style: `left:${at(share)}` });
  const cells = (label, amount, ...marks) =>
    [el("span", { class: "lt-fall-label" }, label), el("span", { class: "lt-fall-lane" }, marks), el("b", {}, amount)];
  const lines = bars.map((bar, k) => {
    const [from, to] = [along[k], along[k + 1]];
    const block = el("span", { class: `lt-block ${to < from ? "lt-falls" : "lt-rises"}`, style: `left:${at(Math.min(from, to))};width:${at(Math.abs(to - from))}` });
    const parts = cells(bar.label, bar.amount, el("span", { class: "lt-drop", style: `left:${at(from)}` }), block);
    return bar.column == null ? el("div", { class: "lt-fall" }, parts) : button(parts, () => pick(k), { class: "lt-fall" });
  });
  const [path, reading, working] = [el("div", { class: "lt-panel" }), readout(), readout()];

  function pick(k) {
    const { column, feature, source, tree: number } = bars[k];
    const { tree, leaves, ends, story } = trees[number];
    bars.forEach((bar, each) => bar.column != null && lines[each].setAttribute("aria-pressed", each === k));
    const read = (node) => put(reading, ends.includes(node) ? story : describe(tree, node));
    const marked = range(leaves.length).filter((node) => tree.children[node] && tree.feature[node] === feature);
    const variants = buildTreeVariants(tree, leaves, ends);
    const options = { ...variants[0], lit: ends, marked, onPick: read };
    const omissionNote = extra();
    options.onWidth = (width, room) => {
      const getZoom = (variant) => Math.min(0.95, (width - 2) / cardLayout(variant).width);
      const fits = (variant) => (room ? hallLayout(variant, width, room, [BOTH, COUNTS, BAR]) : getZoom(variant) >= 0.85);
      const variant = variants.find(fits) ?? variants.at(room ? 0 : -1);
      const zoom = Math.max(LEGIBLE, getZoom(variant));
      Object.assign(options, variant, { zoom, height: Math.ceil(cardLayout(variant).height * zoom) + 20 }); // 20 px for a scroll bar
      omissionNote.textContent = variant === variants.at(-1) ? "The branches that this row does not take are left out. " : "";
    };
    const view = treeView(options);
    put(path, el("div", { class: "lt-title" }, source ? `The path in tree ${number}` : "The path"), source && el("div", {}, source),
      view, view.more, tree.classes && legend(tree), note(`Questions about ${column} have a dashed ring. `, omissionNote, extra([...(tree.notes ?? []), tree.operatorNote].join(" "))), reading);
    read(ends[0]);
    if (pencil) put(working, "Shapley value of ", bold(column), " = ", added(pencil.sums[k].terms), " ", el("b", { class: "lt-term", "data-stat": "phi" }, pencil.sums[k].result));
  }

  const added = (terms) => terms.map((term, k) => [k > 0 && " + ", el("span", { class: "lt-term" }, term)]);
  root.append(...present([
    el("div", { class: "lt-why-title" }, title),
    el("div", { class: "lt-panels lt-why" },
      panel(`From the base to this row's ${subject}`,
        el("div", { class: "lt-waterfall" },
          el("div", { class: "lt-fall lt-end" }, cells("base: nothing known", base, pin(along[0]))), lines,
          el("div", { class: "lt-fall lt-end" }, cells("everything known", total, pin(along.at(-1))))),
        bars.length > 1 && hint("Press a bar to see where it comes from.")),
      bars[0]?.column != null && path),
    pencil && el("div", { class: "lt-pencil" },
      pencil.estimates.some(([, terms]) => terms.length)
        ? table(["known", "chance × value, for each leaf in reach", "estimate"], pencil.estimates.map(([known, terms, value]) => [known, added(terms), value]))
        : table(["known", "estimate"], pencil.estimates.map(([known, , value]) => [known, value])),
      working,
      note("Each bracket is the estimate with the column, less the estimate without it. Its fraction is the share of the orders in which that step is taken.")),
    note(caution)]));
  if (bars[0]?.column != null) pick(0);
}
