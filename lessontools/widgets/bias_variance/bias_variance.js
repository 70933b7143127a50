// A model's fits to many training sets, beside the two parts of its error.
function show(root, { parameter, labels, samples, places, span, truth, mean, fits, x, y, parts, texts }) {
  let [at, picked] = [0, 0];
  const [BIAS, SPREAD, INK] = ["var(--lt-warm)", "var(--lt-accent)", "var(--lt-ink)"];
  const height = axisAround("y", [...span, ...truth]);
  const within = (curve) => curve.map((value) => clamp(value, height.min, height.max));

  const curves = chart({
    label: "The fits to many training sets, their mean, and the true curve", x: { label: "x", min: 0, max: 10 }, y: height,
    paint(plot) {
      plot.band(places, truth, within(mean[at]), { fill: BIAS, opacity: 0.18 });
      fits[at].forEach((fit) => plot.line(places, within(fit), { stroke: SPREAD, "stroke-width": 1, opacity: picked ? 0.1 : 0.4 }));
      plot.line(places, truth, { stroke: INK, "stroke-width": 1.6, "stroke-dasharray": "6 4" });
      plot.line(places, within(mean[at]), { stroke: BIAS, "stroke-width": 2.5, opacity: picked ? 0.4 : 1 });
      if (picked) {
        plot.line(places, within(fits[at][picked - 1]), { stroke: SPREAD, "stroke-width": 2.5 });
        // The dots go on top, because a deep tree runs through them.
        within(y[picked - 1]).forEach((value, row) => plot.dot(x[picked - 1][row], value, { r: 3, fill: INK }));
      }
    },
  });

  const lines = [["bias²", 0, BIAS], ["variance", 1, SPREAD, "7 4"], ["error", 3, INK, "2 4"]];
  const steps = range(labels.length);
  const errors = chart({
    label: `Bias squared, variance and error against ${parameter}`,
    x: { label: parameter, min: -0.5, max: labels.length - 0.5, ticks: labels.map((text, step) => [step, text]) },
    y: { label: "mean squared error", min: 0, max: 1.08 * Math.max(...parts[3]) || 1 },
    onPoint: (step, _, pressed) => pressed && update((at = clamp(Math.round(step), 0, labels.length - 1))),
    paint(plot) {
      plot.vertical(at, GUIDE);
      for (const [, part, stroke, dash] of lines) {
        plot.line(steps, parts[part], { stroke, "stroke-dasharray": dash });
        plot.dot(at, parts[part][at], { fill: stroke });
      }
    },
  });

  const sentence = readout();
  function update() {
    setting.set(at);
    curves.repaint();
    errors.repaint();
    const [bias, variance, noise, error] = texts.map((part) => part[at]);
    put(sentence, el("span", {}, "bias² ", bold(bias, "bias"), " + variance ", bold(variance, "variance"), ` + noise ${noise} = error `, bold(error, "error")));
  }

  const setting = slider({ label: parameter, max: labels.length - 1, text: (step) => labels[step], onInput: (step) => update((at = step)) });
  const sample = slider({ label: "Training set", max: x.length, text: (k) => (k ? `${k}` : "all"), onInput: (k) => update((picked = k)) });
  root.append(
    controls(setting, sample),
    panels(
      panel("The same model, refitted", curves, keys(lineKey("one fit", SPREAD), lineKey("mean of the fits", BIAS), lineKey("truth", INK, "6 4"))),
      panel("Its error on new rows", errors, keys(lines.map(([name, , stroke, dash]) => lineKey(name, stroke, dash))))),
    sentence,
    samples > x.length ? note(`${x.length} fits are drawn. The mean and the numbers use all ${samples}.`) : "");
  update();
}
