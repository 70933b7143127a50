// Introduce accessibility faults into a built chapter, each in the last of many similar elements.
() => {
  function markElement(name, selector) {
    const element = [...document.querySelectorAll(selector)].findLast((each) => each.checkVisibility());
    // axe truncates an element's HTML, so the marker must be its first attribute.
    const attributes = [...element.attributes].map((attribute) => element.removeAttributeNode(attribute));
    element.dataset.fault = name;
    attributes.forEach((attribute) => element.setAttributeNode(attribute));
    return element;
  }
  for (const name of ["light-only", "dark-only", "phone-only"]) markElement(name, ".bd-article section > p:not([data-fault])");
  markElement("token", ".bd-article pre > .n").textContent = "token";
  markElement("table-cell", ".dataframe td").textContent = "100";
  markElement("navigation", ".bd-docs-nav a").textContent = "";
  markElement("image", ".bd-article img").removeAttribute("alt");
  markElement("run-button", ".run-go").ariaLabel = "Execute";
  const quizButton = markElement("quiz", "[data-lt=quiz] button:not([aria-label])");
  quizButton.textContent = "";
  markElement("scroller", ".bd-article section > p:not([data-fault], :has(a))");

  const LOW_CONTRAST = "{ color: #777 !important; background: #888 !important }";
  document.head.append(Object.assign(document.createElement("style"), {
    textContent: `
      [data-fault=token], [data-fault=table-cell] ${LOW_CONTRAST}
      [data-theme=light] [data-fault=light-only], [data-theme=dark] [data-fault=dark-only] ${LOW_CONTRAST}
      @media (width < 400px) { [data-fault=phone-only] ${LOW_CONTRAST} }
      [data-fault=scroller] { overflow: auto; white-space: nowrap; width: 40px }`,
  }));
};
