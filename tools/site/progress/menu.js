// What is done and what to revisit, beside each page in the menu. COURSE lists what there is to do.

const store = window.ltProgress;
const SITE = new URL("..", document.currentScript.src);

// Strings always become text, never markup.
function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}
const action = (words, onclick) => make("button", { type: "button", className: "progress-button", onclick }, words);
const counted = (n, one) => `${n} ${one}${n === 1 ? "" : "s"}`;
const isRight = (value) => value?.right === true || ["first", "later"].includes(value?.standing);
const isMissed = (value) => value?.right === false || value?.standing === "missed";

// Call `draw(facts)` now, and whenever this tab or another changes what it would be given.
function onProgress(draw) {
  let drawn;
  const check = () => {
    const records = store.all();
    const facts = { pages: standings(records), ...extras(records) };
    if (drawn !== (drawn = JSON.stringify(facts))) draw(facts);
  };
  addEventListener("lt-progress", check);
  check();
}

// A record of a question that has since changed has another id or version, so it is not found.
function standings(records) {
  const values = new Map(records.map(({ kind, id, version, value }) => [`${kind} ${id} ${version}`, value]));
  const item = (title, anchor, ...keys) => {
    const tries = keys.map((key) => values.get(key));
    return { title, anchor, done: tries.some(isRight), missed: tries.some(isMissed) && !tries.some(isRight) };
  };
  return COURSE.pages.map(({ address, title, checks, quiz }) => {
    const exercises = checks.map(([name, version, words]) =>
      item(words, `check-${name}`, `answer ${name} ${version}`, `exercise ${name} run ${version}`));
    const questions = quiz.map((id, at) =>
      ({ ...item(`Quiz question ${at + 1}`, "the-quiz", `quiz ${id} `), late: values.get(`quiz ${id} `)?.standing === "later" }));
    const items = [...exercises, ...questions];
    const [done, missed] = ["done", "missed"].map((state) => items.filter((each) => each[state]).length);
    return { url: new URL(address, SITE).href, title, exercises, questions, items, done, missed };
  }).filter((page) => page.items.length);
}

const extras = (records) => ({
  isEmpty: !records.length,
  solved: records.filter(({ kind, value }) => kind === "practice" && isRight(value)).length,
  edits: new Set(records.filter(({ kind }) => kind === "edit").map(({ page, id }) => `${page} ${id}`)).size,
  aside: records.filter(({ kind }) => kind === "aside"),
});
const totals = (pages) => [pages.reduce((n, page) => n + page.done, 0), pages.reduce((n, page) => n + page.items.length, 0)];

function badge({ items, done, missed }) {
  const [state, sign] = missed ? ["revisit", "↻ "] : done === items.length ? ["done", "✓"] : ["begun", ""];
  const words = `${done} of ${items.length} done${missed ? `, ${missed} to revisit` : ""}`;
  return make("span", { className: `progress-badge progress-${state}`, title: words },
    make("span", { ariaHidden: "true" }, sign, state !== "done" && `${done}/${items.length}`),
    make("span", { className: "visually-hidden" }, `, ${words}`));
}

onProgress(({ pages }) => {
  document.querySelectorAll(".progress-badge, .progress-total").forEach((old) => old.remove());
  const here = location.href.replace(/(\.html)?([?#].*)?$/, ".html");
  for (const link of document.querySelectorAll(".bd-docs-nav a[href]")) {
    const page = pages.find(({ url }) => url === (link.getAttribute("href") === "#" ? here : link.href));
    if (page?.done || page?.missed) link.append(badge(page));
  }
  const [done, all] = totals(pages);
  if (pages.some((page) => page.done || page.missed)) {
    const href = new URL(`${COURSE.welcome}#your-progress`, SITE);
    document.querySelector(".bd-docs-nav")?.prepend(make("a", { className: "progress-total", href },
      `Your progress: ${done} of ${all}`, make("progress", { max: all, value: done, ariaHidden: "true" })));
  }
});
