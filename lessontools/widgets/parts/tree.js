// A tree from `tree_state`, as cards. When those cannot fit, it is drawn as a skeleton of dots.
//
// treeView({tree, ...}) gives an element with `.repaint(changes)`, which replaces any option:
//   height    the most that it may take, in pixels
//   splits    (node) => whether a node shows its branches; by default all do
//   folds     true if a node that does not split is only folded, and so still shows its question
//   lit       a node, or several, to light with the path from the root; null for none
//   marked    nodes to ring, such as the next to be pruned
//   badge     (node) => a few words to show under a node (on its card, with `folds`), or nothing
//   onPick    (node, how) => "hover", "move" (arrow keys) or "press" (click, tap, Enter)
//   label     what a screen reader calls a tree that has no `onPick`
//   onWidth   (width, room) => the box has a new size, and is about to be drawn
//   zoom      a number keeps the cards, at that size, and scrolls; null fits the tree to its box
//   cards     true to scroll, and not turn to dots, when fitting would make the words too small
// On a slide the tree fills its box, whatever `height`, `zoom` and `cards` say: see `hallLayout`.
// Its `.more` is a hint to put under it, which shows while the tree overflows its box.
function treeView(options) {
  const picture = svg("svg", { "aria-hidden": "true" });
  const { onPick, label = "Tree. Arrow keys move between nodes, and Enter picks one." } = options;
  const box = el("div", { class: "lt-tree", tabindex: onPick && 0, role: "group", "aria-label": label }, picture);
  const notes = el("div", { class: "lt-note lt-tree-note" });
  const more = fill(hint(), { hidden: "" });
  const dots = []; // a skeleton has hundreds, so they are moved and not made again
  let width, room, placed, size, drawing, cursor = 0;

  box.repaint = (changes = {}) => {
    Object.assign(options, changes);
    if (!width) return;
    const { tree, badge } = options;
    const { height = 300, zoom } = room ? { height: room } : options;
    // A box that folds has a height of its own, so its owner puts the notes under it.
    if (tree.notes && !options.folds) box.append(Object.assign(notes, { textContent: tree.notes.join(" ") }));
    else notes.remove();
    const needsLayout = !placed || Object.keys(changes).some((name) => name !== "lit" && name !== "marked");
    if (needsLayout) {
      // Dots cannot show a fold, so they stand for the whole tree.
      if (room) placed = hallLayout(options, width, room) ?? skeletonLayout(cardLayout(options.folds ? { tree, folds: true } : options), width - 2, room);
      else placed = cardLayout(options);
      size = zoom ?? Math.min(room ? 1.8 : 1.1, (width - 2) / placed.width, height / placed.height);
      if (!zoom && size < LEGIBLE) [placed, size] = options.cards ? [placed, LEGIBLE] : [skeletonLayout(placed, width - 2, height), 1];
      fill(picture, { viewBox: `0 0 ${placed.width} ${placed.height}`, style: `width:${placed.width * size}px;height:${placed.height * size}px` });
      drawing = drawTree(tree, placed, badge, dots);
      box.style.maxHeight = zoom ? `${height}px` : "";
      const [overflowsX, overflowsY] = [placed.width * size > width + 1, placed.height * size > height + 1 && zoom];
      more.hidden = !overflowsX && !overflowsY;
      more.textContent = overflowsY ? "The tree is larger than its box: drag it to see the rest." : "The tree is wider than its box: drag it sideways.";
    }
    const [lit, marked] = [[options.lit ?? []].flat(), options.marked ?? []];
    const path = new Set(lit.flatMap((node) => pathTo(tree, node)));
    for (const [node, part] of drawing.nodes) {
      part.classList.toggle("lt-on", path.has(node));
      part.classList.toggle("lt-lit", lit.includes(node));
      part.classList.toggle("lt-marked", marked.includes(node));
    }
    const shown = (nodes) => [...nodes].flatMap((node) => placed.nodes.get(node) ?? []);
    const rings = shown(new Set([...lit, ...marked])).map((at) => ring(placed, at, marked.includes(at.node)));
    put(picture, drawing.edges, drawEdges(tree, placed, shown(path), "lt-edge lt-on"), [...drawing.nodes.values()], rings, drawing.words);
    if (needsLayout) hideClippedLabels();
  };

  // A label across the box's edge could read as another number, so it is hidden until it is all in view.
  function hideClippedLabels() {
    const labels = [...picture.querySelectorAll("text")];
    const viewport = !more.hidden && box.getBoundingClientRect();
    const [right, bottom] = [viewport.right - (box.offsetWidth - box.clientWidth), viewport.bottom - (box.offsetHeight - box.clientHeight)];
    const isClipped = labels.map((label) => {
      const bounds = viewport && label.getBoundingClientRect();
      return bounds && (bounds.left < viewport.left - 1 || bounds.right > right + 1 || bounds.top < viewport.top - 1 || bounds.bottom > bottom + 1);
    });
    labels.forEach((label, index) => label.classList.toggle("lt-clipped", isClipped[index]));
  }
  box.addEventListener("scroll", hideClippedLabels);

  // Scroll the box, and not the page, until a node is in view.
  box.reveal = (node, centre) => {
    const at = placed?.nodes.get(node);
    if (!at) return;
    const [x, y] = [at.x * size, at.y * size];
    const [across, down] = [centre ? box.clientWidth / 2 : 90, Math.min(130, box.clientHeight / 2)];
    box.scrollLeft = clamp(box.scrollLeft, x + across - box.clientWidth, x - across);
    box.scrollTop = clamp(box.scrollTop, y + down + 40 - box.clientHeight, y - 40);
  };

  const pick = (node, how) => onPick?.((cursor = node), how);
  // Dots crowd and overlap, so the nearest one is meant, whichever lies on top.
  function under(event) {
    if (!placed.r) return +(event.target.closest("[data-node]")?.dataset.node ?? -1);
    const [x, y] = pointOn(picture, placed.width, event);
    const all = [...placed.nodes.values()];
    const distances = all.map((at) => Math.hypot(at.x - x, at.y - y));
    const at = nearest(distances, 0);
    return distances[at] < 14 ? all[at].node : -1;
  }

  // A mouse pans the tree as a finger does, and what ends a drag is not a press.
  let grip;
  box.addEventListener("pointerdown", (event) => {
    grip = { node: under(event), event, left: box.scrollLeft, top: box.scrollTop };
  });
  box.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse") return;
    if (!event.buttons) {
      const node = under(event);
      grip = null;
      if (node >= 0 && node !== options.lit) pick(node, "hover");
    } else if (grip && grip.event.target !== box) { // the box itself is the target on its scroll bars
      const [across, down] = [event.clientX - grip.event.clientX, event.clientY - grip.event.clientY];
      if (Math.hypot(across, down) > 5) grip.isDragged = true;
      if (!grip.isDragged) return;
      box.setPointerCapture(event.pointerId);
      box.scrollTo(grip.left - across, grip.top - down);
    }
  });
  box.addEventListener("click", () => grip?.node >= 0 && !grip.isDragged && pick(grip.node, "press"));
  box.addEventListener("keydown", (event) => {
    if (Number.isInteger(options.lit)) cursor = options.lit;
    if (!placed.nodes.has(cursor)) cursor = 0;
    const here = placed.nodes.get(cursor);
    const level = [...placed.nodes.values()].filter((each) => each.depth === here.depth);
    const beside = (by) => level[level.indexOf(here) + by]?.node;
    const moves = { ArrowUp: options.tree.parent[cursor], ArrowDown: here.below[0]?.node, ArrowLeft: beside(-1), ArrowRight: beside(1), Home: 0 };
    if (event.key === "Enter" || event.key === " ") pick(cursor, "press");
    else if (event.key in moves) pick(moves[event.key] >= 0 ? moves[event.key] : cursor, "move");
    else return;
    event.preventDefault();
    box.reveal(cursor);
  });
  onWidth(box, (...found) => {
    [width, room] = found;
    options.onWidth?.(width, room);
    box.repaint({ zoom: options.zoom });
    box.reveal([options.lit ?? cursor].flat()[0], true);
  });
  return Object.assign(box, { picture, more, placed: () => placed });
}

const LEGIBLE = 0.78; // the least that cards shrink to

// What a card shows under its words, from the roomiest to the smallest. At the last, leaves are markers.
const [BOTH, COUNTS, BAR, MARKERS] = [{ foot: 34, bar: 26, counts: 7 }, { foot: 20, counts: 5 }, { foot: 14, bar: 9 }, { foot: 14, bar: 9 }];

// The fullest cards that fit a box at their own size, if any do. In a hall, words may not shrink.
function hallLayout(options, width, height, details = [BOTH, COUNTS, BAR, MARKERS]) {
  for (const detail of details) for (const gap of [36, 31, 26]) {
    const placed = cardLayout({ ...options, detail, gap });
    if (placed.width <= width - 2 && placed.height <= height) return placed;
  }
}

// The nodes from the root down to this one.
const pathTo = (tree, node) => (node > 0 ? [...pathTo(tree, tree.parent[node]), node] : [0]);
const childrenOf = (tree, node) => tree.children[node] || [];
const leavesOf = (tree) => range(tree.parent.length).filter((node) => !tree.children[node]);
// The colour of what a node predicts.
const nodeColour = (tree, node) => (tree.classes ? colour(tree.says[node]) : tone(tree.tone[node]));
const prediction = (tree, node) => (tree.classes ? (tree.named ?? tree.classes)[tree.says[node]] : tree.says[node]);
const sizeText = (tree, node) =>
  ["weight", "cover"].includes(tree.unit) ? `${tree.unit} ${count(tree.rows[node])}` : plural(tree.rows[node], tree.unit === "draws" ? "draw" : "row");

// A node's rule. A later clause about a column includes the earlier ones, so it replaces them.
const ruleOf = (tree, node) =>
  [...new Map(pathTo(tree, node).slice(1).map((at) => [tree.feature[tree.parent[at]], tree.clause[at]])).values()];

// A node's rows, then its class counts or the `mean` given, then its impurity.
const facts = (tree, node, mean) => el("div", { class: "lt-facts" },
  el("span", {}, sizeText(tree, node)),
  tree.classes ? tally(tree.classes, tree.counts[node]) : mean && el("span", {}, `mean ${mean}`),
  tree.impurity[node] && el("span", {}, `${tree.criterion} ${tree.impurity[node]}`));

// A node's clauses, each as `word` gives it, joined by "and". A slide shows only the last that fit in `letters`.
const joinedRule = (tree, node, letters, word = (clause) => clause) =>
  ruleOf(tree, node).map((clause, at, all) => {
    const isEarly = at < all.length - 1 && all.slice(at).join(" and ").length > letters;
    return el("span", { class: isEarly && "lt-early" }, at > 0 && " and ", word(clause, all));
  });

// A node in words, for a readout: its rule, its prediction, its counts and its impurity.
function describe(tree, node) {
  const clauses = joinedRule(tree, node, 75, (clause, all) => {
    const [open, close] = all.length > 1 && clause.endsWith(" or missing") ? "()" : [];
    return [open, el("b", { class: "lt-clause" }, clause), close];
  });
  const verb = tree.verb && tree.asks[node] ? "the leaves below average" : tree.verb ?? "predict";
  return [
    el("div", {}, node ? ["If ", clauses] : tree.verb && tree.asks[node] ? "Over all rows" : "With no question asked", `, ${verb} `, bold(prediction(tree, node)), "."),
    tree.rows[node] ? facts(tree, node) : el("div", { class: "lt-facts" }, "No training row came this way, so it predicts as its parent does."),
  ];
}

// The room for the longest of these texts on a card, in a wide font such as DejaVu Sans Bold.
// Plain lettering takes PLAIN of that.
const PLAIN = 0.875;
const letterWidth = (letter) =>
  (/[ .,:;'()_ijlftrI-]/.test(letter) ? 5.5 : /[mwMW%@…\u2e80-\u{10ffff}]/u.test(letter) ? 13.5 : /[a-z0-9?]/.test(letter) ? 8.5 : 10);
const textWidth = (...texts) => Math.max(...texts.map((text) => sum([...text].map(letterWidth))));

// Subtrees slide together until they touch at some depth. Folding needs this in the browser, and
// the still picture needs it in tree_picture.py. A test holds the two equal, card for card.
function cardLayout({ tree, splits = () => true, badge, folds, detail = BOTH, gap }) {
  const nodes = new Map();
  const hasBadgesUnder = badge && !folds && !gap;
  function place(node, depth) {
    const at = { node, depth, detail, x: 0 };
    nodes.set(node, at);
    at.below = splits(node) ? childrenOf(tree, node).map((child) => place(child, depth + 1)) : [];
    at.isFolded = folds && !at.below.length && !!tree.asks[node];
    const isLeaf = !at.below.length && !at.isFolded;
    // A marker is a shorter way than the target's name to tell a class from an edge's answer.
    at.hasMarker = isLeaf && detail !== BOTH && !!tree.named;
    at.lines = isLeaf ? [shorten(at.hasMarker ? tree.classes[tree.says[node]] : prediction(tree, node), 26)] : tree.asks[node];
    at.inside = (!hasBadgesUnder && badge?.(node)) || "";
    at.isMarker = detail === MARKERS && isLeaf && !at.inside;
    const least = detail.counts ? Math.max(58, countsWidth(tree, node) + 12) : 30;
    at.width = at.isMarker ? 18 : Math.ceil(Math.max(least, textWidth(...at.lines, at.inside) + (at.hasMarker ? 22 : detail === BOTH ? 14 : 10)));
    at.height = at.isMarker ? 18 : 15 * at.lines.length + (at.inside ? 15 : 0) + detail.foot;
    const half = Math.max(at.width, PLAIN * textWidth(tree.edge[node], badge?.(node) || "")) / 2 + (detail === BOTH ? 5 : 3);
    const [left, right] = [[], []];
    for (const child of at.below) {
      child.x = Math.max(0, ...child.left.slice(0, right.length).map((edge, level) => right[level] - edge));
      child.left.forEach((edge, level) => (left[level] ??= edge + child.x));
      child.right.forEach((edge, level) => (right[level] = edge + child.x));
    }
    const middle = (at.below.at(-1)?.x ?? 0) / 2;
    for (const child of at.below) child.x -= middle;
    at.left = [-half, ...left.map((edge) => edge - middle)];
    at.right = [half, ...right.map((edge) => edge - middle)];
    return at;
  }
  const root = place(0, 0);
  root.x = -Math.min(...root.left);
  const tallest = [];
  for (const at of nodes.values()) tallest[at.depth] = Math.max(tallest[at.depth] ?? 0, at.height);
  const foot = hasBadgesUnder ? 28 : 12;
  gap ??= hasBadgesUnder ? 50 : 36;
  for (const at of nodes.values()) {
    at.y = 4 + sum(tallest.slice(0, at.depth)) + gap * at.depth;
    for (const child of at.below) child.x += at.x;
  }
  return { nodes, width: root.x + Math.max(...root.right), height: sum(tallest) + gap * (tallest.length - 1) + foot };
}

// The same nodes as dots, with the leaves evenly spaced.
function skeletonLayout({ nodes }, width, height) {
  const all = [...nodes.values()];
  const leaves = all.filter((at) => !at.below.length);
  const step = Math.min(64, (height - 52) / (all.reduce((most, at) => Math.max(most, at.depth), 1)));
  const r = pixel(clamp(Math.min((width / leaves.length) * 0.4, step * 0.4), 2.5, 7));
  leaves.forEach((at, order) => (at.x = 8 + ((order + 0.5) * (width - 16)) / leaves.length));
  for (const at of all.reverse()) {
    if (at.below.length) at.x = (at.below[0].x + at.below.at(-1).x) / 2;
    Object.assign(at, { y: 24 + at.depth * step, height: 0 });
  }
  return { nodes, width, height: all.reduce((most, at) => Math.max(most, at.y), 0) + 28, r, step };
}

// A card lists the count of each class, unless there are too many.
const listsCounts = (tree, node) => tree.classes?.length <= 4 && tree.rows[node] > 0;
const countWidth = (n) => 16 + PLAIN * textWidth(count(n));
const countsWidth = (tree, node) =>
  listsCounts(tree, node) ? sum(tree.counts[node].map(countWidth)) : PLAIN * textWidth(sizeText(tree, node));

// Gives the edges, the words, and a map from each node to its element.
function drawTree(tree, placed, badge, dots) {
  const [nodes, labels, taken] = [new Map(), [], []];
  const words = (text, x, y, kind) => svg("text", { x, y, "text-anchor": "middle", class: kind }, text);
  const all = [...placed.nodes.values()].sort((a, b) => a.depth - b.depth);
  // In a skeleton, a question gets a tag above its dot, on two lines or else one, if that hides no
  // other tag and no neighbour's edge.
  function tag(at) {
    const asks = tree.asks[at.node];
    for (const lines of [asks, [asks.join(" ")]].map((each) => each.map((line) => shorten(line, 30)))) {
      const [half, height] = [(PLAIN * textWidth(...lines)) / 2 + 4, 13 * lines.length + 4];
      const [x, top] = [clamp(at.x, half + 1, placed.width - half - 1), at.y - 5 - height];
      const hides = (other) => other !== at && other.depth === at.depth && Math.abs(other.x - x) < half + placed.r;
      const meets = ([depth, middle, reach]) => depth === at.depth && Math.abs(middle - x) < half + reach + 2;
      if (top < 0 || placed.step < height + 12 || all.some(hides) || taken.some(meets)) continue;
      taken.push([at.depth, x, half]);
      return [svg("rect", { class: "lt-tag", x: x - half, y: top, width: 2 * half, height, rx: 5 }), lines.map((line, k) => words(line, x, top + 13 * (k + 1)))];
    }
  }
  for (const at of all) {
    const { node, x, y } = at;
    nodes.set(node, placed.r ? fill((dots[node] ??= svg("path", { "data-node": node })), dotLook(tree, at, placed.r)) : card(tree, at));
    if (placed.r) {
      if (at.below.length && at.depth < 3) labels.push(tag(at));
    } else {
      const remark = badge?.(node);
      if (remark) labels.push(at.inside ? words(remark, x, y + baseline(at, at.lines.length), "lt-badge") : words(remark, x, y + at.height + 14, "lt-halo lt-badge"));
      for (const child of at.below) labels.push(words(tree.edge[child.node], child.x, child.y - 6, "lt-halo lt-answer"));
    }
  }
  if (placed.r && tree.edge[1] === "yes") labels.push(svg("text", { x: 2, y: placed.height - 4, class: "lt-soft" }, "Yes goes left, no goes right."));
  return { nodes, edges: drawEdges(tree, placed, all, "lt-edge"), words: svg("g", { class: "lt-words" }, labels) };
}

// The edges that lead to these nodes. Those of one thickness share a path, which is quicker to draw.
function drawEdges(tree, placed, ends, kind) {
  const paths = new Map();
  for (const { node, x, y } of ends.filter((at) => at.node)) {
    const above = placed.nodes.get(tree.parent[node]);
    const foot = above.y + above.height;
    const [bend, end] = placed.r ? [(foot + y) / 2, y] : [y - 24, y - 19];
    const d = [above.x, foot, above.x, bend + 6, x, placed.r ? bend - 10 : Math.max(bend - 10, foot + 2), x, end].map(pixel);
    const thickness = tree.rows[node] && pixel(1.2 + (7 * tree.rows[node]) / tree.rows[0]);
    paths.set(thickness, `${paths.get(thickness) ?? ""}M${d[0]} ${d[1]}C${d.slice(2).join(" ")}`);
  }
  // An edge that no row took is dashed.
  return [...paths].map(([thickness, d]) => svg("path", { class: kind, d, "stroke-width": thickness || 1.2, "stroke-dasharray": !thickness && "3 4" }));
}

function ring({ r }, { x, y, width, height }, isMarked) {
  const kind = isMarked ? "lt-ring lt-next" : "lt-ring";
  return r ? svg("circle", { class: kind, cx: x, cy: y, r: r + 4 })
    : svg("rect", { class: kind, x: x - width / 2 - 2, y: y - 2, width: width + 4, height: height + 4, rx: 10 });
}

const dotLook = (tree, { node, x, y, below, isFolded }, r) =>
  below.length || isFolded ? { d: shape(0, x, y, Math.min(r, 3.5)), fill: "var(--lt-line)" }
    : { d: shape(tree.classes ? tree.says[node] : 0, x, y, r), fill: nodeColour(tree, node) };

const baseline = ({ detail }, line) => (detail === BOTH ? 17 : 15) + 15 * line;

function card(tree, at) {
  const { node, x, y, width, height, lines, below, isFolded, isMarker, hasMarker, detail } = at;
  const frame = { x: -width / 2, width, height, rx: 8 };
  const paint = nodeColour(tree, node);
  const whole = (parts) => svg("g", { "data-node": node, transform: `translate(${x} ${y})` }, parts);
  if (isMarker) return whole(svg("path", dotLook(tree, { node, x: 0, y: height / 2, below }, 7)));
  // A folded node is a pile of cards.
  const parts = (isFolded ? [6, 3, 0] : [0]).map((down) => svg("rect", { class: "lt-card", ...frame, x: down - width / 2, width: width - 2 * down, y: down }));
  if (!below.length && !isFolded) parts.push(svg("rect", { ...frame, fill: paint, "fill-opacity": tree.rows[node] ? 0.17 : 0.04, stroke: paint, "stroke-dasharray": !tree.rows[node] && "4 3" }));
  parts.push(lines.map((line, k) => svg("text", { class: "lt-asks", x: hasMarker && 6, y: baseline(at, k), "text-anchor": "middle" }, line)));
  if (hasMarker) parts.push(svg("path", dotLook(tree, { node, x: -2 - textWidth(lines[0]) / 2, y: 11, below }, 4.5)));
  let left = 8 - width / 2;
  for (const [k, n] of (tree.counts?.[node] ?? [tree.rows[node]]).entries()) {
    const length = ((width - 16) * n) / tree.rows[node];
    if (n && detail.bar) parts.push(svg("rect", { x: left, y: height - detail.bar, width: length, height: 5, fill: tree.classes ? colour(k) : paint }));
    left += length;
  }
  if (!detail.counts) return whole(parts);
  const line = height - detail.counts;
  if (listsCounts(tree, node)) {
    left = 2 - countsWidth(tree, node) / 2;
    for (const [k, n] of tree.counts[node].entries()) {
      parts.push(svg("path", { d: shape(k, left + 4, line - 4, 3.6), fill: colour(k) }), svg("text", { class: "lt-soft", x: left + 11, y: line }, count(n)));
      left += countWidth(n);
    }
  } else parts.push(svg("text", { class: "lt-soft", y: line, "text-anchor": "middle" }, sizeText(tree, node)));
  return whole(parts);
}
