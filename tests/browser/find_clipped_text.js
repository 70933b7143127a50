// Return a description of each label in an interactive that its container clips or makes illegible.
//
// Text may lie outside a scroll container only if a visible hint follows that container. Even then,
// no label may be painted across the container's edge: "38" would read as "3".
(async (minTableFontSize) => {
  const TOLERANCE = 1.5;
  const findings = new Set();
  const waitForFrame = () => new Promise(requestAnimationFrame);
  const isPainted = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const hasScrollHint = (container) => container.nextElementSibling?.matches(".lt-hint") && isPainted(container.nextElementSibling);

  function getClipRegions(element, cache) {
    if (!element) return [];
    if (!cache.has(element)) {
      const { overflowX, overflowY } = getComputedStyle(element);
      const isViewport = element === document.documentElement;
      const bounds = element.getBoundingClientRect();
      const regions = [
        (overflowX !== "visible" || isViewport) && { overflow: overflowX, sides: ["left", "right"] },
        overflowY !== "visible" && !isViewport && element !== document.body && { overflow: overflowY, sides: ["top", "bottom"] },
      ].filter(Boolean).map((region) => ({ ...region, element, bounds }));
      cache.set(element, [...regions, ...getClipRegions(element.parentElement, cache)]);
    }
    return cache.get(element);
  }

  function describeClipping(rectangle, regions) {
    for (const { element, bounds, overflow, sides: [start, end] } of regions) {
      // A line box extends above and below its glyphs.
      const tolerance = start === "top" ? Math.max(TOLERANCE, rectangle.height / 5) : TOLERANCE;
      const overhang = Math.max(bounds[start] - rectangle[start], rectangle[end] - bounds[end]);
      if (overhang <= tolerance) continue;
      if (!["auto", "scroll"].includes(overflow)) return "is clipped";
      if (!hasScrollHint(element)) return "needs scrolling without a hint";
      return overhang < rectangle[end] - rectangle[start] - TOLERANCE ? "is cut by a scroll edge" : null;
    }
    return null;
  }

  function inspectWidget(root) {
    const [cache, range] = [new Map(), document.createRange()];
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const { data, parentElement: parent } = walker.currentNode;
      if (!data.trim() || !parent.checkVisibility({ visibilityProperty: true })) continue;
      const report = (problem) => findings.add(`${root.dataset.lt}: "${data.trim().slice(0, 60)}" ${problem}`);
      range.selectNodeContents(walker.currentNode);
      for (const rectangle of range.getClientRects()) {
        const problem = rectangle.width > TOLERANCE && describeClipping(rectangle, getClipRegions(parent, cache));
        if (problem && (problem !== "is cut by a scroll edge" || isPainted(parent))) report(problem);
      }
      if (parent.matches("td, th")) {
        const fontSize = parseFloat(getComputedStyle(parent).fontSize) * parent.currentCSSZoom;
        if (fontSize < minTableFontSize) report(`is ${fontSize.toFixed(1)} px high`);
      }
    }
  }

  async function inspectAfterLayout(roots) {
    await waitForFrame();
    // The theme's sidebars slide when the viewport changes, and squeeze the article meanwhile.
    for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
    await waitForFrame();
    await waitForFrame();
    roots.forEach(inspectWidget);
  }

  // Attach all of a widget's problems at once: one layout for each would take far longer.
  function showAllProblems(root) {
    const nextButton = [...root.querySelectorAll("button")].find(({ textContent }) => textContent === "Next problem");
    const problems = new Set();
    for (let problem; !problems.has((problem = root.querySelector(".lt-problem"))); nextButton.click()) problems.add(problem);
    root.querySelector(".lt-problem").parentElement.append(...problems);
    for (const fold of root.querySelectorAll("details")) fold.open = true;
  }

  const roots = [...document.querySelectorAll(".lt[data-lt]")];
  if (!document.body.dataset.expanded) {
    document.body.dataset.expanded = "true";
    HTMLElement.prototype.focus = () => {}; // each call would force a layout
    // Saving progress at each click and each opened solution would update every problem again.
    window.ltProgress = undefined;
    addEventListener("toggle", (event) => event.stopPropagation(), true);
    for (const fold of document.querySelectorAll("details:has(.lt)")) fold.open = true;
    roots.filter(({ dataset }) => dataset.lt === "practice").forEach(showAllProblems);
  }
  await waitForFrame();
  await inspectAfterLayout(roots);

  const sliders = document.querySelectorAll(".lt input[type=range]");
  for (const limit of sliders.length ? ["max", "min"] : []) {
    for (const slider of sliders) {
      slider.value = slider[limit];
      slider.dispatchEvent(new Event("input"));
    }
    await inspectAfterLayout(roots.filter((root) => root.querySelector("input[type=range]")));
  }
  return { findings: [...findings], problemCount: document.querySelectorAll(".lt-problem").length };
})
