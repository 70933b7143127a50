// Move each visible slider to its far end and back. Name those that left the picture as it was.
async () => {
  const picture = (root) =>
    [...root.querySelectorAll("svg, canvas, img")].map((part) => part.toDataURL?.() ?? part.outerHTML).join();
  const move = (slider, value) => {
    slider.value = value;
    for (const kind of ["input", "change"]) slider.dispatchEvent(new Event(kind, { bubbles: true }));
    return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  };
  const dead = [];
  for (const slider of document.querySelectorAll(".lt input[type=range]")) {
    if (!slider.checkVisibility()) continue;
    const root = slider.closest(".lt");
    const [start, before] = [slider.value, picture(root)];
    const [low, high] = [+(slider.min || 0), +(slider.max || 100)];
    await move(slider, start - low > high - start ? low : high);
    if (picture(root) === before) dead.push(root.dataset.lt);
    await move(slider, start);
  }
  return dead;
}
