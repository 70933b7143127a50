// Make what is on each slide as large as its stage allows. slides.css names the parts.
const fitSlides = (() => {
  const LARGEST_PROSE = 31, AMPLE = 23, LEGIBLE = 18;
  // The size of an exhibit's own small text before it is scaled, and the most that it may grow to.
  const TEXT = { result: [20, 30], figure: [(10 * 110) / 72, 28] };
  const USUAL_ROOM = 500, LEAST_ROOM = 420; // an interactive's height
  const LEFT_SHARES = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74];

  const all = (root, selector) => [...root.querySelectorAll(selector)];

  // The largest size that fits, which is also the one left in place.
  function largest(low, high, precision, fits) {
    if (fits(high)) return high;
    while (high - low > precision) {
      const middle = (low + high) / 2;
      if (fits(middle)) low = middle;
      else high = middle;
    }
    fits(low);
    return low;
  }

  // Prose gives way to exhibits, but stays the larger until both are barely legible.
  const proseBeside = (size) => Math.min(LARGEST_PROSE, size < LEGIBLE ? size + 3 : 21 + 1.3 * (size - LEGIBLE));

  // Each of these gives a function that asks for text of some size, and returns the size that it got.
  function scaling(box) {
    const inner = box.firstElementChild;
    const [own, most] = TEXT[box.matches(".figure") ? "figure" : "result"];
    const [height, limit] = [inner.offsetHeight, Math.min(most / own, box.clientWidth / inner.scrollWidth)];
    return (size) => {
      const scale = Math.min(size / own, limit);
      inner.style.scale = scale;
      box.style.height = `${height * scale}px`;
      return own * scale;
    };
  }

  const makingRoom = (box) => (size) => {
    const [inner, room] = [box.firstElementChild, Math.floor((USUAL_ROOM * size) / LEGIBLE)];
    box.style.setProperty("--room", `${Math.max(room, LEAST_ROOM)}px`);
    inner.style.scale = Math.min(1, room / inner.offsetHeight);
    box.style.height = `${Math.min(room, inner.offsetHeight)}px`;
    return size;
  };

  // Returns the sizes of the column's texts.
  function fitColumn(column, mostProse = LARGEST_PROSE) {
    const [room, words] = [column.closest(".stage").clientHeight, all(column, ".words")];
    const exhibits = all(column, ".exhibit").map((box) => (box.matches(".interactive") ? makingRoom : scaling)(box));
    const widest = largest(10, Math.min(mostProse, Math.max(24, column.clientWidth / 14)), 0.4, (size) => {
      column.style.fontSize = `${size}px`;
      return words.every((each) => each.scrollWidth <= each.offsetWidth);
    });
    let prose, exhibit;
    largest(8, 30, 0.1, (size) => {
      column.style.fontSize = `${(prose = Math.min(widest, proseBeside(size)))}px`;
      exhibit = Math.min(...exhibits.map((resize) => resize(size)));
      return column.offsetHeight <= room;
    });
    return { prose: words.length ? prose : Infinity, exhibit };
  }

  // Returns how well the slide reads: the size of its smallest text, where prose counts for less.
  function fitColumns(slide) {
    const columns = all(slide, ".column");
    let sizes = columns.map((column) => fitColumn(column));
    const prose = Math.min(...sizes.map((each) => each.prose));
    sizes = sizes.map((each, at) => (each.prose > prose && each.prose < Infinity ? fitColumn(columns[at], prose) : each));
    return Math.min(prose < LEGIBLE ? prose : LEGIBLE + (prose - LEGIBLE) * 0.75, ...sizes.map((each) => each.exhibit));
  }

  function shareWidth(slide) {
    const [grid, columns] = [slide.querySelector(".columns"), all(slide, ".column")];
    if (columns.length < 2) return;
    const share = (left) => (grid.style.gridTemplateColumns = `minmax(0, ${left}fr) minmax(0, ${1 - left}fr)`);
    const [left, right] = columns.map((column) => Boolean(column.querySelector(".interactive")));
    if (left || right) return share(0.5 + 0.18 * (left - right));
    let best = { score: 0 };
    for (const left of LEFT_SHARES) {
      share(left);
      const score = Math.min(fitColumns(slide), AMPLE);
      if (score > 1.02 * best.score) best = { score, left };
    }
    share(best.left);
  }

  function fitHeadline(headline) {
    const isOneLine = (size) => {
      headline.style.fontSize = `${size}px`;
      return headline.offsetHeight < 60;
    };
    headline.style.lineHeight = "";
    if (!isOneLine(largest(30, 38, 1, isOneLine))) headline.style.lineHeight = "35px";
  }

  function fitSlide(slide) {
    fitHeadline(slide.querySelector("h2"));
    const grid = slide.querySelector(".columns");
    grid.style.removeProperty("--gap");
    shareWidth(slide);
    fitColumns(slide);
    // Room that is still spare goes between the paragraphs.
    largest(0.5, 1, 0.1, (gap) => {
      grid.style.setProperty("--gap", `${gap}em`);
      return grid.offsetHeight <= 0.9 * grid.parentElement.clientHeight;
    });
  }

  // A quiz keeps a height of its own, which changes as it is answered.
  const growth = new ResizeObserver((changes) => {
    for (const { target } of changes) if (target.offsetHeight) requestAnimationFrame(() => fitColumns(target.closest(".sheet")));
  });

  return () => {
    all(document, ".sheet:has(.stage)").forEach(fitSlide);
    for (const inner of all(document, ".interactive > div")) growth.observe(inner);
  };
})();
