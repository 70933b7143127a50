// A problem in several parts. quiz.js shows and judges each part.

function blockView(block) {
  if (typeof block === "string") return el("div", {}, withCode(block));
  if (block.header) return table(block.header, block.rows);
  const wide = { class: "lt-wide", tabindex: 0 };
  if (block.children) return reflowOnOverflow(el("div", wide, el("ul", { class: "pencil-tree" }, boxView(block))));
  return el("div", wide, el("div", { class: "lt-sums" }, block.lines.join("\n")));
}

const problemId = ({ story, exhibits, parts }) => fingerprint(story, exhibits, parts.map(questionId));

function problemView(problem, state, number, whole) {
  const kept = problem.parts.map((_, at) => remembered("practice part", `${problemId(problem)} ${at}`));
  const parts = problem.parts.map((part, at) => cardView(part, state, "abcd"[at], kept[at], (isRight) => {
    const solved = howMany(kept.map((each) => each.read().standing), "first", "later");
    if (!isRight || solved === kept.length) whole.tried(isRight);
  }));
  return el("div", { class: "lt-problem", role: "group", "aria-label": `problem ${number}` },
    el("div", { class: "lt-ask", tabindex: -1 }, el("span", {}, bold(`Problem ${number}. `), withCode(problem.story))),
    el("div", { class: "lt-note lt-conventions" }, problem.conventions ?? ""),
    el("div", { class: "lt-beside" },
      el("div", { class: "lt-exhibits" }, problem.exhibits.map(blockView)), el("div", { class: "lt-parts" }, parts)),
    solutionFold("Worked solution", problem.working.map(blockView), () => whole.tried(false), { class: "lt-working lt-solution" }));
}

function show(root, state) {
  const { cards } = state;
  const topics = [...new Set(cards.map((card) => card.topic))];
  const stocks = topics.map((topic) => range(cards.length).filter((at) => cards[at].topic === topic));
  const [views, kept] = [[], cards.map((card) => remembered("practice", problemId(card)))];
  const places = topics.map((topic) => +window.ltProgress?.read("practice place", topic, "") >>> 0);
  const score = el("span", { class: "lt-note lt-score", role: "status" });
  follow(() => kept.map((each) => each.read().standing), (standings) => {
    const told = `${howMany(standings, "first", "later")} solved, ${howMany(standings, "first")} at the first try`;
    put(score, howMany(standings, "open") === cards.length ? plural(cards.length, "problem") : told);
  });
  const [body, where] = [el("div"), el("span", { class: "lt-note" })];
  const picker = choice({ label: "Topic", options: topics, onChange: () => step(0) });
  function step(by) {
    const stock = stocks[picker.value];
    const place = (places[picker.value] = (places[picker.value] + by + stock.length) % stock.length);
    const at = stock[place];
    views[at] ??= problemView(cards[at], state, place + 1, kept[at]);
    put(body, views[at]);
    put(where, `${place + 1} of ${stock.length}`);
    if (!by) return;
    window.ltProgress?.write("practice place", topics[picker.value], "", place);
    body.querySelector(".lt-ask").focus();
  }
  root.append(el("div", { class: "lt-heading" }, bold(state.title), score));
  if (topics.length > 1) root.append(controls(picker));
  root.append(body, controls(button("Previous", () => step(-1)), button("Next problem", () => step(1)), where));
  step(0);
}
