function show(root, state) {
  const { tree, first, leaves, best, oneSe } = state;
  const steps = state.steps.map(({ next, changed }) => ({ next, changed: changed.map((line) => line.split(" ")) }));
  const [train, validation] = [state.train, state.validation].map((texts) => texts.map(Number));
  const isLarge = tree.parent.length > 15;
  let now, picked;

  // A step lists only what changed, so replay them: node => [alpha, risk as a leaf, risk now, leaves].
  function linksAt(step) {
    const links = new Map();
    for (const { changed } of steps.slice(0, step + 1)) for (const [node, ...link] of changed) links.set(+node, link);
    const gone = new Set(steps.slice(0, step).flatMap(({ next }) => next));
    for (const node of links.keys()) if (gone.has(node) || gone.has(tree.parent[node])) gone.add(node), links.delete(node);
    return links;
  }

  const control = slider({
    label: "Pruning",
    max: steps.length - 1,
    text: (step) => `α = ${state.alpha[first + step]}, ${plural(leaves[first + step], "leaf", "leaves")}`,
    onInput: update,
  });
  const go = (at) => (control.set(at - first), update());
  const jump = (text, at) => button(text, () => go(at), { disabled: at < first });
  const view = treeView({
    tree,
    height: isLarge ? 300 : 400,
    onPick(node) {
      view.repaint({ lit: (picked = node) });
      explain();
    },
  });

  const [top, bar] = [validation[best[0]], +state.bar];
  const reaches = (at) => (state.score === "accuracy" ? validation[at] >= bar : validation[at] <= bar);
  const log = leaves[0] > 30;
  const x = { label: "leaves, as the tree is pruned", min: log ? 0.9 : 0.7, max: log ? leaves[0] * 1.1 : leaves[0] + 0.3, log, whole: true, reversed: true };
  const y = axisAround(state.score, [...train, ...validation, bar]);
  const onPoint = (to, _, pressed) => pressed && go(nearest(leaves, to));
  function backdrop(plot) {
    plot.box([null, null], [bar, top], { fill: "var(--lt-accent)", opacity: 0.18, "data-band": "" });
    plot.horizontal(bar, { stroke: "var(--lt-accent)", "stroke-dasharray": "2 3" });
    plot.vertical(leaves[first + control.value], { stroke: "var(--lt-line)" });
  }
  function ringChoices(plot) {
    const ring = (at, more) => plot.dot(leaves[at], validation[at], { ...BEST, r: 8, ...more });
    best.forEach((at) => ring(at, needsCloseUp && { r: 5, "stroke-width": 1.5 }));
    plot.text(leaves[best[0]], top, `best${best.length > 1 ? " (tied)" : ""}${best[0] === oneSe ? " and one SE" : ""}`, { dy: -3 });
    if (best[0] === oneSe) return;
    ring(oneSe, { stroke: "var(--lt-ink)" });
    const fitsBeside = needsCloseUp && plot.x(leaves[oneSe]) + 50 < plot.right;
    plot.text(leaves[oneSe], validation[oneSe], "one SE", fitsBeside ? { dx: 34, dy: 14 } : { dy: 33 });
  }

  // Where the band is a sliver of the whole curve, the trees near it get a chart of their own.
  const needsCloseUp = top !== bar && Math.abs(top - bar) < 0.06 * (y.max - y.min);
  const close = range(leaves.length).filter((at) => Math.abs(validation[at] - top) <= 3.5 * Math.abs(top - bar));
  const curve = chart({
    label: `Training and validation ${state.score} against the number of leaves`,
    height: isLarge ? 240 : 300, x, y, onPoint,
    paint(plot) {
      const at = first + control.value;
      backdrop(plot);
      plot.line(leaves, train, { stroke: "var(--lt-line)", "stroke-dasharray": "6 4" });
      plot.line(leaves, validation);
      plot.dot(leaves[at], train[at], { fill: "var(--lt-line)", r: 4 });
      plot.dot(leaves[at], validation[at], { r: 6 });
      if (!needsCloseUp) ringChoices(plot);
    },
  });
  const closeUp = needsCloseUp && chart({
    label: `Validation ${state.score} of the trees nearest to the bar`,
    height: 240, onPoint,
    x: { ...x, log: false, min: 0, max: 1.04 * leaves[close[0]] },
    y: axisAround(state.score, [top + 0.4 * (top - bar), top + 3.5 * (bar - top)]),
    paint(plot) {
      backdrop(plot);
      for (const at of close) {
        const look = reaches(at) ? { "stroke-width": 0 } : { fill: "none", stroke: "var(--lt-muted)", "stroke-width": 1 };
        plot.dot(leaves[at], validation[at], { r: at === first + control.value ? 6 : 2.5, ...look });
      }
      ringChoices(plot);
    },
  });

  const [numbers, standing, words, ranking, folds] = [el("div"), el("span"), readout(), el("div", { class: "lt-extra" }), note()];
  const asks = (node) => tree.asks[node].join(" ");
  function explain() {
    const { next } = steps[control.value];
    const node = picked ?? next[0];
    if (node == null) return put(words, "Only the root is left, so there is nothing more to cut.");
    if (!now.has(node)) return put(words, describe(tree, node));
    const [alpha, asLeaf, risk, below, sign = "="] = now.get(node);
    const tie = next.length > 1 && next.includes(node) && ` ${next.length} links tie, and go together.`;
    put(words, next.includes(node) && "Next to go: ", bold(asks(node)),
      ` Cutting here raises the risk from ${risk} to ${asLeaf} and saves ${plural(below - 1, "leaf", "leaves")}.`, tie,
      el("div", {}, `α = (${asLeaf} − ${risk}) / (${below} − 1) ${sign} `, bold(alpha, "link's alpha")));
  }

  function update() {
    const [{ next }, at] = [steps[control.value], first + control.value];
    [now, picked] = [linksAt(control.value), null];
    view.repaint({ splits: (node) => now.has(node), badge: (node) => now.has(node) && `α ${now.get(node)[0]}`, marked: next, lit: null });
    curve.repaint();
    if (closeUp) closeUp.repaint();
    put(standing, `This tree's ${state.validation[at]} ${reaches(at) ? "reaches" : "misses"} the bar.`);
    put(numbers, stat(leaves[at] === 1 ? "leaf" : "leaves", leaves[at]), stat(`training ${state.score}`, state.train[at]), stat(`validation ${state.score}`, state.validation[at]));
    put(folds, `Each fold grows its own tree and prunes it midway to the next α, to ${plural(state.foldLeaves[at], "leaf", "leaves")} on average.`);
    const weakest = [...now.keys()].sort((a, b) => next.includes(b) - next.includes(a) || now.get(a)[0] - now.get(b)[0]).slice(0, 5);
    const rows = weakest.map((node) => [el("span", { style: "overflow-wrap:anywhere" }, asks(node)), ...now.get(node).slice(0, 4)]);
    put(ranking, rows.length > 0 && table(["weakest links", "α", "risk as a leaf", "risk now", "leaves"], rows, (row) => ({ class: next.includes(weakest[row]) && "lt-best" })),
      note(now.size > rows.length && `and ${plural(now.size - rows.length, "stronger link")}`));
    explain();
  }

  const band = keyed(icon(svg("rect", { x: -7, y: -5, width: 14, height: 10, fill: "var(--lt-accent)", opacity: 0.3 })), "within one standard error of the best");
  const treePanel = panel("The tree. The ringed link goes next", view, legend(tree));
  const curvePanel = panel(`Cross-validated over ${state.folds} folds`, curve,
    keys(lineKey("validation", "var(--lt-accent)"), lineKey("training", "var(--lt-line)", "6 4"), band), folds);
  const closePanel = closeUp && panel("Close up. Filled dots reach the bar", closeUp);
  const rule = el("div", { class: "lt-readout" },
    el("div", {}, stat("best score", state.barSum.split(" ")[0]), stat("its standard error", state.standardError), stat("bar", state.bar)),
    best.length > 1 && extra(`${best.length} trees tie for the best. The standard error is that of the smallest. `),
    "The bar is ", el("span", { style: "white-space:nowrap" }, state.barSum), ". ", standing, " The rule takes the smallest tree that reaches it.");
  if (isLarge) view.style.minHeight = "300px";
  root.append(
    controls(control, jump("Best score", best[0]), jump("One-SE rule", oneSe)),
    numbers,
    ...(isLarge ? [panels(treePanel), words, panels(curvePanel, closePanel)] : [panels(treePanel, curvePanel, closePanel), words]),
    rule,
    ranking,
    note("Risk is a node's impurity times its share of the rows. ",
      first > 0 && `The full tree has ${count(leaves[0])} leaves; the slider starts at ${leaves[first]}.`));
  update();
}
