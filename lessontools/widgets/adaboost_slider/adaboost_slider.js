// AdaBoost's rounds: the weights and the stump that they lead to, beside the vote so far.
function show(root, { scatter, rows, cells, rounds, labels, ending }) {
  const { points, legend: key } = scatter;
  const control = slider({ label: "Round", min: 1, max: rounds.length, text: (k) => `${k} of ${rounds.length}`, onInput: update });
  const now = () => rounds[control.value - 1];
  // One scale for every round, on which the heaviest row still fits.
  const heaviest = Math.max(...rounds.map(({ share }) => Math.max(...share)));
  const usual = points.x.length <= 30 ? 7 : 3.5;
  const unit = Math.min(usual * 1.2, 17 / Math.sqrt(heaviest));

  function paint(plot, classes, radius, ringed) {
    cells.forEach(([across, up = [null, null]], at) =>
      plot.box(across, up, { fill: colour(classes[at]), "fill-opacity": 0.16, "shape-rendering": "crispEdges" }));
    plot.points(points, { r: radius });
    // A few rows have room for rings. In a crowd, a wrong row's marker is only outlined.
    const [outlines, r] = labels ? [{ x: points.x, y: points.y }, (i) => 1.3 * radius(i) + 2.5] : [points, radius];
    fill(plot.points(outlines, { only: (i) => ringed.includes(i), r }), { class: "lt-rings", style: `--lt-ring:${labels ? 2 : 1}px` });
    labels?.forEach((label, i) => plot.text(points.x[i], points.y[i], shorten(label, 6), { y: plot.y(points.y[i]) + 4, dx: 1.3 * radius(i) + 7 + 3 * Math.min(label.length, 6) }));
  }
  const picture = (label, draw) => chart({ label, height: 270, x: scatter.x, y: scatter.y, paint: draw });
  const weighted = picture("The rows, sized by weight, over this round's stump", (plot) =>
    paint(plot, now().stump, (i) => Math.max(labels ? 2.4 : 1.5, unit * Math.sqrt(now().share[i])), now().wrong));
  const voted = picture("The rows, over the vote of the stumps so far", (plot) =>
    paint(plot, now().vote, () => 0.8 * usual, now().outvoted));

  const [stumpWords, voteWords, listing] = [readout(), readout(), el("div")];
  // The rows run across the page if they have room, and otherwise down it.
  let isAcross = true;
  function list() {
    const { weights, next, totals, wrong } = now();
    const grown = next.map((weight, i) => (wrong.includes(i) ? el("b", { class: "lt-grown" }, weight) : weight));
    const across = [["row", ...labels], [key.target, ...points.k.map((k) => key.classes[k])], ["weight", ...weights], ["new weight", ...grown], ["vote", ...totals]];
    const [head, ...lines] = isAcross ? across : across[0].map((_, at) => across.map((line) => line[at]));
    put(listing, table(head, lines));
  }
  if (labels) onWidth(listing, (width, room) => ((isAcross = room != null || width > 90 + 46 * labels.length), list()));

  function update() {
    const { rule, sums, odds, say, right } = now();
    weighted.repaint();
    voted.repaint();
    if (labels) list();
    put(stumpWords, el("div", {}, bold(rule, "rule")),
      el("div", {}, `odds = ${sums[0]} right / ${sums[1]} wrong = `, bold(odds, "odds")),
      el("div", {}, `say = ln ${odds} = `, bold(say, "say")));
    put(voteWords, stat(`of ${rows.toLocaleString("en")} rows right`, right.toLocaleString("en")),
      el("div", {}, `A stump adds its say for ${key.classes[1]}, and subtracts it for ${key.classes[0]}.`));
  }
  const ringKey = keyed(icon(svg("circle", { r: 5.5, fill: "none", stroke: "var(--lt-bad)", "stroke-width": 2 })), "wrong");
  put(root, control,
    panels(panel("This round's weights and stump", weighted, stumpWords), panel("The vote so far", voted, voteWords)),
    keys(legend(key), ringKey), labels && listing, note(scatter.note, ending && ` It stops at round ${rounds.length}. ${ending}`));
  update();
}
