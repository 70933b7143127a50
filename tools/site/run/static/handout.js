// A hand-out's page: cells of the student's own, and the button that writes what they submit.
(() => {
  const { el, button, cells, prepare, use, notebook: address } = ltCells;
  const panel = document.getElementById("your-answers");
  const { notebook, questions, files } = JSON.parse(panel.dataset.facts);
  const pageKey = document.querySelector("script[data-page]").dataset.page;
  const edits = () => ltProgress.all().filter(({ kind, page }) => kind === "edit" && page === pageKey);
  const given = [...cells];

  // An added cell is kept as an edit, whose id is that of the cell above, a plus and a time.
  function add(above, id) {
    const code = el("div", { className: "notranslate" }, el("div", { className: "highlight" }, el("pre", {}, "\n")));
    const root = el("div", { className: "cell run-added" }, el("div", { className: "cell_input" }, code));
    Object.assign(root.dataset, { lt: "cell", cell: id.replace("+", "-"), edit: id, version: "added" });
    const before = cells.findLast((cell) => cell === above || (cell.above === above && cell.root.dataset.edit < id));
    const cell = Object.assign(prepare(root), { above });
    before.root.after(root);
    cells.splice(before.at + 1, 0, cell);
    cell.resetButton.textContent = "Remove";
    cell.restore();
    cell.paint();
    offerCell(cell, above);
    return cell;
  }
  function offerCell(cell, above) {
    const onclick = () => add(above, `${above.root.dataset.edit}+${Date.now().toString(36)}`).edit();
    cell.root.append(el("div", { className: "cell_output" }), button("Add a cell", onclick, "run-add"));
  }
  for (const cell of given) {
    offerCell(cell, cell);
    cell.root.classList.toggle("run-prose", cell.original.includes('"""..."""'));
  }

  // The instructor may change a cell after a student has worked in it.
  const strays = el("div", { className: "run-notice run-strays" });
  function restore() {
    const lost = edits().filter(({ id }) => {
      if (cells.some(({ root }) => root.dataset.edit === id)) return false;
      const above = given.find(({ root }) => id.startsWith(`${root.dataset.edit}+`));
      return !(above && add(above, id));
    });
    strays.replaceChildren(...lost.map((edit) => el("div", {},
      el("p", {}, "This assignment has changed since you wrote the code below, so it is no longer in a cell. Copy what you need."),
      el("pre", { tabIndex: 0 }, edit.value), button("Delete it", () => ltProgress.remove([edit])))));
  }
  addEventListener("lt-progress", restore);
  restore();

  const notice = el("div", { className: "run-notice", role: "status" });
  const asker = { whenStopped: "Stopped, so nothing was downloaded. Your work is kept.", say: (...parts) => notice.replaceChildren(...parts) };
  asker.runButton = button("Download my answers", () => use("runner", asker, (runner) => runner.handIn(asker)), "run-main");
  panel.append(el("p", {}, "In this page, one button does all of that. It runs every cell from the top, and saves the notebook with your answers in it. ",
    el("b", {}, "Nothing is sent: you still have to submit that file.")), asker.runButton, notice);

  const links = files.map((name) => el("a", { href: new URL(name.split("/").map(encodeURIComponent).join("/"), address), download: "" }, name));
  document.querySelector(".page-buttons + .run-notice").after(el("div", { className: "run-notice run-how" },
    "You can do this assignment here. Press a cell's code to edit it. Your work stays in this browser, even if you reload. At the end, ",
    el("a", { href: "#your-answers" }, "download your answers"), " and submit the file.",
    ...links.flatMap((link, at) => [at ? ", " : " For Jupyter or Colab, you also need: ", link])), strays);

  // The notebook with the page's code in it, and no outputs.
  function withCode() {
    const codeOf = ({ root, source }) => ({ cell_type: "code", id: root.dataset.cell, metadata: {}, source, outputs: [], execution_count: null });
    return { ...notebook, cells: notebook.cells.flatMap((stored) => {
      const cell = given.find(({ root }) => root.dataset.cell === stored.id);
      if (!cell) return stored;
      return [{ ...codeOf(cell), metadata: stored.metadata }, ...cells.filter(({ above, source }) => above === cell && source).map(codeOf)];
    }) };
  }
  ltCells.handout = { questions, links, withCode };
  ltCells.restore();
  cells.forEach((cell) => cell.paint());
})();
