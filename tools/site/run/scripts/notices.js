// What a cell says before it runs, and when it cannot.
import { saveCode } from "./handing_in.js";
import { save } from "./outputs.js";

const { el, button, cells, notebook } = ltCells;
const AGREED = "lt-run fetched";

const list = (names) => new Intl.ListFormat("en-GB").format(names);
const megabytes = (bytes) => Math.round(bytes / 1e6);
const paragraph = (...parts) => el("p", {}, ...parts);
export const roughSize = (names, { roughSizes }) => 1e6 * names.reduce((total, name) => total + (roughSizes[name] ?? 0.5), 0);

// The page as a notebook, with the reader's edits in place of the book's code.
export async function download(asker) {
  if (ltCells.handout) return saveCode(asker);
  try {
    const book = await (await fetch(notebook, { cache: "no-cache" })).json();
    for (const { root, source, original } of cells) {
      const cell = book.cells.find(({ id }) => id === root.dataset.cell);
      if (source === original) continue;
      const form = /^# @title\n/.exec([cell.source].flat().join(""))?.[0] ?? "";
      Object.assign(cell, { source: form + source, outputs: [], execution_count: null });
    }
    save(decodeURIComponent(notebook.split("/").pop()), JSON.stringify(book, null, 1));
  } catch {
    if (location.protocol === "file:") fromFile(asker, "add your edits to the notebook");
    else asker.say("The notebook could not be fetched. Check your connection, and try again. Your edits are kept.");
  }
}
const notebookButton = (asker) => button("Download the notebook", () => download(asker));

export function fromFile(asker, wish = "run Python") {
  asker.say(
    paragraph(`A page that is opened from a folder cannot ${wish}: browsers forbid it. In the course's folder, run `,
      el("code", {}, "make serve"), ", or in the site's own folder, ", el("code", {}, "python3 -m http.server --bind 127.0.0.1"),
      ". Then open the address that it prints."),
    el("a", { href: notebook, download: "" }, "Or use the book's notebook"));
}

// An error's own advice is written for a notebook, and may not hold here.
export function adviceOn({ message, missing }, cell) {
  if (missing) return paragraph(`A page cannot install ${missing}. If the name is right, download the notebook and install it there.`);
  if (message.startsWith("FileNotFoundError") && cell.readsFile()) {
    return paragraph("A page can read a file only after you press Choose a file, and forgets it when you leave.");
  }
}

// One bar for the whole wait. Only its sentence is read aloud, and that changes seldom.
export function progress(asker, sentence) {
  const [bar, detail] = [el("progress", { ariaHidden: "true" }), el("span", { ariaHidden: "true" })];
  asker.say(sentence, " ", detail, bar);
  return {
    move: (done, total) => Object.assign(bar, { max: total, value: Math.min(done, 0.97 * total) }),
    detail: (text) => (detail.textContent = text),
    bytes(done, total) {
      this.move(done, total);
      this.detail(`${megabytes(done)} MB so far`);
    },
  };
}

// Packages that have come before are in the browser's cache, so they are not asked about again.
const fetchedNow = new Set();
function fetchedBefore() {
  try {
    return [...fetchedNow, ...JSON.parse(localStorage.getItem(AGREED) ?? "[]")];
  } catch {
    return [...fetchedNow];
  }
}
export const isNew = (name, { distribution }) => !fetchedBefore().includes(distribution + name);
export function noteFetched(names, { distribution }) {
  names.forEach((name) => fetchedNow.add(distribution + name));
  try {
    if (names.length) localStorage.setItem(AGREED, JSON.stringify([...new Set(fetchedBefore())]));
  } catch {} // then the next page asks again
}

export function ask(asker, { holders, lacking, settings, isStarted }, onYes, onNo) {
  const python = isStarted ? "" : `, and Python itself up to ${megabytes(settings.ownSize)} MB from this site`;
  const yes = button("Download and run", onYes, "run-main");
  asker.say(
    paragraph(`This code needs ${list(holders)}. That is roughly ${Math.max(1, megabytes(roughSize(lacking, settings)))} MB from `
      + `${new URL(settings.distribution).host}${python}. Your browser keeps them for other pages. Your code and data stay here.`),
    yes, button("Not now", onNo));
  yes.focus({ preventScroll: true });
  yes.scrollIntoView({ block: "nearest" });
}

export function showDeclined(asker) {
  const available = ltCells.handout
    ? "Your code is kept, but it must run before you can hand it in."
    : "The book's outputs, sliders, answer boxes and quizzes still work, and your edits are kept.";
  asker.say(
    paragraph(`The packages were not downloaded, so this code did not run. ${available} To run it, press Run again, or open the notebook in Colab or Jupyter.`),
    notebookButton(asker));
}

export function failed(asker, { stage, message }, settings, retry, runWithout) {
  const sentence = {
    site: `Python could not be started (${message}). Check your connection. An old browser may not be able to run it.`,
    distribution: `The packages could not be fetched from ${settings && new URL(settings.distribution).host} (${message}). `
      + "You may be offline, or your network may block that address. The notebook runs in Colab or Jupyter, with your edits in it.",
    python: `Python crashed, perhaps for lack of memory (${message.split("\n")[0].slice(0, 200)}). Your edits are kept, and Run starts it afresh.`,
  }[stage];
  asker.say(paragraph(sentence), button("Try again", retry), notebookButton(asker),
    ...(stage === "distribution" && runWithout ? [button("Run without them", runWithout)] : []));
}
