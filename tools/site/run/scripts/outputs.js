// Show what a cell made. Only lessontools' own interactives may bring scripts or styles.
import DOMPurify from "dompurify";
import { marked } from "marked";

const { el, button, cells } = ltCells;

// Markup may hold a reader's data. It must not run, restyle the page or fetch anything.
const HARMLESS = {
  USE_PROFILES: { html: true, mathMl: true },
  FORBID_TAGS: ["style", "form", "input", "button", "select", "textarea", "audio", "video", "source", "track", "dialog"],
  FORBID_ATTR: ["id", "name", "srcset", "background", "popover"],
  ALLOW_DATA_ATTR: false,
  RETURN_DOM_FRAGMENT: true,
};
// Spacing, borders and type, in plain values, cannot reach outside their own output.
const LOCAL_STYLE = /^\s*((padding|margin|border|font|text|vertical)[a-z-]*|width|color)\s*:[\w\s.#%]*$/;
DOMPurify.addHook("uponSanitizeAttribute", (_, attribute) => {
  if (attribute.attrName === "src" && !attribute.attrValue.startsWith("data:")) attribute.keepAttr = false;
  if (attribute.attrName === "style") attribute.attrValue = attribute.attrValue.split(";").filter((rule) => LOCAL_STYLE.test(rule)).join(";");
});
const harmless = (html) => el("div", { className: "output text_html" }, DOMPurify.sanitize(html, HARMLESS));
// A fragment made in this way runs its scripts when it joins the page.
const withScripts = (html) => el("div", { className: "output text_html" }, new Range().createContextualFragment(html));

export function reveal(cell) {
  for (let fold = cell.input.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  cell.root.scrollIntoView({ block: "center" });
  cell.runButton.focus({ preventScroll: true });
}

export function save(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function errorBox(cell, { message, lines, whole }, advice) {
  const steps = lines.flatMap((step) => {
    const inside = step.function === "<module>" ? "" : `, in ${step.function}`;
    const where = step.cell === cell.at ? [] : [" of ", el("a", { href: "#", onclick: () => (reveal(cells[step.cell]), false) }, "an earlier cell")];
    return [el("div", { className: "run-place" }, `Line ${step.line}`, ...where, inside), el("pre", {}, step.code)];
  });
  const fold = whole && el("details", {}, el("summary", {}, "The whole traceback"), el("pre", { tabIndex: 0 }, whole));
  return el("div", { className: "run-error", role: "alert" }, ...steps, el("pre", { className: "run-message" }, message), advice, fold);
}

export function restore(cell) {
  if (cell.stored) cell.box.replaceChildren(...cell.stored);
}

// One run's outputs. The old ones stay until the first new one comes, so the page does not jump.
export class Outputs {
  constructor(cell, onLive) {
    Object.assign(this, { cell, onLive });
    cell.box ??= cell.root.querySelector(".cell_output") ?? cell.root.appendChild(el("div", { className: "cell_output" }));
    cell.stored ??= [...cell.box.childNodes];
  }

  add(node) {
    if (!this.hasBegun) this.cell.box.replaceChildren();
    this.hasBegun = true;
    this.printing = undefined;
    if (node) this.cell.box.append(node);
  }

  show(output) {
    const { kind, text } = output;
    if (kind === "interactive") this.add(withScripts(output.html));
    else if (kind === "live") this.#live(output);
    else if (kind === "html") this.add(harmless(output.html));
    else if (kind === "markdown") this.add(harmless(marked.parse(output.markdown)));
    else if (kind === "figure") this.#figure(output);
    else this.#print(kind, text);
  }

  #print(kind, text) {
    if (this.printing?.kind !== kind || kind === "value" || kind === "receipt") {
      const pre = el("pre", { className: "sentences" });
      this.add(el("div", { className: `output stream run-${kind}` }, el("div", { className: "highlight" }, pre)));
      this.printing = { kind, pre };
    }
    this.printing.pre.append(kind === "receipt" ? text.replace(/(?<!\n)\n {2}/g, " ") : text); // the page wraps it
    if (kind !== "receipt" && text.includes("  ")) this.printing.pre.className = ""; // set out in columns, so not to wrap
  }

  #figure({ png, width }) {
    const { stored, source, original } = this.cell;
    const alt = (source === original && stored.find((node) => node.alt)?.alt) || "The figure that this cell drew";
    this.add(el("img", { src: `data:image/png;base64,${png}`, width, alt }));
  }

  // The controls stay, and keep the focus. Each move brings a new picture.
  #live({ live, controls, picture }) {
    const box = el("div", { className: "run-live" }, withScripts(controls), withScripts(picture));
    this.add(box);
    this.onLive(box, live, ({ rows, picture }) => {
      box.firstChild.querySelector(".lt-live").dispatchEvent(new CustomEvent("lt-controls", { detail: rows }));
      const next = withScripts(picture);
      next.style.minHeight = `${box.lastChild.offsetHeight}px`; // until it has been drawn
      box.lastChild.replaceWith(next);
      setTimeout(() => (next.style.minHeight = ""), 300);
    });
  }

  offer(names, getFile) {
    const buttons = names.map((name) => button(`Download ${name}`, () => getFile(name)));
    if (names.length) this.add(el("div", { className: "run-notice" }, ...buttons));
  }
}
