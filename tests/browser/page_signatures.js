// axe's run time grows with the element count, and most of a page repeats markup that has already
// passed. An element's signature is a hash of what axe's rules read from it and its ancestors.
(checkedSignatures) => {
  // Parts whose absence changes no rule's result for the rest of the page.
  const REMOVABLE = `.bd-article :is(section > *, .cell_output, .lt, pre > span, tbody > tr + tr):not(.lt *),
    .bd-article :is(p, li) > :is(.math, code):not(.lt *), .bd-docs-nav li, .bd-toc-nav li`;
  // Rules relate these to elements elsewhere, so an equal signature does not imply an equal result.
  const CROSS_REFERENCED = "iframe, label[for], [headers], [aria-owns], [aria-labelledby]:not(nav)";
  // These are IDs, which must resolve.
  const REFERENCE_ATTRIBUTE = /^aria-(controls|labelledby|describedby|activedescendant|errormessage)$/;
  // No rule fails on a shape or text in an SVG unless it has one of these attributes.
  const SEMANTIC_ATTRIBUTE = /^(role|tabindex|href|lang|aria-.*)$/;
  // Rules read the descendants of these together, to compute a name or to find required children.
  const COMPOSITE = "a, button, summary, label, dl, [role]:not([role=group], [role=presentation], [role=main])";
  // Rules read these attributes only through the computed style, or not at all.
  const IGNORED_ATTRIBUTE = /^(class|style|id|data-.*|d|r|[cr]?[xy][12]?|width|height|transform)$/;
  // Rules only test whether these are blank.
  const FREE_TEXT_ATTRIBUTE = /^(href|src|alt|title|aria-label)$/;
  const STYLE_PROPERTIES = [
    "color", "fontSize", "fontWeight", "textDecorationLine", "textShadow", "backgroundColor",
    "backgroundImage", "opacity", "position", "display", "visibility", "clip", "clipPath", "overflow",
  ];

  const signatures = new Set(checkedSignatures);
  const requiredElements = new Set();

  // Two 32-bit multiplicative hashes, combined into one safe integer.
  function computeHash(text) {
    let [high, low] = [1, 2];
    for (let index = 0; index < text.length; index++) {
      high = Math.imul(high ^ text.charCodeAt(index), 0x9e3779b1);
      low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    }
    return (high >>> 11) * 2 ** 32 + (low >>> 0);
  }

  // axe skips the contrast of punctuation and of single characters.
  const classifyText = (text) => (/\w\w/.test(text) ? "word" : text.trim() ? "symbol" : "blank");

  function describeReferent(id) {
    const referent = document.getElementById(id);
    return referent ? classifyText(referent.textContent) : "missing";
  }

  const isSvgGraphic = (element) => element.ownerSVGElement && !element.matches("title, foreignObject")
    && !element.getAttributeNames().some((name) => SEMANTIC_ATTRIBUTE.test(name));

  // The candidates of scrollable-region-focusable.
  const isUnfocusableScroller = (element, style) => /auto|scroll/.test(style.overflow) && element.tabIndex < 0
    && (element.scrollWidth > element.clientWidth || element.scrollHeight > element.clientHeight);

  function describeElement(element, style = getComputedStyle(element)) {
    const attributes = element.getAttributeNames().filter((name) => !IGNORED_ATTRIBUTE.test(name)).map((name) => {
      const value = element.getAttribute(name);
      if (REFERENCE_ATTRIBUTE.test(name)) return `${name}=${value.split(" ").map(describeReferent)}`;
      return `${name}=${FREE_TEXT_ATTRIBUTE.test(name) ? classifyText(value) : value}`;
    });
    let ownText = "";
    for (let node = element.firstChild; node; node = node.nextSibling) if (node.nodeType === Node.TEXT_NODE) ownText += `${node.data} `;
    return [
      element.localName, attributes, classifyText(ownText), STYLE_PROPERTIES.map((name) => style[name]),
      isUnfocusableScroller(element, style),
      element.matches("[style*=important]") && element.style.cssText, // avoid-inline-spacing
    ].join("|");
  }

  function describeContent(element) {
    const descendants = new Set([...element.querySelectorAll("*")]
      .map((each) => (isSvgGraphic(each) ? classifyText(each.textContent) : describeElement(each))));
    // label-content-name-mismatch compares the exact text of a control.
    const isLabelledControl = element.ariaLabel && element.role !== "img";
    return [...descendants, isLabelledControl && [element.ariaLabel, element.textContent]].join("|");
  }

  function isContextDependent(element, style) {
    // An interactive positions such a box from its data, so it may lie behind any of its text.
    const isOverlay = style.position === "absolute" && style.backgroundColor !== "rgba(0, 0, 0, 0)" && element.closest(".lt");
    return (isUnfocusableScroller(element, style) && element.closest(".bd-article")) || isOverlay || element.matches(CROSS_REFERENCED);
  }

  function visitElement(element, parentHash) {
    if (isSvgGraphic(element)) return visitChildren(element, parentHash);
    const style = getComputedStyle(element);
    const pathHash = computeHash(`${parentHash}|${describeElement(element, style)}`);
    const signature = element.matches(COMPOSITE) ? computeHash(`${pathHash}|${describeContent(element)}`) : pathHash;
    let isRequired = !signatures.has(signature);
    signatures.add(signature);
    if (isContextDependent(element, style)) {
      isRequired = true;
      for (const descendant of element.querySelectorAll("*")) requiredElements.add(descendant);
    }
    // Without links or text, a formula is CSS glyphs and visually hidden MathML.
    if (!element.matches("mjx-container:not(:has(a, mjx-utext))")) isRequired = visitChildren(element, pathHash) || isRequired;
    if (isRequired) requiredElements.add(element);
    return isRequired;
  }

  const visitChildren = (element, hash) => [...element.children].map((child) => visitElement(child, hash)).includes(true);

  return {
    // Returns whether axe must run in the current theme and viewport.
    record: () => visitElement(document.documentElement, classifyText(document.title)),
    getSignatures: () => [...signatures],
    removeDuplicates() {
      for (const element of document.querySelectorAll(REMOVABLE)) {
        if (requiredElements.has(element)) continue;
        // An empty row preserves the :nth-child background of the rows after it.
        if (element.localName === "tr") element.replaceChildren();
        else element.remove();
      }
    },
  };
};
