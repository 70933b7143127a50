// One cut across the points, with its two groups, its arithmetic and its place on the score curve.
function show(root, state) {
  const { columns, criteria, totals } = state;
  const { classes } = state.legend;
  const n = sum(totals);
  let [column, criterion, side, at] = [columns[state.column], 0, 0, 0];
  let points;
  // Both charts have this margin, so that a cut lies above its score.
  const left = 26 + 6.8 * Math.max(classes ? 4 : 6, ...(classes ?? []).map((name) => Math.min(name.length, 12)));
  const run = () => column.runs[side];
  const scores = () => run().scores[criterion];
  // Python has written each cut's arithmetic: left, right, before, weighted, gain, and perhaps ≈.
  const weightedOf = ({ lines }) => lines.map((line) => +line.split(" ")[3]);
  const place = (cut) => run().at?.[cut] ?? cut;
  const places = () => range(run().left.length).map(place);
  const gapSide = () => (column.axis.gaps ? run().gap ?? run().gaps[at] : null);

  function condition(branch) {
    const { label, categories } = column.axis;
    let test = run().cut?.[at] && `${"≤>"[branch]} ${run().cut[at]}`;
    if (categories) {
      const names = categories.filter((_, code) => run().yes[at].includes(code) !== !!branch);
      test = run().yes[at].length && (names.length > 1 ? `in {${names.join(", ")}}` : names.length && `= ${names[0]}`);
    }
    if (gapSide() === branch) return `${label} ${test ? `${test} or` : "is"} missing`;
    return `${label} ${test || "is not missing"}`;
  }

  function drag(x, _, pressed) {
    if (pressed && x != null) moveTo(nearest(places(), x));
  }

  const scatter = chart({
    height: classes ? clamp(70 + 36 * classes.length, 190, 420) : 210, left, x: column.axis, y: state.y,
    onPoint: (...point) => run().at && drag(...point),
    paint(plot) {
      const shade = { fill: "var(--lt-accent)", opacity: 0.1 };
      const whole = [null, null];
      const parts = run().at ? [[[null, place(at)]], [[place(at), null]]]
        : [0, 1].map((branch) => range(column.axis.categories.length).filter((code) => run().yes[at].includes(code) !== !!branch).map((code) => [code - 0.5, code + 0.5]));
      parts[gapSide()]?.push("gaps");
      for (const part of parts[0]) plot.box(part, whole, shade);
      plot.once(points, () => plot.points(points));
      run().means?.forEach((means, branch) => parts[branch].filter((part) => part !== "gaps").forEach(([low, high]) =>
        plot.line([low ?? column.axis.min, high ?? column.axis.max], [+means[at], +means[at]], { stroke: "var(--lt-ink)", "stroke-dasharray": "6 3", "stroke-width": 1.6 })));
      if (!run().at) return;
      const x = plot.x(place(at));
      plot.vertical(place(at), { stroke: "var(--lt-accent)", "stroke-width": 2.5 });
      plot.add("rect", { x: x - 13, y: 0, width: 26, height: 16, rx: 8, fill: "var(--lt-accent)" });
      plot.add("path", { d: `M${x - 3} 4l-5 4 5 4zM${x + 3} 4l5 4-5 4z`, fill: "var(--lt-paper)" });
    },
  });

  const curve = chart({
    height: 200, left, x: column.axis, y: {}, onPoint: drag,
    paint(plot) {
      const [xs, ys, before] = [places(), weightedOf(scores()), state.before[criterion]];
      plot.horizontal(before, { stroke: "var(--lt-line)", "stroke-dasharray": "5 4" });
      plot.add("text", { x: plot.right, y: plot.y(before) - 5, "text-anchor": "end", class: "lt-soft" }, "before the cut");
      if (run().at) plot.line(xs, ys, { stroke: "var(--lt-muted)", "stroke-width": 1.6 });
      if (!run().at || xs.length <= 40) xs.forEach((x, cut) => plot.dot(x, ys[cut], { r: xs.length > 40 ? 2.5 : 3.5, fill: "var(--lt-muted)", "stroke-width": 0 }));
      for (const cut of scores().best) plot.dot(xs[cut], ys[cut], BEST);
      for (const cut of scores().best.slice(0, 1)) plot.text(xs[cut], ys[cut], column.ties[criterion] > 1 ? "best (tied)" : "best", { y: Math.min(plot.y(ys[cut]) + 22, plot.bottom), style: "fill:var(--lt-warm)" });
      plot.line([xs[at], xs[at]], [before, ys[at]], { "stroke-width": 3 });
      plot.dot(xs[at], ys[at], { r: 6 });
    },
  });

  // How an impurity comes from its counts. A sum with many terms is left out.
  function formula(counts) {
    const share = (part) => `${part}/${sum(counts)}`;
    const inUse = counts.filter((part) => part);
    if (criteria[criterion] === "error rate") return `1 − ${share(Math.max(...counts))} = `;
    if (!classes || inUse.length > 4) return "";
    if (criteria[criterion] === "Gini") return `1${(counts.length > 3 ? inUse : counts).map((part) => ` − (${share(part)})²`).join("")} = `;
    return criteria[criterion] === "entropy" ? `${inUse.map((part) => `− (${share(part)})\u00a0log₂(${share(part)})`).join(" ")} = ` : "";
  }

  const [groups, working, small] = [el("div", { class: "lt-groups" }), readout(), note()];
  function moveTo(cut) {
    at = cut;
    mover.set(at, run().left.length - 1);
    const counts = [run().left[at], totals.map((total, k) => total - run().left[at][k])];
    const impurities = scores().lines[at].split(" ");
    const [before, weighted, gain, sign = "="] = impurities.splice(2);
    const name = criteria[criterion];
    put(groups, ["left", "right"].map((answer, branch) => el("div", { class: `lt-group lt-${answer}` },
      el("div", { class: "lt-group-head" }, el("span", {}, `${answer}: `, bold(condition(branch), `${answer} rule`)), el("span", { "data-stat": `${answer} rows` }, plural(sum(counts[branch]), "row"))),
      classes ? [shareBar(counts[branch]), tally(classes, counts[branch])] : el("div", {}, `mean ${state.legend.target} = `, bold(run().means[branch][at], `${answer} mean`)),
      el("div", { class: "lt-sum" }, `${name} = `, extra(formula(counts[branch]).replace(/ $/, "\u00a0")), bold(impurities[branch], `${answer} impurity`)))));
    const ties = column.ties[criterion] - 1;
    const verdict = !scores().best.includes(at) ? "Another cut of this column gains more."
      : ties ? `Best cut of this column, tied with ${plural(ties, "other")}.` : "The best cut of this column.";
    put(working,
      el("div", { class: "lt-title" }, `Weighted ${name}`),
      el("div", { class: "lt-sum" }, counts.map((group, branch) => `(${sum(group)}/${n})\u00a0×\u00a0${impurities[branch]}`).join(" + "), ` ${sign}\u00a0`, bold(weighted, "weighted")),
      el("div", { class: "lt-title" }, "Gain"),
      el("div", { class: "lt-sum" }, `${before} − ${weighted} ${sign}\u00a0`, bold(gain, "gain")),
      el("div", { class: scores().best.includes(at) ? "lt-verdict" : "lt-note" }, verdict));
    scatter.repaint({ label: `The rows along ${column.axis.label}, cut at ${condition(0)}` });
    curve.repaint({ label: `Weighted ${name} of every cut. This one has ${weighted}.` });
  }

  const setTick = (cut) => [cut, shorten(run().yes[cut].map((code) => column.axis.categories[code]).join(", ") || "missing", 14)];

  // One vertical scale for all the columns, so that they can be compared by eye.
  function redraw(cut) {
    const before = state.before[criterion];
    const lowest = Math.min(...columns.flatMap(({ runs }) => runs.flatMap((each) => weightedOf(each.scores[criterion]))));
    const drop = before - lowest || before || 1;
    const { length } = run().left;
    at = clamp(cut, 0, length - 1);
    const sets = { label: "categories sent left", min: -0.5, max: length - 0.5, ticks: run().at || length > 7 ? [] : range(length).map(setTick) };
    points = pointsOf(column, state);
    scatter.repaint({ x: column.axis });
    curve.repaint({ x: run().at ? column.axis : sets, y: { label: `weighted ${criteria[criterion]}`, min: lowest - 0.28 * drop, max: before + 0.16 * drop } });
    gaps.hidden = column.runs.length < 2;
    gaps.set(side);
    put(small, state.note, length < run().total && ` The slider stops at ${length} of this column's ${run().total.toLocaleString("en")} cuts, the best among them.`);
    moveTo(at);
  }

  // Start away from the best cut, so that there is something to find.
  const opening = () => [0.7, 0.3, 0].map((share) => Math.floor(share * run().left.length)).find((cut) => !scores().best.includes(cut)) ?? 0;
  const bestSide = () => column.runs.findIndex((each) => each.scores[criterion].best.length);
  function useColumn(which) {
    column = columns[which];
    side = bestSide();
    redraw(opening());
  }
  function useSide(which) {
    const x = place(at);
    side = which;
    redraw(nearest(places(), x));
  }
  function toBest() {
    side = bestSide();
    redraw(scores().best.find((cut) => cut > at) ?? scores().best[0]);
  }

  const mover = slider({ label: "Cut", max: 0, text: (cut) => ((at = cut), `${condition(0)}?`), onInput: moveTo });
  const gaps = choice({ label: "Gaps go", options: ["left", "right"], onChange: useSide });
  root.append(
    controls(
      columns.length > 1 && choice({ label: "Column", options: columns.map(({ axis }) => axis.label), value: state.column, onChange: useColumn }),
      criteria.length > 1 && choice({ label: "Criterion", options: criteria, onChange: (which) => ((criterion = which), redraw(at)) }),
      gaps, button("Best cut", toBest)),
    panels(el("div", { class: "lt-panel lt-cut-charts" }, scatter, curve), panel(null, mover, groups, working)),
    small);
  useColumn(state.column);
}

// Each class has a lane. Few rows stack where they coincide, and many are scattered across it.
function pointsOf({ x, axis }, { points }) {
  const wobble = (i, step) => (Math.abs(Math.sin((i + 1) * step * 99) * 9999) % 1) - 0.5;
  const [across, up] = [[...x], points.y ? [...points.y] : [...points.k]];
  const piles = new Map();
  x.forEach((value, i) => piles.set(`${value} ${up[i]}`, [...(piles.get(`${value} ${up[i]}`) ?? []), i]));
  for (const pile of piles.values()) {
    pile.forEach((i, order) => {
      const stacked = (order - (pile.length - 1) / 2) * Math.min(0.2, 0.8 / pile.length);
      if (axis.categories && x[i] != null) across[i] += x.length > 40 ? 0.7 * wobble(i, 0.7549) : stacked;
      if (points.k) up[i] += x.length > 40 ? 0.7 * wobble(i, 0.5698) : axis.categories ? 0 : stacked;
    });
  }
  return { ...points, x: across, y: up };
}
