function show(root, state) {
  const { tree, steps, pruned, algorithm, merit } = state;
  const stepOf = new Map(steps.map(({ node }, at) => [node, at]));
  const isWhole = steps.length === state.questions;
  const isSmall = leavesOf(tree).length <= 16;
  const endings = [isWhole ? "the grown tree" : "the top of the tree", "after pruning"];
  const control = slider({
    label: "Step",
    max: steps.length + (pruned ? 1 : 0),
    text: (at) => (steps[at] ? `${at + 1} of ${steps.length}` : endings[at - steps.length]),
    onInput: update,
  });
  const view = treeView({
    tree,
    height: 420,
    onPick(node, how) {
      if (how === "press" && stepOf.has(node) && control.value <= steps.length) return control.set(stepOf.get(node)), update();
      if (how === "hover" && steps[control.value]) return;
      view.repaint({ lit: node });
      put(here, describe(control.value > steps.length ? pruned : tree, node));
    },
  });
  const [bars, here, words] = [el("div"), el("div"), readout()];
  const barPanel = panel(`The candidates, by ${merit}`, bars);

  function candidate(bar, { bars: all, average, winners }) {
    const meter = (name, word, mark) => {
      const most = Math.max(...all.map((each) => +each[name]), mark ?? 0) || 1;
      const percent = (value) => `${(100 * Math.max(0, value)) / most}%`;
      return el("div", { class: "lt-line-up" },
        el("div", { class: "lt-meter" }, el("span", { style: `width:${percent(bar[name])}` }), mark != null && el("i", { style: `left:${percent(mark)}` })),
        el("span", { class: "lt-amount" }, el("span", {}, `${word} `), el("b", { "data-amount": name }, bar[name])));
    };
    const tag = bar.chosen ? (winners > 1 && bar.status ? "chosen, tied" : "chosen") : { best: winners > 1 ? "tied" : "best", barred: "ruled out" }[bar.status];
    const branch = (counts) => el("div", { style: `flex:${sum(counts)}` }, tree.classes ? shareBar(counts) : el("div", { class: "lt-bar", style: "background:var(--lt-line)" }));
    return el("div", { class: "lt-candidate", "data-status": bar.status, "data-chosen": bar.chosen },
      el("div", { class: "lt-line-up" }, el("span", {}, el("span", { class: "lt-candidate-name" }, bar.question), tag && el("span", { class: "lt-tag" }, tag)),
        bar.branches && el("div", { class: "lt-branches" }, bar.branches.map(branch))),
      bar.gain && meter("gain", "gain", average), meter("merit", bar.gain ? "ratio" : "gain"));
  }

  function reasons({ bars: all, winners, average }) {
    const chosen = all.find((bar) => bar.chosen);
    const rivals = all.filter((bar) => bar.status === "best" && !bar.chosen).map((bar) => bar.question);
    const barred = all.find((bar) => bar.status === "barred" && +bar.merit > +chosen.merit);
    if (chosen.status !== "best") return [bold(chosen.question), ` is asked, with a gain of ${chosen.merit}. It is not the best: this tree did not search every question.`];
    const unnamed = winners - 1 - rivals.length;
    const settled = algorithm === "scikit-learn" ? "scikit-learn settles a tie by its random order of the columns." : "The first column wins a tie, then the lowest threshold.";
    return [
      bold(chosen.question), ` wins with a ${merit} of `, chosen.sum, bold(chosen.merit), ". ",
      winners > 1 && `It ties with ${rivals.join(", ")}${unnamed > 0 ? ` and ${unnamed} more` : ""}. ${settled} `,
      chosen.penalty && `Its gain has been charged ${chosen.penalty} for the search among thresholds. `,
      barred && [bold(barred.question), ` has a higher ratio, ${barred.merit}, but its gain of ${barred.gain} is under the average, ${average}, so the guard rules it out.`],
    ];
  }

  function update() {
    const at = control.value;
    const step = steps[at];
    barPanel.hidden = !step;
    if (!step) {
      const shown = at > steps.length ? pruned : tree;
      const leaves = plural(leavesOf(shown).length, "leaf", "leaves");
      view.repaint({ tree: shown, splits: () => true, lit: null, cards: true });
      view.reveal(0, true);
      put(here, "");
      return put(words, shown === pruned ? `C4.5 then prunes what it expects not to help on new rows, which leaves ${leaves}.`
        : isWhole ? `${algorithm} stops here, with ${leaves}: each is pure, has no question worth asking, or meets a stopping rule.`
          : `This is the top of the tree: ${plural(steps.length, "question")} of ${count(state.questions)}.`);
    }
    const { node, tried, average } = step;
    view.repaint({ tree, splits: (each) => stepOf.get(each) <= at, lit: node, cards: isSmall });
    view.reveal(node);
    put(here, el("div", {}, node ? ["Where ", bold(joinedRule(tree, node, 75))] : bold("At the root")), facts(tree, node));
    put(bars, step.bars.map((bar) => candidate(bar, step)), note(
      average != null && ["The upright line is the guard: a gain must reach the average, ", bold(average, "average gain"), ". "],
      state.brief ? "Each column offers its best question. " : tried > step.bars.length && `${step.bars.length} of ${count(tried)} questions are shown, each column's best first. `,
      "The small bars are a question's branches."));
    put(words, reasons(step));
  }

  // The candidates go under a small tree sooner than crop it.
  const treePanel = panel(`${algorithm}'s tree so far`, view, view.more, legend(tree));
  if (isSmall) treePanel.style.flexBasis = `${Math.max(290, LEGIBLE * cardLayout({ tree }).width + 4)}px`;
  root.append(control, here, panels(treePanel, barPanel), words);
  update();
}
