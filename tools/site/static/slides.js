// Run a deck: as a lecture, with reveal.js, or as a handout, which is the same slides in a pile.
(() => {
  const root = document.documentElement;
  const query = new URLSearchParams(location.search);
  const isHandout = query.has("print-pdf");
  const NOTES_HEIGHT = 340;
  const paper = document.head.appendChild(document.createElement("style"));

  // A slide has the window's shape, and its true size on the two usual projectors.
  function slideSize() {
    if (isHandout) return { width: 1280, height: 720 };
    const scale = Math.min(innerWidth / 1024, innerHeight / 720) || 1;
    const within = (length, least, most) => Math.max(least, Math.min(most, Math.round(length / scale)));
    return { width: within(innerWidth, 1024, 1500), height: within(innerHeight, 720, 820) };
  }

  // The largest scale at which every slide is on the screen at once.
  function thumbnailScale({ width, height }) {
    const count = document.querySelectorAll(".sheet").length;
    const scaleWith = (across) =>
      Math.min(((innerWidth - 24) / across - 12) / width, ((innerHeight - 24) / Math.ceil(count / across) - 12) / height);
    return Math.min(0.45, Math.max(...Array.from({ length: count }, (_, at) => scaleWith(at + 1))));
  }

  let fittedTo, started;
  async function fit() {
    const [screen, size] = [`${innerWidth} ${innerHeight}`, slideSize()];
    root.style.setProperty("--thumbnail", thumbnailScale(size));
    if (fittedTo?.width !== size.width || fittedTo?.height !== size.height) {
      fittedTo = size;
      for (const side of ["width", "height"]) root.style.setProperty(`--slide-${side}`, `${size[side]}px`);
      paper.textContent = `@page { size: ${size.width}px ${size.height + NOTES_HEIGHT * root.matches(".with-notes")}px; margin: 0; }`;
      if (Reveal.isReady()) Reveal.configure(size);
      fitSlides();
    }
    for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame); // the interactives redraw
    await started;
    document.body.dataset.ready = screen;
  }

  // An interactive keeps the keys for someone who came to it without a pointer, or is typing in it.
  // A clicker sends the page keys, which always turn the slide.
  function shareKeys() {
    let cameByPointer = false;
    addEventListener("pointerdown", () => (cameByPointer = true), true);
    addEventListener("keydown", (event) => {
      cameByPointer &&= event.key !== "Tab";
      if (!event.target.closest?.("[data-lt]") || ["Tab", "Enter", "Shift"].includes(event.key)) return;
      const isTyping = event.target.matches("textarea, input:not([type=range], [type=checkbox], [type=radio])");
      if ((!cameByPointer || isTyping) && !["PageDown", "PageUp"].includes(event.key)) return;
      event.stopPropagation();
      event.target.blur();
      if (!document.body.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
    }, true);
  }

  // reveal.js may wait a second before it writes the place into the address, too late for a reload.
  function keepPlace() {
    try {
      history.replaceState(null, "", `#${Reveal.getSlidePath()}`);
    } catch {} // Safari refuses when a key is held down, and reveal.js then catches up
  }

  // reveal.js shows every step of the slides before the current one, so one that is opened from the
  // overview is reset. The slide on which the overview was entered keeps its step.
  function configureOverview() {
    let origin;
    Reveal.on("overviewshown", () => (origin = Reveal.getIndices()));
    // A click closes the overview before it selects the slide.
    Reveal.on("overviewhidden", () => queueMicrotask(() => {
      if (!origin) return; // printing hides an overview that was never shown
      const { h } = Reveal.getIndices();
      Reveal.slide(h, 0, h === origin.h ? origin.f : -1);
      origin = undefined;
    }));
    addEventListener("keydown", (event) => {
      if (!Reveal.isOverview() || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      Reveal.toggleOverview(false);
    }, true);
  }

  async function lecture() {
    await Reveal.initialize({
      ...slideSize(),
      margin: 0,
      minScale: 0.05,
      maxScale: 10,
      center: false,
      hash: true,
      controls: false,
      slideNumber: "c/t",
      transition: "none",
      scrollActivationWidth: null,
      plugins: [RevealNotes],
      defaultTiming: document.querySelector("[data-timing]") && 0, // turns on the speaker's pacing clock
      keyboardCondition: (event) => !event.altKey && !event.target?.closest?.("[data-lt]"), // Alt and ← is Back
    });
    configureOverview();
    shareKeys();
    for (const turn of ["slidechanged", "fragmentshown", "fragmenthidden"]) Reveal.on(turn, () => queueMicrotask(keepPlace));
    addEventListener("beforeprint", () => {
      Reveal.toggleOverview(false);
      root.classList.add("handout");
    });
    addEventListener("afterprint", () => root.classList.remove("handout"));
  }

  root.classList.toggle("handout", isHandout);
  root.classList.toggle("with-notes", isHandout && query.has("showNotes"));
  addEventListener("load", async () => {
    document.body.offsetHeight; // laying the formulas out sends for their fonts
    await document.fonts.ready;
    fit();
    started = isHandout || lecture();
    addEventListener("resize", fit);
  });
})();
