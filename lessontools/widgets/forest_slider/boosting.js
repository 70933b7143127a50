function showBoosting(root, state) {
  const { scatter, stops, truth, fits } = state;
  const { points, legend: key } = scatter;
  const [sizes, last] = [state.sizes.map(Number), stops.at(-1)];
  const control = slider({ label: "Round", max: stops.length - 1, text: (at) => `${stops[at]} of ${last}`, onInput: update });
  const residuals = () => state.residuals[control.value];
  const predictions = () => truth.map((value, i) => value - residuals()[i]);
  const reach = 1.2 * Math.max(...state.residuals.flat().map(Math.abs)) || 1;

  // Without one column to draw along, the rows are lined up by their target.
  const order = range(truth.length).sort((a, b) => (key.classes ? points.k[a] - points.k[b] : truth[a] - truth[b]));
  const along = fits ? points.x : range(truth.length).map((i) => order.indexOf(i));
  const stems = (plot, from, to) => plot.add("path", {
    d: along.map((x, i) => `M${pixel(plot.x(x))} ${pixel(plot.y(from[i]))}V${pixel(plot.y(to[i]))}`).join(""),
    stroke: "var(--lt-bad)", "stroke-width": truth.length > 30 ? 1 : 2, opacity: truth.length > 30 ? 0.45 : 0.8,
  });

  const fit = chart({
    label: "The predictions so far", height: 240, y: scatter.y,
    x: fits ? scatter.x : predictionAxis(scatter, "prediction"),
    paint(plot) {
      if (fits) {
        stems(plot, predictions(), truth);
        plot.steps(state.cells, ...fits[control.value]);
      } else predictionGuide(plot, scatter);
      plot.points(fits ? points : { ...points, x: predictions() });
    },
  });
  const left = chart({
    label: "The residuals", height: 240,
    x: fits ? scatter.x : { label: `rows, in order of ${key.target}`, min: -1, max: truth.length, ticks: [] },
    y: { label: "residual", min: key.classes ? -0.03 : -reach, max: key.classes ? 1 : reach },
    paint(plot) {
      plot.horizontal(0, { stroke: "var(--lt-line)" });
      stems(plot, truth.map(() => 0), residuals());
      if (state.additions?.[control.value]) plot.steps(state.cells, ...state.additions[control.value], { stroke: "var(--lt-warm)", "stroke-dasharray": "6 3" });
      plot.points({ ...points, x: along, y: residuals() }, { r: truth.length > 30 ? 2.6 : 5 });
    },
  });
  const rounds = range(last + 1);
  const curve = chart({
    label: "The size of the residuals against the round", height: 140,
    x: { label: "round", min: 0, max: last, whole: true },
    y: { label: "RMS residual", min: 0, max: Math.max(...sizes) * 1.08 || 1 },
    onPoint: (x, y, pressed) => pressed && (control.set(nearest(stops, x)), update()),
    paint(plot) {
      const k = stops[control.value];
      plot.line(rounds, sizes, { opacity: 0.2 });
      plot.line(rounds.slice(0, k + 1), sizes);
      plot.dot(k, sizes[k]);
    },
  });

  const eachRound = state.reweights
    ? `Each round gives more weight to the rows that were missed, and its tree joins the ${key.classes ? "vote" : "weighted median"}.`
    : `Each round fits what is still left over, and adds ${state.rate ? `${state.rate} times` : "a share of"} that.`;
  const [words, listing] = [readout(), el("div")];
  // The rows run across the page if they have room, and otherwise down it.
  let isAcross = true;
  function list() {
    const across = [[key.target, ...truth], ["prediction", ...state.guesses[control.value]], ["residual", ...residuals()]];
    const [head, ...lines] = isAcross ? across : across[0].map((_, at) => across.map((line) => line[at]));
    put(listing, table(head, lines));
  }
  onWidth(listing, (width, room) => ((isAcross = room != null || width > 90 + 60 * truth.length), list()));
  function update() {
    const k = stops[control.value];
    for (const picture of [fit, left, curve]) picture.repaint();
    if (state.guesses) list();
    put(words, stat("root mean square residual", state.sizes[k]), state.errors && stat("training error", state.errors[control.value]),
      el("div", {}, k ? eachRound : "Before the first tree, every row gets the same prediction."));
  }
  const nextKey = fits && keys(lineKey("what the next tree adds", "var(--lt-warm)", "6 3"));
  put(root, control, panels(panel("The predictions so far", fit, legend(key)), panel("What is left over", left, nextKey)), state.guesses && listing, words, curve,
    el("div", { class: "lt-extra" }, note(key.classes && "A residual here is 1 less the share given to the true class. ", "These are the training rows: smaller residuals need not mean better predictions on new rows.")),
    note(state.note));
  update();
}
