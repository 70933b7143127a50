// What is wrong with each slide of the open deck, as [number, headline, sentence].
async () => {
  const SMALLEST = 18; // pixels on the screen
  const NARROWEST = 11; // ems: a line of about four words
  const FIGURE_TEXT = (10 * 110) / 72; // book.mplstyle's ticks and legends, in a figure's own pixels

  function sizeOnScreen(holder) {
    const matrix = holder.getScreenCTM?.();
    const frame = holder.closest(".lt > .lt-live, .exhibit > *, .sheet");
    const scale = matrix ? Math.hypot(matrix.a, matrix.b) : frame.getBoundingClientRect().width / frame.offsetWidth;
    return parseFloat(getComputedStyle(holder).fontSize) * scale;
  }

  // Each kind of text, with its size and a few of its words. A formula counts by its main line.
  function* texts(sheet) {
    const walker = document.createTreeWalker(sheet, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const words = walker.currentNode.data.trim();
      let holder = walker.currentNode.parentElement;
      if (!words || holder.closest("sub, sup, title, option, script, style")) continue;
      holder = holder.closest("mjx-container, math:not(mjx-container *)") ?? holder;
      if (!holder.checkVisibility({ visibilityProperty: true })) continue;
      yield [holder.closest("[data-lt]")?.dataset.lt ?? "text", sizeOnScreen(holder), ` ("${words.slice(0, 24)}")`];
    }
    for (const image of sheet.querySelectorAll(".figure img"))
      yield ["the figure's text", (FIGURE_TEXT * image.getBoundingClientRect().width) / image.naturalWidth, ""];
  }

  function measure(slide) {
    const sheet = slide.querySelector(".sheet");
    const found = new Map();
    const room = (slide.querySelector(".stage") ?? sheet).getBoundingClientRect();
    for (const part of slide.querySelectorAll(".words, .exhibit > *, .cover > *")) {
      const box = part.getBoundingClientRect();
      const outside = Math.max(room.left - box.left, room.top - box.top, box.right - room.right, box.bottom - room.bottom);
      if (outside > 2 || part.scrollWidth > part.offsetWidth + 2) found.set("overflow", "it overflows");
    }
    for (const prose of slide.querySelectorAll(".words :is(p, li)")) {
      const { fontSize, lineHeight } = getComputedStyle(prose);
      const wraps = prose.offsetHeight > 2.5 * parseFloat(lineHeight) && prose.textContent.split(" ").length > 5;
      if (wraps && prose.closest(".column").offsetWidth < NARROWEST * parseFloat(fontSize)) found.set("narrow", "a column is too narrow for its words");
    }
    if (slide.querySelector(".sheet > h2")?.offsetHeight > 90) found.set("headline", "its headline takes three lines");
    for (const [kind, size, words] of [...texts(sheet)].sort((a, b) => b[1] - a[1]))
      if (size < SMALLEST - 0.05) found.set(kind, `${kind} shrinks to ${size.toFixed(1)} px${words}`);
    return found;
  }

  const frames = async () => { for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame); };
  const picture = (root) => [...root.querySelectorAll("svg, canvas, img")].map((part) => part.toDataURL?.() ?? part.outerHTML).join();
  function move(slider, value) {
    slider.value = value;
    for (const kind of ["input", "change"]) slider.dispatchEvent(new Event(kind, { bubbles: true }));
  }

  const faults = [];
  for (const [at, slide] of Reveal.getSlides().entries()) {
    Reveal.slide(at, 0, slide.querySelectorAll(".fragment").length);
    const found = measure(slide);
    for (const slider of slide.querySelectorAll(".lt input[type=range]:enabled")) {
      if (!slider.checkVisibility()) continue;
      const [root, start, pictures] = [slider.closest(".lt"), slider.value, new Set()];
      for (const value of [slider.min, slider.max]) {
        move(slider, value);
        await frames();
        pictures.add(picture(root));
        for (const [kind, fault] of measure(slide)) if (!found.has(kind)) found.set(kind, `after use, ${fault}`);
      }
      if (pictures.size === 1) found.set("dead", `${root.dataset.lt} is dead`);
      move(slider, start);
    }
    for (const fault of found.values()) faults.push([at + 1, slide.querySelector("h1, h2").textContent.slice(0, 40), fault]);
  }
  return faults;
}
