// Give each code cell its buttons. The editor and Python are fetched only when one is pressed.
window.ltCells = (() => {
  const { src, dataset } = document.currentScript;
  const folder = new URL("run/", src).href;
  const READS_A_FILE = /\b(load|lesson|read_\w+|open)\(\s*["'][^"':]+\.\w+["']/;

  function el(tag, properties, ...children) {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children.filter(Boolean));
    return node;
  }
  const button = (text, onclick, className = "") => el("button", { type: "button", className, onclick }, text);

  // Each of these scripts puts what it offers in ltCells, under its own name.
  const fetched = {};
  const load = (name) => (fetched[name] ??= new Promise((resolve, reject) => {
    const onerror = () => reject(delete fetched[name]);
    document.head.append(el("script", { src: `${folder}${name}.js`, onload: () => resolve(ltCells[name]), onerror }));
  }));
  const use = (name, cell, act) =>
    load(name).then(act, () => cell.say("This part of the site could not be fetched. Check your connection, and try again."));

  // A cell with a check shows one status, which is true of the code on show: that of its output if
  // this code made the output, or else the saved result of this code. Returns whether one is saved.
  function updateCheckStatus(cell) {
    const outputSource = cell.hasRun ? cell.ranWith.get(cell) : cell.original;
    const isOutputCurrent = outputSource === cell.source;
    let hasSavedResult = false;
    for (let spot = cell.root.nextElementSibling; spot?.matches(".check"); spot = spot.nextElementSibling) {
      const record = cell.hasRun && isOutputCurrent ? null : ltProgress.read("exercise", spot.id.replace("check-", ""), "run");
      let text = "";
      if (record?.code === cell.source) text = record.right ? "✓ This code has passed the check." : "✗ This code has not passed the check yet.";
      else if (record?.right && record.code == null) text = "You passed this check earlier."; // saved without its code
      spot.querySelector(".progress-passed")?.remove();
      if (text) spot.append(el("p", { className: `progress-passed${record.right ? "" : " progress-missed"}` }, text));
      hasSavedResult ||= Boolean(text);
    }
    for (const output of cell.root.querySelectorAll(".cell_output > .output.stream")) {
      output.hidden = (hasSavedResult || !isOutputCurrent) && /^(○ No answer yet|✓ Right)\./m.test(output.textContent);
    }
    return hasSavedResult;
  }

  function prepare(root) {
    const { edit: id, version } = root.dataset;
    const input = root.querySelector(".cell_input");
    const pre = input.querySelector("pre");
    const [original, coloured] = [pre.textContent.replace(/\n$/, ""), [...pre.childNodes]];
    const notice = el("div", { className: "run-notice", role: "status" });
    const cell = {
      root, input, pre, original, source: original, isSolution: root.classList.contains("tag_solution"),
      get at() { return cells.indexOf(cell); },
      say: (...parts) => notice.replaceChildren(...parts),
      readsFile: () => READS_A_FILE.test(cell.source) && !window.ltCells?.handout?.links.some((link) => cell.source.includes(link.text)),
      run: () => use("runner", cell, (runner) => runner.run(cell)),
      // The editor calls this at each key, so nothing typed is ever unsaved.
      keep(source) {
        show(source);
        if (source === original) ltProgress.forget("edit", id);
        else ltProgress.write("edit", id, version, source);
      },
      restore() {
        const kept = ltProgress.read("edit", id, version);
        show(typeof kept === "string" ? kept : original);
      },
    };
    const edit = (place) => use("editor", cell, (editor) => editor.open(cell, place));
    function reset() {
      const edited = cell.source;
      cell.keep(original);
      ltCells.runner?.reset(cell);
      (cell.above ?? cell).runButton.focus();
      const undo = () => (cell.keep(edited), cell.say(), cell.runButton.focus());
      input.hidden = !!cell.above; // a cell that the reader added
      if (edited !== original) cell.say(cell.above ? "The cell is removed. " : "The book's code is back. ", button("Undo", undo));
    }
    cell.runButton = button("Run", cell.run, "run-go");
    const resetButton = button("Reset", reset);
    const fileButton = button("Choose a file", () => picker.click());
    const picker = el("input", { type: "file", hidden: true });
    picker.onchange = () => use("runner", cell, (runner) => runner.take(cell, picker));
    Object.assign(cell, { edit, resetButton });
    const label = el("span", { className: "run-label" });

    cell.paint = () => {
      const isEdited = cell.source !== original;
      root.classList.toggle("edited", isEdited);
      resetButton.hidden = !isEdited && !cell.hasRun && !cell.above;
      fileButton.hidden = !cell.readsFile();
      const hasSavedResult = updateCheckStatus(cell);
      label.textContent = hasSavedResult ? "" : window.ltCells?.runner?.isStale(cell) ? "Run to update the output" : isEdited ? (cell.hasRun ? "Edited" : "Edited, not yet run") : "";
    };
    function show(source) {
      if (source === cell.source) return;
      cell.source = source;
      input.hidden = false;
      pre.replaceChildren(...(source === original ? coloured : [source + "\n"]));
      cell.onSource?.(source);
      cells.forEach((each) => each.paint());
    }

    input.append(el("div", { className: "run-bar" }, cell.runButton, button("Edit", () => edit(), "run-edit"), resetButton, fileButton, picker, label));
    (input.closest("details.hide") ?? input).after(notice);
    // A drag that selects code to copy is not a wish to edit it.
    pre.addEventListener("click", ({ clientX: x, clientY: y }) => getSelection().isCollapsed && edit({ x, y }));
    return cell;
  }

  const cells = [...document.querySelectorAll('[data-lt="cell"]:has(.cell_input pre)')].map(prepare);
  const download = document.querySelector('.page-buttons a[download][href$=".ipynb"]');
  const isAnyEdited = () => cells.some((cell) => cell.source !== cell.original);
  function restore() {
    cells.forEach((cell) => cell.restore());
    cells.forEach((cell) => cell.root.nextElementSibling?.matches(".check") && cell.paint());
    const edited = window.ltCells?.handout ? "Your code, for Jupyter or Colab" : "Notebook, with your edits";
    if (download) download.textContent = isAnyEdited() ? edited : "Notebook";
  }
  addEventListener("lt-progress", restore); // another tab, or a loaded file of progress
  cells.forEach((cell) => cell.paint());
  restore();

  const top = el("div", { className: "run-notice", role: "status" });
  const page = { say: (...parts) => top.replaceChildren(...parts) };
  page.runButton = button("Run all", () => use("runner", page, (runner) => runner.runAll(page)), "run-go");
  download?.parentElement.prepend(page.runButton);
  download?.parentElement.after(top);
  download?.addEventListener("click", (event) => {
    if (!isAnyEdited()) return;
    event.preventDefault();
    use("runner", page, (runner) => runner.download(page));
  });

  return { cells, folder, notebook: download?.href, imports: dataset.imports.split(" "), el, button, prepare, use, restore };
})();
