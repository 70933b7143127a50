// Use an interactive in every way that a lecturer can, and list what is wrong with it at any point.
async (root) => {
  const SMALLEST = 18; // pixels on the screen
  const faults = new Map();
  const all = (selector) => [...root.querySelectorAll(selector)].filter((part) => part.checkVisibility() && !part.disabled);
  const frame = () => new Promise(requestAnimationFrame);
  const atFirst = root.getBoundingClientRect();

  // Each line of text on show, without the leading above and below its letters.
  function lines() {
    const found = [];
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const live = root.querySelector(".lt-live");
    while (texts.nextNode()) {
      const [text, holder] = [texts.currentNode, texts.currentNode.parentElement];
      if (!text.data.trim() || !holder.checkVisibility() || holder.closest("option")) continue;
      const matrix = holder.getScreenCTM?.();
      const scale = matrix ? Math.hypot(matrix.a, matrix.b) : live.getBoundingClientRect().width / parseFloat(getComputedStyle(live).width);
      const size = parseFloat(getComputedStyle(holder).fontSize) * scale;
      const range = new Range();
      range.selectNode(text);
      for (const { left, right, top, bottom } of size ? range.getClientRects() : []) {
        found.push({ words: text.data.trim().slice(0, 30), holder, size, left, right, top: top + size / 4, bottom: bottom - size / 4 });
      }
    }
    return found;
  }

  async function measure(after) {
    for (let turn = 0; turn < 2; turn++) await frame();
    const fault = (words) => faults.has(words) || faults.set(words, `${words}, ${after}`);
    const box = root.getBoundingClientRect();
    const leaves = (part, whole) => part.left < whole.left - 2 || part.right > whole.right + 2 || part.top < whole.top - 2 || part.bottom > whole.bottom + 2;
    if (Math.abs(box.height - atFirst.height) > 1 || Math.abs(box.width - atFirst.width) > 1) fault("it changes size");
    if (leaves(box, { left: 0, top: 0, right: innerWidth, bottom: innerHeight })) fault("it leaves the screen");
    for (const part of all(".lt-chart, .lt-tree")) if (part.offsetHeight < 90) fault("a picture is squashed");
    for (const part of all("button, select, input, .lt-tree > svg")) if (leaves(part.getBoundingClientRect(), box)) fault(`a ${part.localName} sticks out`);
    const shown = lines();
    shown.forEach((line, at) => {
      if (line.size < SMALLEST - 0.05) fault(`text has ${line.size.toFixed(1)} px`);
      const home = line.holder.closest(".lt-label, .lt-readout, .lt-chart, .lt-tree, .lt-panel:not(:has(.lt-matrix))") ?? root;
      if (leaves(line, box) || leaves(line, home.getBoundingClientRect())) fault(`"${line.words}" is clipped`);
      for (const other of shown.slice(0, at)) {
        const across = Math.min(line.right, other.right) - Math.max(line.left, other.left);
        if (across > 2 && Math.min(line.bottom, other.bottom) - Math.max(line.top, other.top) > 2) fault(`"${line.words}" overlaps "${other.words}"`);
      }
    });
  }

  async function slide() {
    for (const input of all("input[type=range]")) for (const end of [input.min, input.max]) {
      input.value = end;
      input.dispatchEvent(new Event("input"));
      await measure(`with ${input.ariaLabel} at ${input.value}`);
    }
  }

  async function press(part, name) {
    const { x, y, width, height } = part.getBoundingClientRect();
    const where = { bubbles: true, clientX: x + width / 2, clientY: y + height / 2 };
    if (part.dataset.node) part.dispatchEvent(new PointerEvent("pointerdown", where));
    part.dispatchEvent(new MouseEvent("click", where));
    await measure(`after pressing ${name}`);
  }

  await measure("at first");
  await slide();
  for (const menu of all("select")) for (const option of menu.options) {
    option.selected = true;
    menu.dispatchEvent(new Event("change"));
    await measure(`with ${option.text} chosen`);
  }
  // A tree is grown by hand from its worst questions, which makes it large.
  for (let question; (question = all("[data-question]").at(-1)); ) {
    await press(question, question.title);
    await press(all(".lt-primary")[0], "Split");
  }
  const buttons = () => all("button:not(.lt-step, [data-question])");
  for (let at = buttons().length - 1; at >= 0; at--) if (buttons()[at]) await press(buttons()[at], buttons()[at].textContent);
  for (const input of all("input[type=range]").slice(0, 1)) {
    input.value = Math.round(input.max / 3);
    input.dispatchEvent(new Event("input"));
    await measure(`with ${input.ariaLabel} at ${input.value}`);
  }
  // Folded nodes come first, so that the tree opens as far as it will.
  for (let turn = 0; turn < 4; turn++) {
    const node = all("[data-node]:has(.lt-card + .lt-card)").at(-1) ?? all(".lt-tree[tabindex] [data-node]").at(-1 - turn);
    if (node) await press(node, `node ${node.dataset.node}`);
  }
  return [...faults.values()];
}
