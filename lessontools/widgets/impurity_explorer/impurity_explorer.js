// Three impurity curves, a node on them, and the chord between the two children of a split.
function show(root, { n, b, left: wanted, measures }) {
  const shares = range(101).map((at) => at / 100);
  const looks = [{ stroke: "var(--lt-accent)" }, { stroke: "var(--lt-c4)", "stroke-dasharray": "7 4" }, { stroke: "var(--lt-muted)", "stroke-dasharray": "2 4", "stroke-linecap": "round" }];
  let chosen = 0;
  const node = () => [n - b, b];
  const left = () => node().map((most, k) => Math.min(wanted[k], most));
  const right = () => node().map((all, k) => all - left()[k]);
  const impurity = (measure, [inA, inB]) => measure.groups[inA][inB];
  const ofSplit = (scores) => scores[b][left()[0]][left()[1]];
  const x = { label: "share of class B", min: 0, max: 1 };

  const curves = chart({
    label: "Gini, entropy and error rate against the share of class B", height: 240, x, y: { label: "impurity", min: 0, max: 1.08 },
    onPoint: (share, _, pressed) => pressed && update((b = Math.round(share * n))),
    paint(plot) {
      plot.vertical(b / n, { stroke: "var(--lt-line)" });
      measures.forEach((measure, at) => plot.line(shares, measure.curve, looks[at]));
      measures.forEach((measure, at) => plot.dot(b / n, impurity(measure, node()), { fill: looks[at].stroke }));
    },
  });

  const chord = chart({
    label: "One measure's curve, with the chord between the two children", height: 240, x, y: {},
    paint(plot) {
      const measure = measures[chosen];
      const children = [["left", left()], ["right", right()]].filter(([, counts]) => sum(counts));
      const [xs, ys] = [children.map(([, counts]) => counts[1] / sum(counts)), children.map(([, counts]) => impurity(measure, counts))];
      const [top, weighted] = [impurity(measure, node()), ofSplit(measure.weighted)];
      plot.band(shares, shares.map(() => 0), measure.curve, { fill: looks[chosen].stroke, opacity: 0.07 });
      plot.line(shares, measure.curve, looks[chosen]);
      plot.line(xs, ys, { stroke: "var(--lt-ink)", "stroke-width": 1.6 });
      plot.line([b / n, b / n], [top, weighted], { stroke: "var(--lt-warm)", "stroke-width": 4 });
      children.forEach(([name], at) => {
        plot.dot(xs[at], ys[at], { fill: "var(--lt-ink)" });
        if (xs[at] !== b / n) plot.text(xs[at], ys[at], name, { dy: xs[at] % 1 ? 0 : -4 });
      });
      plot.dot(b / n, weighted, { fill: "var(--lt-paper)", stroke: "var(--lt-warm)", "stroke-width": 2, r: 4 });
      plot.dot(b / n, top, { fill: looks[chosen].stroke });
      plot.text(b / n, top, "node");
      plot.text(b / n, weighted, `gain ${fixed(ofSplit(measure.gain), 4)}`, { y: Math.min(plot.y(weighted) + 22, plot.bottom - (top ? 5 : 26)), dx: b < n / 2 ? 30 : -30, style: "fill:var(--lt-warm);font-weight:700" });
    },
  });

  const rowsOf = (name, counts) => el("div", { class: "lt-rows", role: "img", "aria-label": `${name}: ${counts[0]} A and ${counts[1]} B` },
    el("span", { class: "lt-label" }, name), counts.map((many, k) => range(many).map(() => marker(k))));
  const [whole, parts, numbers] = [el("div"), el("div", { class: "lt-children" }), el("div", { role: "status" })];
  function update() {
    mix.set(b);
    senders.forEach((sender, k) => sender.set(left()[k], node()[k]));
    put(whole, rowsOf("node", node()));
    put(parts, rowsOf("left", left()), rowsOf("right", right()));
    curves.repaint();
    chord.repaint({ y: { label: measures[chosen].title, min: 0, max: 1.16 * Math.max(...measures[chosen].curve) } });
    const line = (measure) => [
      ...[node(), left(), right()].map((counts) => (sum(counts) ? impurity(measure, counts) : null)),
      ofSplit(measure.weighted), ofSplit(measure.gain)].map((value) => fixed(value, 4));
    put(numbers, table(["measure", "node", "left", "right", "weighted", "gain"], measures.map((measure) => [measure.title, ...line(measure)]), (at) => ({ class: at === chosen && "lt-best" })));
  }

  const mix = slider({ label: "Rows of class B", max: n, value: b, text: (many) => `${many} of ${n}`, onInput: (many) => update((b = many)) });
  const senders = ["A", "B"].map((name, k) => slider({ label: `${name} sent left`, max: n, onInput: (many) => update((wanted[k] = many)) }));
  const key = keys(measures.map(({ title }, at) => lineKey(title, looks[at].stroke, looks[at]["stroke-dasharray"])));
  root.append(
    panels(
      panel("1. Mix the node", mix, el("div", { class: "lt-children" }, whole, legend({ target: "y", classes: ["A", "B"] })), curves, key),
      panel("2. Split it", el("div", { class: "lt-pair" }, senders), parts, chord,
        choice({ label: "Chord of", options: measures.map(({ title }) => title), onChange: (at) => update((chosen = at)) }))),
    numbers);
  update();
}
