// An ensemble's drawing steps from tree to tree, and goes on following the same row.
function show(root, state) {
  const { others, first, count: all } = state;
  if (!others) return showTree(root, state);
  let row = state.row;
  const holder = el("div", { class: "lt-holder" });
  const text = (at) => `${first + at}` + (others.length < all ? ` (trees ${first} to ${first + others.length - 1} of ${all} are here)` : ` (of 0 to ${all - 1})`);
  const control = slider({ label: "Tree", max: others.length - 1, value: others.indexOf(null), text, onInput: update });
  function update() {
    const box = el("div", { class: "lt-live" });
    // Keep the height while the next tree is laid out, so that the page does not jump.
    holder.style.minHeight = `${holder.offsetHeight}px`;
    requestAnimationFrame(() => (holder.style.minHeight = ""));
    put(holder, box);
    showTree(box, { ...(others[control.value] ?? state), row }, (at) => (row = at));
  }
  root.append(control, holder);
  update();
}

// A tree that folds, zooms, follows a row and saves itself as a picture.
function showTree(root, state, onFollow) {
  const { tree, leaves, rows } = state;
  const isSmall = leaves[0] <= 16;
  const height = isSmall ? 640 : 440;
  const inner = range(tree.parent.length).filter((node) => tree.children[node]);
  const asGiven = () => new Set(inner.filter((node) => state.open[node]));
  let open = asGiven();
  let hall; // on a slide, the width and height that the tree must keep within
  let [row, picked, zoom, isMap, isTouched] = [state.row, 0, 1, false, false];

  const splits = (node) => isMap || open.has(node);
  const badge = (node) => !splits(node) && leaves[node] > 1 && `+ ${leaves[node]} leaves${tree.children[node] ? "" : ", not drawn"}`;
  const cards = { tree, splits, badge, folds: true };
  const view = treeView({ ...cards, height, zoom, onPick, onWidth: fitTo });
  const reading = readout();
  const ends = () => (row == null ? [] : rows[row].ends);
  const openAbove = (node) => pathTo(tree, node).slice(0, -1).forEach((above) => open.add(above));

  // A large tree starts with as many of its fullest nodes open as fit. A page that is still
  // loading changes width, so the fit is made again until the reader takes over.
  for (const event of ["click", "keydown", "change"]) root.addEventListener(event, () => (isTouched = true), true);
  function fitTo(width, room) {
    hall = room && [width, room];
    if (isTouched) return hall && update();
    open = asGiven();
    ends().forEach(openAbove);
    if (hall) return update();
    const size = () => cardLayout(cards);
    if (!isSmall && !state.asked) {
      open = new Set([0]);
      openFullest(inner, () => size().width * 0.85 <= width && size().height * 0.85 <= height);
      ends().forEach(openAbove);
    }
    // A tree that nearly fits is worth seeing whole, even if its words must shrink a little more.
    const fits = Math.min((width - 2) / size().width, height / size().height);
    zoom = clamp(fits, (isSmall || state.asked) && fits > 0.68 ? 0.68 : 0.85, 1.15);
    update();
    view.reveal(picked, true);
  }

  function openFullest(nodes, fits) {
    for (const node of [...nodes].sort((a, b) => tree.rows[b] - tree.rows[a] || a - b).slice(0, 60)) {
      if (open.has(node) || !open.has(tree.parent[node])) continue;
      open.add(node);
      if (!fits()) open.delete(node);
    }
  }

  // A slide does not scroll, so other branches fold to make room for the one that is being read.
  function foldToFit() {
    if (hallLayout(cards, ...hall)) return;
    const wanted = open;
    open = new Set(wanted.has(picked) ? [0, picked] : [0]);
    (ends().includes(picked) ? ends() : [picked]).forEach(openAbove);
    openFullest(wanted, () => hallLayout(cards, ...hall, [BAR]));
  }

  function update() {
    if (hall) foldToFit();
    view.repaint({ zoom: isMap ? null : zoom });
    mapButton.setAttribute("aria-pressed", isMap);
    read(picked);
  }

  function read(node) {
    const isFollowing = ends().includes((picked = node));
    view.repaint({ lit: isFollowing ? ends() : node });
    put(reading, isFollowing && el("div", { class: `lt-story ${rows[row].story.length > 130 ? "lt-extra" : ""}` }, rows[row].story),
      isFollowing && ends().length > 1 ? describeParts(tree, rows[row]) : describe(tree, node));
  }

  // A finger cannot hover, so its first tap on an open node reads it, and its second folds it.
  function onPick(node, how) {
    if (how !== "press" || (open.has(node) && picked !== node && !isMap)) return read(node);
    const before = view.placed().nodes.get(node).x * zoom - view.scrollLeft;
    const wasMap = isMap;
    if (isMap) openAbove(node);
    else if (!open.delete(node) && tree.children[node]) open.add(node);
    [isMap, picked] = [false, node];
    update();
    if (hall) return;
    view.scrollLeft = view.placed().nodes.get(node).x * zoom - before;
    view.reveal(node, wasMap);
  }

  function follow(at) {
    row = at ? at - 1 : null;
    onFollow?.(row);
    ends().forEach(openAbove);
    picked = ends()[0] ?? 0;
    update();
    view.reveal(picked, true);
  }

  const change = (action) => () => {
    isMap = false;
    action();
    update();
    view.reveal(picked, true);
  };
  const zoomBy = (factor) => change(() => (zoom = clamp(zoom * factor, 0.15, 2.5)));
  const mapButton = button("Overview", () => ((isMap = !isMap), update(), view.reveal(picked, true)));
  view.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && row != null && read(ends()[0]));
  root.append(
    controls(
      rows.length > 0 && choice({ label: "Follow", options: ["no row", ...rows.map(({ name }) => name)], value: row == null ? 0 : row + 1, onChange: follow }),
      el("span", { class: "lt-tools" },
        button("−", zoomBy(0.8), { "aria-label": "Zoom out" }), button("+", zoomBy(1.25), { "aria-label": "Zoom in" }),
        button("Unfold all", change(() => (open = new Set(inner)))),
        button("Fold all", change(() => ([open, picked] = [new Set(), 0]))),
        !isSmall && mapButton),
      el("span", { class: "lt-tools" }, ["SVG", "PNG"].map((kind) => button(`Save ${kind}`, () => save(view.picture, tree, kind))))),
    view, view.more, reading,
    el("div", { class: "lt-foot" }, tree.classes ? legend(tree) : note(tree.verb ? "Leaves show corrections." : `Leaves show the mean of ${tree.target}.`),
      hint("Point at a node to read it. Press it to fold or unfold.")),
    note([...(tree.notes ?? []), state.note].join(" ").trim(), tree.operatorNote && extra(" ", tree.operatorNote)));
  picked = ends()[0] ?? 0;
  read(picked);
}

// A row that a gap shares out: the rule for each of its largest parts, then their average.
function describeParts(tree, { ends, shares, average }) {
  const parts = ends.slice(0, 4).map((end, at) =>
    el("div", { class: "lt-part" }, el("div", { class: "lt-title" }, `${shares[at]} of the row`), describe(tree, end)));
  const rest = ends.length - parts.length;
  return [parts, rest > 0 && note(`and ${plural(rest, "more part")}`), el("div", {}, "Averaged by these shares: ", bold(average, "average"), ".")];
}

// Download the tree as it is now. The copy carries its own styles and its own key to the classes.
async function save(picture, tree, kind) {
  const copy = picture.cloneNode(true);
  const originals = picture.querySelectorAll("*");
  const names = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "paint-order", "font-size", "font-weight"];
  copy.querySelectorAll("*").forEach((part, at) => {
    const style = getComputedStyle(originals[at]);
    for (const name of names) part.setAttribute(name, style.getPropertyValue(name));
  });
  const style = getComputedStyle(picture);
  const paint = (name) => style.getPropertyValue(`--lt-${name}`);
  const { width: drawn, height: top } = picture.viewBox.baseVal;
  let left = 14;
  const key = (tree.classes ?? []).slice(0, 16).map((name, k) => {
    const x = left;
    left += PLAIN * textWidth(name) + 30;
    return [svg("path", { d: shape(k, x, top + 10, 5), fill: paint(`c${k}`) }), svg("text", { x: x + 10, y: top + 14, fill: paint("ink"), "font-size": 12 }, name)];
  });
  const notes = tree.notes ?? [];
  const below = notes.map((line, at) => svg("text", { x: 9, y: top + 36 + 16 * at, fill: paint("ink"), "font-size": 12 }, line));
  const [width, height] = [Math.ceil(Math.max(drawn, left, PLAIN * textWidth("", ...notes) + 18)), Math.ceil(top + 26 + 17 * notes.length)];
  const page = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": style.fontFamily },
    svg("rect", { width, height, fill: paint("paper") }), [...copy.children], key, below);
  let file = new Blob([new XMLSerializer().serializeToString(page)], { type: "image/svg+xml" });
  if (kind === "PNG") {
    const size = Math.min(2, 16000 / Math.max(width, height), Math.sqrt(16e6 / (width * height))); // what a canvas can hold
    const image = el("img", { src: URL.createObjectURL(file) });
    await image.decode();
    const canvas = el("canvas", { width: width * size, height: height * size });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    file = await new Promise((done) => canvas.toBlob(done));
  }
  el("a", { href: URL.createObjectURL(file), download: `tree.${kind.toLowerCase()}` }).click();
}
