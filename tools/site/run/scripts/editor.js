// CodeMirror, in place of a cell's code.
import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--code-word)" },
  { tag: tags.string, color: "var(--code-text)" },
  { tag: tags.number, color: "var(--code-number)" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.className], color: "var(--code-name)" },
  { tag: tags.comment, color: "var(--pst-color-text-muted)" },
]);

function create(cell) {
  const run = () => (cell.isBusy || cell.run(), true);
  const view = new EditorView({
    doc: cell.source,
    extensions: [
      keymap.of([
        { key: "Shift-Enter", run },
        { key: "Mod-Enter", run },
        { key: "Tab", run: (view) => acceptCompletion(view) || indentMore(view), shift: indentLess },
        ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap,
      ]),
      python(), indentUnit.of("    "), indentOnInput(), syntaxHighlighting(COLOURS),
      // Suggestions wait for Ctrl+Space. Otherwise Enter would turn a new name into an old one.
      lineNumbers(), history(), bracketMatching(), closeBrackets(), autocompletion({ activateOnTyping: false }),
      cell.root.matches(".run-prose") ? EditorView.lineWrapping : [],
      EditorView.contentAttributes.of({ "aria-label": `Python code, cell ${cell.at + 1}` }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged && state.doc.toString() !== cell.source) cell.keep(state.doc.toString());
      }),
    ],
  });
  cell.onSource = (source) => {
    if (source !== view.state.doc.toString()) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: source } });
  };
  // The theme has shortcuts of its own for / and the arrows.
  view.dom.addEventListener("keydown", (event) => event.stopPropagation());
  const keys = ltCells.el("div", { className: "run-keys" }, "Shift+Enter runs the cell. Esc, then Tab, leaves it.");
  cell.input.querySelector(".run-bar").before(view.dom, keys);
  return view;
}

// The place in the code that was clicked, found while the plain code is still on show.
function offsetAt(pre, { x, y }) {
  const caret = document.caretPositionFromPoint?.(x, y);
  const range = document.caretRangeFromPoint?.(x, y);
  const [node, offset] = caret ? [caret.offsetNode, caret.offset] : [range?.startContainer, range?.startOffset];
  if (!node || !pre.contains(node)) return undefined;
  const before = new Range();
  before.setStart(pre, 0);
  before.setEnd(node, offset);
  return before.toString().length;
}

ltCells.editor = {
  open(cell, place) {
    const clicked = place && offsetAt(cell.pre, place);
    const view = (cell.view ??= create(cell));
    const end = view.state.doc.length;
    // The dots of an exercise are selected, so that typing replaces them.
    const blank = /^([^#"'\n]*|[^#\n]*")\.\.\./m.exec(cell.source);
    const dots = blank ? blank.index + blank[1].length : undefined;
    const isAtDots = dots !== undefined && (clicked === undefined || Math.abs(clicked - dots - 1.5) < 3);
    const id = /^.*\bstudent\("(?="\))/s.exec(cell.source)?.[0].length; // where it is still to be typed
    view.dispatch({ selection: isAtDots ? { anchor: dots, head: dots + 3 } : { anchor: id ?? Math.min(clicked ?? end, end) } });
    view.focus();
  },
};
