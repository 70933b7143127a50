// Fit tables, printed lines and formulas to the screen. Each section calls `fitSection` as soon as
// the browser has read it, so the page is laid out in short steps and answers taps between them.
(() => {
  const within = (part, selector) => [...part.querySelectorAll(selector)];

  function chooseBreaks(section) {
    // Printed lines may wrap, unless runs of spaces set them out in columns.
    for (const printed of within(section, ".output pre")) {
      printed.classList.toggle("sentences", !printed.textContent.includes("  "));
    }
    // A question such as `bill <= 100` stays on one line.
    for (const code of within(section, "code.literal")) code.classList.toggle("short", code.textContent.length <= 24);
    // A heading such as culmen_length_mm may break after an underscore.
    for (const heading of within(section, "table.dataframe th:not(:has(wbr))")) {
      const [first, ...rest] = heading.textContent.split(/(?<=_)/);
      if (rest.length) heading.replaceChildren(first, ...rest.flatMap((part) => [document.createElement("wbr"), part]));
    }
    // A stop or a comma stays on the line of the formula before it.
    for (const maths of within(section, "span.math")) {
      const after = maths.nextSibling;
      if (after instanceof Text && /^[.,;:?)]/.test(after.data)) {
        after.splitText(1);
        maths.append(after);
      }
    }
  }

  // What is too wide for the screen shrinks, as far as it stays legible. Each way of fitting is a
  // generator: `yield` gives it the share of the thing that now has room, 1 or more if all has.
  const SMALLEST = { table: 0.7, printed: 0.82, maths: 0.55 };
  function* shrink(thing, smallest, room) {
    // Borders and padding do not shrink in step with the letters, so one try may not do.
    for (let scale = 1; room < 1 && scale > smallest; room = yield) {
      scale = Math.max(smallest, scale * room - 0.005);
      thing.style.setProperty("--to-fit", scale);
    }
    return room;
  }
  function* fitTable(table) {
    yield* shrink(table, SMALLEST.table, yield);
  }
  function* fitFrame(table) {
    table.classList.toggle("too-wide", false);
    if ((yield) >= 1) return;
    table.classList.add("too-wide");
    yield* fitTable(table);
  }
  // Printed columns keep their lines if they can, and wrap at full size if they cannot.
  function* fitPrinted(printed) {
    printed.classList.toggle("too-wide", false);
    if ((yield* shrink(printed, SMALLEST.printed, yield)) >= 1) return;
    printed.classList.add("too-wide");
    printed.style.removeProperty("--to-fit");
  }
  function* fitFormula(formula) {
    const room = yield;
    if (room < 1) formula.style.setProperty("--to-fit", Math.max(SMALLEST.maths, room));
    formula.closest("span.math")?.classList.toggle("too-wide", room < SMALLEST.maths);
  }
  const roomIn = (box) => box.clientWidth / box.scrollWidth;
  const KINDS = [
    [".pst-scrollable-table-container > table", fitTable, (table) => roomIn(table.parentElement)],
    [".text_html table.dataframe", fitFrame, (table) => roomIn(table.closest(".text_html"))],
    [".output pre:not(.sentences, .lt *)", fitPrinted, roomIn],
    ["mjx-math:not(td *, th *)", fitFormula, (formula) => (formula.closest("p, li, div").clientWidth - 12) / formula.offsetWidth],
  ];

  // To measure after a change lays the page out again, so everything is measured and changed in step.
  const isShown = (thing) => !thing.closest("details:not([open])") && thing.getClientRects().length > 0;
  let fittedAt = new WeakMap();
  function fit(part) {
    const width = part.closest(".bd-article").clientWidth;
    const isDue = (thing) => fittedAt.get(thing) !== width && isShown(thing);
    let jobs = KINDS.flatMap(([selector, way, room]) =>
      within(part, selector).filter(isDue).map((thing) => ({ thing, steps: way(thing), room })));
    for (const { thing, steps } of jobs) {
      fittedAt.set(thing, width);
      thing.style.removeProperty("--to-fit");
      steps.next();
    }
    while (jobs.length) {
      const rooms = jobs.map(({ thing, room }) => room(thing));
      jobs = jobs.filter(({ steps }, at) => !steps.next(rooms[at]).done);
    }
    // The keyboard can reach whatever still scrolls.
    const boxes = within(part, "pre, .text_html, .math, .pst-scrollable-table-container").filter(isShown);
    const scrolling = new Set(boxes.filter((box) => roomIn(box) < 1));
    for (const box of boxes) {
      if (scrolling.has(box)) box.tabIndex = 0;
      else if (box.tabIndex === 0) box.removeAttribute("tabindex");
    }
  }

  window.fitSection = () => {
    const section = document.currentScript.parentElement;
    chooseBreaks(section);
    // The theme would do this to them one by one, measuring the page again after each.
    for (const box of within(section, ":is(pre, .cell_output > .output, .pst-scrollable-table-container):not([tabindex])")) box.tabIndex = -1;
    fit(section);
  };

  addEventListener("DOMContentLoaded", () => {
    const article = document.querySelector(".bd-article");
    if (!article) return;
    const refit = () => requestAnimationFrame(() => fit(article));
    new ResizeObserver(refit).observe(article);
    addEventListener("afterprint", () => {
      fittedAt = new WeakMap();
      refit();
    });
  });
})();
