// What every interactive's script can call. Strings always become text, never markup.

// el("p", {class: "lt-note", onclick: run}, "text", child, [more]). Null and false are left out.
const el = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const present = (children) => children.flat(9).filter((child) => child != null && child !== false);

function fill(node, attributes, children = []) {
  for (const name in attributes) {
    const value = attributes[name];
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false && value !== node.getAttribute(name)) node.setAttribute(name, value);
  }
  if (children.length) node.append(...present(children));
  return node;
}

// Replace a node's children. Those that stay are not touched, so the browser need not redo them.
function put(node, ...children) {
  const wanted = present(children);
  const stays = new Set(wanted);
  for (const child of [...node.childNodes]) if (!stays.has(child)) child.remove();
  let next = node.firstChild;
  for (const child of wanted) {
    if (child === next) next = next.nextSibling;
    else if (next) next.before(child);
    else node.append(child);
  }
  return node;
}

const range = (n) => Array.from({ length: n }, (_, at) => at);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const sum = (values) => values.reduce((total, value) => total + value, 0);
// The position of the value that is nearest to a target.
const nearest = (values, target) =>
  values.reduce((best, value, at) => (Math.abs(value - target) < Math.abs(values[best] - target) ? at : best), 0);
// Truncate `text` to `maxLength` characters, but never inside a number. tree_state.py does the same.
function shorten(text, maxLength) {
  const characters = [...text];
  if (characters.length <= maxLength) return text;
  const prefix = characters.slice(0, maxLength - 1).join("");
  const number = [...text.matchAll(/[-−]?\d+(?:[.,]\d+)*/g)].find((match) => match.index + match[0].length > prefix.length);
  if (!number || number.index >= prefix.length) return `${prefix}…`;
  const end = number.index || number[0].length; // a leading number is kept whole
  return end < text.length ? `${text.slice(0, end)}…` : text;
}

// A coordinate, short enough for path data.
const pixel = (value) => Math.round(10 * value) / 10;

// Round in Python, so that the two cannot disagree. `fixed` only pads with zeros, and `count`
// only drops the noise that adding leaves.
const fixed = (value, decimals = 3) => (value == null ? "–" : value.toFixed(decimals));
const count = (value) => String(+value.toPrecision(14));
const plural = (n, one, many = one + "s") => `${count(n)} ${n === 1 ? one : many}`;

// Classes differ in shape as well as in colour.
const colour = (k) => `var(--lt-c${k % 16})`;
// The colour of a quantity, from 0 (lowest) to 1 (highest).
function tone(share) {
  const step = clamp(Math.floor(5 * share), 0, 4);
  return `color-mix(in srgb, var(--lt-t${step + 1}) ${Math.round(100 * clamp(5 * share - step, 0, 1))}%, var(--lt-t${step}))`;
}
const SHAPES = [
  null,
  [0, -1.25, 1.2, 0.9, -1.2, 0.9],
  [-0.9, -0.9, 0.9, -0.9, 0.9, 0.9, -0.9, 0.9],
  [0, -1.3, 1.15, 0, 0, 1.3, -1.15, 0],
  [0, 1.25, 1.2, -0.9, -1.2, -0.9],
  [-0.4, -1.2, 0.4, -1.2, 0.4, -0.4, 1.2, -0.4, 1.2, 0.4, 0.4, 0.4, 0.4, 1.2, -0.4, 1.2, -0.4, 0.4, -1.2, 0.4, -1.2, -0.4, -0.4, -0.4],
  [0, -0.5, 0.6, -1.1, 1.1, -0.6, 0.5, 0, 1.1, 0.6, 0.6, 1.1, 0, 0.5, -0.6, 1.1, -1.1, 0.6, -0.5, 0, -1.1, -0.6, -0.6, -1.1],
  [-1.25, 0, 0.9, -1.2, 0.9, 1.2],
  [1.25, 0, -0.9, -1.2, -0.9, 1.2],
];

// The outline of class k's marker, as path data.
function shape(k, x, y, r) {
  const corners = SHAPES[k % SHAPES.length];
  if (!corners) return `M${pixel(x - r)} ${pixel(y)}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
  return `M${corners.map((part, at) => pixel((at % 2 ? y : x) + part * r)).join(" ")}z`;
}

// Tests find a result by its name, as [data-stat="name"].
const bold = (text, name) => el("b", { "data-stat": name }, text);
const icon = (...parts) => svg("svg", { class: "lt-icon", viewBox: "-7 -7 14 14", "aria-hidden": "true" }, parts);
const marker = (k) => icon(svg("path", { d: shape(k, 0, 0, 5), fill: colour(k) }));
const keyed = (key, ...text) => el("span", { class: "lt-key" }, key, ...text);
// A legend's entry for a line of a chart.
const lineKey = (text, stroke, dash) =>
  keyed(svg("svg", { class: "lt-icon lt-long", viewBox: "0 -7 24 14", "aria-hidden": "true" },
    svg("path", { d: "M0 0H24", stroke, "stroke-width": 2.5, "stroke-dasharray": dash })), text);
const keys = (...entries) => el("div", { class: "lt-legend" }, entries);

// The key to a scatter's or a tree's colours: legend({target, classes}) or legend({target, span}).
function legend({ target, classes, span }) {
  const ramp = el("span", { class: "lt-ramp" });
  const entries = classes ? classes.slice(0, 16).map((name, k) => keyed(marker(k), name)) : keyed(span[0], ramp, span[1]);
  const rest = classes?.length > 16 && `and ${classes.length - 16} more`;
  return keys(target !== "y" && bold(target), entries, rest);
}

// Class counts by name, such as "● stay 5  ▲ churn 2". Among many classes, the absent are left out.
const tally = (classes, counts) =>
  el("span", { class: "lt-tally" }, counts.map((n, k) =>
    (n > 0 || classes.length <= 4) && keyed(marker(k), `${classes[k]}: `, bold(count(n)))));

// A bar divided among the classes.
const shareBar = (counts) =>
  el("div", { class: "lt-bar" }, counts.map((n, k) => n > 0 && el("span", { style: `flex:${n / sum(counts) * 100};background:${colour(k)}` })));

const button = (text, onclick, attributes) => el("button", { type: "button", class: "lt-button", onclick, ...attributes }, text);

// Where a pointer is on an element that is `width` units wide, however the page has scaled it.
function pointOn(node, width, { clientX, clientY }) {
  const box = node.getBoundingClientRect();
  return [clientX - box.left, clientY - box.top].map((at) => (at * width) / box.width);
}

// Call `act(event)` as a mouse points or presses. A finger may only be scrolling the page, so it
// counts once it has tapped or has set off sideways.
function onPointer(node, act) {
  let landed, isSideways;
  node.classList.add("lt-touchable");
  node.addEventListener("pointerdown", (event) => {
    [landed, isSideways] = [event, false];
    if (event.pointerType === "mouse") act(event);
  });
  node.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" || !event.buttons) return act(event);
    if (event.pointerId !== landed?.pointerId) return;
    isSideways ||= Math.abs(event.clientX - landed.clientX) > Math.max(10, Math.abs(event.clientY - landed.clientY));
    if (isSideways) act(event);
  });
  // A touch that only stops a gliding page makes no click. Nor, though, does a tap on a slider.
  node.addEventListener(node.type === "range" ? "pointerup" : "click", () => landed && landed.pointerType !== "mouse" && !isSideways && act(landed));
}

// After Back, a browser would put a control's old value beside a picture that has started afresh.
const UNREMEMBERED = { autocomplete: "off" };

// A slider over whole numbers, with a button for one step each way. `text(value)` words the value.
// The result has `.value`, and `.set(value, max)`, which does not call `onInput`.
function slider({ label, min = 0, max, value = min, text = String, onInput }) {
  // The browser moves a slider as soon as a finger lands, so that move is undone.
  let isTouched = false;
  const input = el("input", {
    type: "range", min, max, step: 1, value, "aria-label": label, ...UNREMEMBERED,
    oninput: () => (isTouched ? box.set(box.value) : move(+input.value)),
    onpointerdown: (event) => (isTouched = event.pointerType === "touch"),
    ontouchend: () => (isTouched = false),
    ontouchcancel: () => (isTouched = false),
  });
  onPointer(input, (event) => {
    const [thumb, [x]] = [20, pointOn(input, input.offsetWidth, event)];
    if (event.pointerType === "touch") move(min + Math.round(((input.max - min) * (x - thumb / 2)) / (input.offsetWidth - thumb)));
  });
  const output = el("b", { class: "lt-value" });
  const step = (sign, by, word) => button(sign, () => move(box.value + by), { "aria-label": `${label}: ${word}`, class: "lt-button lt-step" });
  const box = el("div", { class: "lt-slider" }, el("span", { class: "lt-label" }, label, " ", output),
    el("span", { class: "lt-track" }, step("−", -1, "previous"), input, step("+", 1, "next")));
  function move(to) {
    box.set(to);
    onInput(box.value);
  }
  box.set = (to, most = +input.max) => {
    input.max = most;
    input.value = box.value = clamp(to, min, most);
    input.disabled = most <= min;
    input.style.setProperty("--lt-filled", `${(100 * (box.value - min)) / (most - min || 1)}%`);
    input.setAttribute("aria-valuetext", (output.textContent = text(box.value)));
  };
  box.set(value);
  return box;
}

// One of several texts: buttons for a few short ones, else a menu. Values are positions in `options`.
// The result has `.value`, and `.set(value)`, which does not call `onChange`.
function choice({ label, options, value = 0, onChange }) {
  const pick = (at) => {
    box.set(at);
    onChange(at);
  };
  const few = options.length <= 4 && options.join("").length <= 30;
  const parts = options.map((text, at) => (few ? button(text, () => pick(at)) : el("option", { value: at }, text)));
  const input = few
    ? el("span", { class: "lt-segments", role: "group", "aria-label": label }, parts)
    : el("select", { "aria-label": label, ...UNREMEMBERED, onchange: () => pick(+input.value) }, parts);
  const box = el("div", { class: "lt-choice" }, el("span", { class: "lt-label" }, label), input);
  box.set = (to) => {
    box.value = to;
    if (few) parts.forEach((part, at) => part.setAttribute("aria-pressed", at === to));
    else input.value = to;
  };
  box.set(value);
  return box;
}

// Layout. Panels sit side by side while they have room, and stack on a phone.
const controls = (...parts) => el("div", { class: "lt-controls" }, parts);
const panels = (...parts) => el("div", { class: "lt-panels" }, parts);
const panel = (title, ...parts) => el("div", { class: "lt-panel" }, title && el("div", { class: "lt-title" }, title), parts);
const note = (...parts) => el("div", { class: "lt-note" }, parts);
// Advice on using the pointer, which a printed page leaves out.
const hint = (text) => el("div", { class: "lt-note lt-hint" }, text);
// Text that changes, which a screen reader then reads out. Fill it with put(node, ...).
const readout = (...parts) => el("div", { class: "lt-readout", role: "status" }, parts);
// A headline number.
const stat = (label, value) => el("span", { class: "lt-stat" }, bold(value, label), el("span", {}, label));

// table(["question", "gain"], rows, at => ({class: "lt-best"})). Cells are text or elements.
function table(head, rows, attributes = () => ({})) {
  const headers = head.map((cell) => el("th", { scope: "col" }, cell));
  const buildCell = (cell, index) => el("td", { "data-header": headers[index]?.textContent || null }, cell);
  return reflowOnOverflow(el("div", { class: "lt-scroll", tabindex: 0 }, el("table", { class: "lt-table" },
    el("thead", {}, el("tr", {}, headers)),
    el("tbody", {}, rows.map((row, at) => el("tr", attributes(at), row.map(buildCell)))))));
}

// While its content is too wide, give `container` the class lt-compact, and then lt-reflowed too.
// A slide scales the content instead.
function reflowOnOverflow(container) {
  onWidth(container, (_, room) => {
    const classNames = ["lt-compact", "lt-reflowed"];
    for (const className of classNames) container.classList.toggle(className, false);
    for (const className of classNames) {
      if (room == null && container.scrollWidth > container.clientWidth + 1) container.classList.add(className);
    }
  });
  return container;
}

// Detail for close reading, which a slide leaves out.
const extra = (...parts) => el("span", { class: "lt-extra" }, parts);

// Call `draw(width, room)` when a node first has a width, and whenever that changes. On a slide,
// whose style sheet sets --lt-hall, a picture must fill the height that it is given: that is `room`.
function onWidth(node, draw) {
  let drawn;
  function check() {
    if (!node.offsetWidth) return;
    const size = [node.offsetWidth, getComputedStyle(node).getPropertyValue("--lt-hall") ? node.offsetHeight : undefined];
    if (String(size) === drawn) return;
    drawn = String(size);
    draw(...size);
  }
  // Drawing changes heights, which an observer may not do in its own turn.
  new ResizeObserver(() => requestAnimationFrame(check)).observe(node);
  queueMicrotask(check);
}

// The book, JupyterLab, Colab and VS Code each name their theme in their own way.
function followTheme(root) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const [html, body] = [document.documentElement, document.body];
  const apply = () => {
    const lab = { true: "light", false: "dark" }[body.dataset.jpThemeLight];
    const names = [html.dataset.theme, lab, html.getAttribute("theme"), body.dataset.vscodeThemeKind, getComputedStyle(html).colorScheme];
    const named = names.map((name) => /^(?:vscode-)?(light|dark)$/.exec(name)?.[1]).find(Boolean);
    root.dataset.shade = named ?? (system.matches ? "dark" : "light");
  };
  for (const host of [html, body]) new MutationObserver(apply).observe(host, { attributes: true });
  system.addEventListener("change", apply);
  apply();
}

// Not every host tells a script where it is, so it starts each output of its own that is waiting.
function start(version, show) {
  for (const root of document.querySelectorAll(`[data-lt][data-script="${version}"]:not([data-shade])`)) {
    const live = el("div", { class: "lt-live" });
    followTheme(root);
    // Otherwise JupyterLab takes the arrow keys, and letters such as x, for its own shortcuts.
    live.addEventListener("focusin", ({ target }) => target.setAttribute("data-lm-suppress-shortcuts", "true"));
    root.append(live);
    show(live, JSON.parse(root.querySelector('script[type="application/json"]').textContent));
    root.querySelector(".lt-still").remove();
    root.dataset.ready = "";
    // Colab scrolls a tall output inside its frame. Its own no_vertical_scroll() makes this call.
    window.google?.colab?.output?.setIframeHeight?.(-1, true, { interactive: true, maxHeight: 99999 });
  }
}
