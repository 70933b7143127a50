// A depth limit, with the tree, its regions and its scores. Touching a leaf in one lights the others.
function show(root, state) {
  const { scatter, drawn, serves, error, best, score } = state;
  const [training, validation] = [state.training, state.validation].map((texts) => texts.map(Number));
  const depths = range(training.length);
  let [depth, lit] = [Math.min(2, depths.length - 1), null];
  const pictured = () => Math.min(depth, serves.length - 1);
  const levels = drawn.map(({ tree }) => tree.parent.map((_, node) => pathTo(tree, node).length - 1));
  const splits = (node) => levels[serves[pictured()]][node] < pictured();
  const scene = () => ({ ...drawn[serves[pictured()]], splits, lit });

  const [reading, numbers, small] = [readout(), el("div", { class: "lt-numbers" }), note()];
  const view = treeView({ tree: scene().tree, height: scatter ? 300 : 330, splits, onPick: light });
  const map = scatter && regionChart(scatter, 300, scene, light);

  const [TRAINING, VALIDATION] = ["var(--lt-muted)", "var(--lt-accent)"];
  const [lows, highs] = [-1, 1].map((sign) => validation.map((value, at) => value + sign * error[at]));
  const reached = [...training, ...lows, ...highs].map((value) => (score === "accuracy" ? Math.min(value, 1) : value));
  const curves = chart({
    label: `Training and validation ${score} at each depth. Validation is best at ${state.bestText}.`, height: scatter ? 200 : 300,
    x: { label: "depth", min: -0.25, max: depths.length - 0.75, whole: true },
    y: axisAround(score, reached),
    onPoint: (x, _, pressed) => pressed && moveTo(nearest(depths, x)),
    paint(plot) {
      plot.band(depths, lows, highs);
      plot.horizontal(+state.bar, { stroke: VALIDATION, "stroke-dasharray": "2 3" });
      plot.vertical(depth, { stroke: "var(--lt-line)" });
      plot.line(depths, training, { stroke: TRAINING, "stroke-dasharray": "5 4" });
      plot.line(depths, validation);
      for (const at of best) plot.dot(at, validation[at], { ...BEST, r: best.length > 5 ? 6 : BEST.r });
      plot.dot(depth, training[depth], { fill: TRAINING });
      plot.dot(depth, validation[depth]);
    },
  });

  function light(node) {
    if (node === lit && node != null) return;
    view.repaint({ lit: (lit = node) });
    map?.repaint();
    put(reading, node == null ? hint(`Point at a node${map ? " or a region" : ""} to read its rule.`) : describe(scene().tree, node));
  }

  function moveTo(to) {
    mover.set((depth = to));
    view.repaint({ tree: scene().tree, lit: null });
    curves.repaint();
    light(null);
    put(numbers, stat(state.leaves[depth] === 1 ? "leaf" : "leaves", String(state.leaves[depth])),
      el("span", { class: "lt-label" }, `${score}: `), stat("training", state.training[depth]), stat("validation", state.validation[depth]));
    const isBehind = pictured() < depth;
    for (const title of [treeTitle, mapTitle]) title.classList.toggle("lt-behind", isBehind);
    put(treeTitle, isBehind ? `Tree at depth ${pictured()}: deeper ones are too large to draw` : "Tree");
    put(mapTitle, `${scene().regions?.level ? "Steps" : "Regions"}${isBehind ? ` at depth ${pictured()}` : ""}`);
  }

  const [treeTitle, mapTitle] = [el("span"), el("span")];
  const mover = slider({ label: "Depth", max: depths.length - 1, value: depth, onInput: moveTo });
  const circle = icon(svg("circle", { ...BEST, r: 5.5 }));
  const key = keys(lineKey("training", TRAINING, "5 4"), lineKey("validation", VALIDATION), keyed(circle, `best: ${state.bestText}`));
  const parts = { map: map && panel(mapTitle, map), tree: panel(treeTitle, view), curves: panel(null, key, curves), words: el("div", { class: "lt-panel lt-last" }) };
  put(small, `Validation is the mean ${score} on ${state.folds} folds, shaded to one standard error. `,
    `The dotted line is one standard error from the best: ${state.barSum}. Depth ${state.oneSe} is the first to reach it. `, scatter?.note);
  const classes = scatter ? legend(scatter.legend) : legend(scene().tree);
  root.append(controls(mover, numbers),
    ...(map ? [panels(parts.map, parts.tree, parts.curves, parts.words)]
      : [panels(parts.tree, parts.curves), classes, reading, small]));
  if (map) put(parts.words, classes, reading, small);
  parts.tree.classList.add("lt-major");
  moveTo(depth);
}
