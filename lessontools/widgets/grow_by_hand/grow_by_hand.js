// With `state.moves`, Python holds the tree and the controls. Without, this does.
function show(root, state) {
  const { groups } = state;
  const moves = state.moves ?? [];
  const tried = new Set();
  let tree, leaf = state.leaf ?? 0;
  let chosen = state.scatter && questionsOf(state, grownTree(state, moves).group[leaf])[0];
  let finished = !!(state.moves && state.cart);

  const isOpen = (node) => !tree.children[node] && questionsOf(state, tree.group[node]).length > 0;
  function pick(node) {
    [leaf, chosen] = [node, null];
    update();
  }
  function choose(question) {
    tried.add(`${tree.group[leaf]} ${question.number}`);
    chosen = question;
    update();
    rowsBox.querySelector(`[data-question="${question.number}"]`).focus({ preventScroll: true });
  }
  const split = button("Split", () => {
    moves.push([leaf, chosen.number]);
    tree = grownTree(state, moves);
    pick([...tree.children[leaf], ...leavesOf(tree)].find(isOpen) ?? tree.children[leaf][0]);
    (rowsBox.querySelector("button") ?? finish).focus({ preventScroll: true });
  }, { class: "lt-button lt-primary" });
  const undo = button("Undo", () => {
    finished = false;
    pick(moves.pop()[0]);
    if (!moves.length) finish.focus({ preventScroll: true });
  });
  const finish = button("", () => {
    finished = !finished;
    update();
    // On a phone, the verdict is a screen or two above this button.
    (finished ? ending.firstChild : rowsBox).scrollIntoView({ block: "nearest" });
  });

  const view = treeView({ height: 400, onPick: (node, how) => !state.moves && how !== "hover" && pick(node) });
  const [numbers, title, rowsBox, working, history, ending] = [el("div"), el("span"), el("div"), readout(), el("div"), el("div", { class: "lt-live" })];
  const growing = el("div", { class: "lt-live" },
    panels(panel(title, rowsBox, legend(groups)), panel("Your tree", numbers, view, !state.moves && hint("Pick a leaf to work on it."))), working);

  function arithmetic({ clauses, made, impurities, before, weighted, gain, sign }) {
    const side = (group, branch) => el("div", {}, bold(clauses[branch]), groups.classes && shareBar(groups.counts[group]),
      facts({ ...groups, impurity: { [group]: impurities[branch] } }, group, groups.says[group]));
    const terms = made.map((group, branch) => `${count(groups.rows[group])}/${count(tree.rows[leaf])} × ${impurities[branch]}`);
    return [
      el("div", { class: "lt-sides" }, made.map(side)),
      el("div", {}, `Weighted ${groups.criterion} = ${terms.join(" + ")} ${sign} `, bold(weighted, "weighted")),
      el("div", {}, `Gain = ${before} − ${weighted} ${sign} `, bold(gain, "gain")),
    ];
  }

  function advice() {
    if (tree.children[leaf]) return "This node already asks a question. Pick a leaf.";
    if (isOpen(leaf)) return "Choose a question about these rows, such as a cut between two values, to see it scored.";
    const why = tree.impurity[leaf] === "0" ? "This leaf is pure." : "No question can tell these rows apart.";
    return state.moves || leavesOf(tree).some(isOpen) ? `${why} Pick another.` : "No leaf has a question left. Now compare with CART.";
  }

  const strip = ({ x, y, points, cut, note: sampled }) => [chart({
    label: `The leaf's rows along ${x.label}`, x, y, height: 230,
    paint(plot) {
      if (cut != null) plot.box([null, cut], [null, null], { fill: "var(--lt-tint)" });
      plot.points(points);
      if (cut != null) plot.vertical(cut, { stroke: "var(--lt-accent)", "stroke-width": 2.5 });
    },
  }), note(sampled)];

  function update() {
    tree = grownTree(state, moves);
    const group = tree.group[leaf];
    [split.disabled, undo.disabled] = [!chosen || finished, !moves.length];
    [growing.hidden, ending.hidden] = [finished, !finished];
    put(finish, finished ? "Keep growing" : "Compare with CART");
    put(ending, finished && verdict(state, tree));
    put(title, leaf ? ["The rows where ", joinedRule(tree, leaf, 30)] : "All the rows");
    put(numbers, totals(tree));
    view.repaint({ tree, lit: leaf });
    const asksNothing = { ...state, questions: [] };
    put(rowsBox, state.moves ? state.scatter && strip(state.scatter) : lanes(tree.children[leaf] ? asksNothing : state, group, chosen, choose));
    put(working, chosen ? arithmetic(chosen) : [describe(tree, leaf), el("div", { class: "lt-hint" }, advice())]);
    const seen = questionsOf(state, group).filter(({ number }) => tried.has(`${group} ${number}`)).sort((a, b) => b.gain - a.gain);
    put(history, !finished && seen.length > 1 && table(["tried here", `weighted ${groups.criterion}`, "gain"],
      seen.map(({ clauses, weighted, gain }) => [clauses[0], weighted, gain]), (at) => ({ class: seen[at].number === chosen?.number && "lt-best" })));
  }

  put(root, growing, ending, !state.moves && controls(split, undo, finish), history,
    note(state.noKernel && "This table is too large to grow on a page. Run its cell to get the controls."));
  update();
}
