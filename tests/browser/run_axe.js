// axe spends most of its time on the contrast of thousands of code tokens and table cells. Of those
// that are painted alike, from their own colour down through every layer behind, it needs only one.
() => {
  const layers = new Map([[null, ""]]);
  function behind(element) {
    if (!layers.has(element)) {
      const { backgroundColor, backgroundImage, opacity } = getComputedStyle(element);
      layers.set(element, [backgroundColor, backgroundImage, opacity, behind(element.parentElement)].join());
    }
    return layers.get(element);
  }
  const seen = new Set();
  for (const element of document.querySelectorAll("pre span, .dataframe :is(td, th)")) {
    const { color, font } = getComputedStyle(element);
    const paint = [color, font, behind(element)].join();
    element.toggleAttribute("data-painted-alike", seen.has(paint));
    // axe passes over text that is hidden, empty or only punctuation, so that stands for no other.
    if (/\w\w/.test(element.textContent) && !element.children.length && element.checkVisibility()) seen.add(paint);
  }
  // For SVG text axe cannot determine the background, and reports "incomplete", never a violation.
  axe.configure({ rules: [{ id: "color-contrast", selector: ":not([data-painted-alike]):not(text):not(tspan)" }] });
  // The results of rules with a lower impact would be discarded.
  const rules = Object.fromEntries(
    axe._audit.rules.filter(({ impact }) => ["minor", "moderate"].includes(impact)).map(({ id }) => [id, { enabled: false }]));
  // Preloading fetches style sheets again, which file:// forbids.
  return axe.run({ resultTypes: ["violations"], preload: false, selectors: false, rules }).then((found) => found.violations);
}
