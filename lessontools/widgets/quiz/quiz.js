// Python has worked out every verdict. This script reads the typed number and shows the match.

// The twin of inline in wording.py, which has also turned each \(formula\) into MathML.
const MATHS = {};
const mathView = ([tag, attributes, ...children]) =>
  fill(document.createElementNS("http://www.w3.org/1998/Math/MathML", tag), attributes, children.map((each) => (Array.isArray(each) ? mathView(each) : each)));
const spanView = (span) => (span[0] === "`" ? el("code", {}, span.slice(1, -1)) : MATHS[span] ? mathView(MATHS[span]) : span);
const withCode = (text) => text.split(/(`[^`]+`|\\\(.*?\\\))/s).map((part, at) => (at % 2 ? spanView(part) : part));

// The counterpart of course/marking/number_parser.py, which supplies the rewrites.
const stripQuotes = (text) => text.replace(/["“”]|(?<!\p{L})['‘’]|['‘’](?!\p{L})/gu, "");
const applyRewrites = (text, rewrites) => rewrites.reduce(
  (result, [pattern, replacement]) => result.replace(new RegExp(pattern, "g"), replacement),
  stripQuotes(text).toLowerCase().trim().replace(/\s+/g, " ")).trim();

const UNARY_PRECEDENCE = 4;
const FUNCTIONS = new Map(Object.entries({
  sqrt: Math.sqrt, ln: Math.log, log2: Math.log2, log10: Math.log10, exp: Math.exp, sigmoid: (x) => 1 / (1 + Math.exp(-x)),
}));
const OPERATORS = new Map(Object.entries({
  "±": [1, (mean, spread) => (mean % 1 && Math.abs(spread) < Math.abs(mean) / 4 ? mean : NaN)],
  "+": [2, (a, b) => a + b], "-": [2, (a, b) => a - b], "*": [3, (a, b) => a * b], "/": [3, (a, b) => a / b], "^": [5, Math.pow],
}));
const TOKEN = new RegExp(String.raw`(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|${[...FUNCTIONS.keys()].join("|")}|\S`, "g");

// Returns null for a syntax error or a value that is not finite.
function evaluateExpression(text) {
  const tokens = text.match(TOKEN) ?? [];
  let isValid = true;
  function consumeOperand() {
    const token = tokens.shift();
    if (token === "+" || token === "-") return (token === "-" ? -1 : 1) * consumeExpression(UNARY_PRECEDENCE);
    if (FUNCTIONS.has(token)) return FUNCTIONS.get(token)(consumeOperand());
    const value = token === "(" ? consumeExpression(0) : token === "e" ? Math.E : Number(token);
    if (token === "(" && tokens.shift() !== ")") isValid = false;
    return tokens[0] === "%" && tokens.shift() ? value / 100 : value;
  }
  function consumeExpression(minPrecedence) {
    let value = consumeOperand();
    while ((isValid &&= Number.isFinite(value))) {
      const symbol = tokens[0] === "(" || FUNCTIONS.has(tokens[0]) ? "*" : tokens[0];
      const [precedence, operation] = OPERATORS.get(symbol) ?? [-1];
      if (precedence < minPrecedence) break;
      if (symbol === tokens[0]) tokens.shift();
      value = operation(value, consumeExpression(precedence + (symbol === "^" ? 0 : 1)));
    }
    return value;
  }
  const value = consumeExpression(0);
  return isValid && !tokens.length ? value : null;
}

function evaluateEquation(text) {
  const sides = text.split("=").map((side) => {
    const [value, literal] = [evaluateExpression(side), /^[-+]?\d*\.?(\d*) ?(%?)$/.exec(side)];
    return { value, precision: literal ? 10 ** -(literal[1].length + 2 * literal[2].length) : Math.abs(value) / 100 };
  });
  const last = sides.pop();
  const isContradiction = ({ value, precision }) =>
    value != null && Math.abs(value - last.value) > 0.99 * Math.max(precision, last.precision);
  return sides.some(isContradiction) ? null : last.value;
}

// Returns the values that the text can mean: with a decimal comma, then with digit grouping.
function parseNumbers(typed, { rewrites, longest }) {
  if (typed.trim().replace(/\s+/g, " ").length > longest) return [];
  const spaced = typed.replace(/(?=[¼-¾⅐-⅞])/g, " ").replace(/(?<=[0-9)])(?=[⁰¹²³⁴-⁹⁻])/g, "^");
  const text = applyRewrites(spaced.normalize("NFKC"), rewrites);
  const ungrouped = text.replace(/(?<![\d.,])[1-9]\d{0,2}(?:[, _]\d{3})+(?![\d,])/g, (digits) => digits.replace(/[, _]/g, ""));
  return [text, ungrouped].map((form) => evaluateEquation(form.replaceAll(",", "."))).filter((value) => value != null);
}

const inBands = (value, bands) => bands.find(([low, high]) => low <= value && value <= high)?.[2];
const findBand = (values, bands) => values.map((value) => inBands(value, bands)).find((result) => result != null);

// What has become of one question: "open", "missed", "first" (right at the first try) or "later".
// Reading its solution counts as a miss.
const afterTry = (standing, isRight) =>
  (isRight ? { open: "first", missed: "later" } : { open: "missed" })[standing] ?? standing;
const howMany = (standings, ...kinds) => standings.filter((each) => kinds.includes(each)).length;

// A question is known by a CRC-32 of its content, so it may move, and a changed one starts afresh.
function fingerprint(...content) {
  let crc = -1;
  for (const byte of new TextEncoder().encode(JSON.stringify(content))) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return (~crc >>> 0).toString(16);
}

// One question's {answer, checked, standing}. The book's site stores it; elsewhere it lasts as
// long as the output does.
function remembered(kind, id, version = "") {
  let own;
  const store = window.ltProgress ?? {
    read: () => own,
    write(...record) {
      own = record[3];
      dispatchEvent(new Event("lt-progress"));
    },
  };
  const read = () => {
    const { answer = "", checked = false, standing } = store.read(kind, id, version) ?? {};
    return { answer: String(answer), checked, standing: Object.hasOwn(STANDINGS, standing) ? standing : "open" };
  };
  const write = (changes) => store.write(kind, id, version, { ...read(), ...changes });
  return {
    read, write,
    tried: (isRight, changes) => write({ ...changes, standing: afterTry(read().standing, isRight) }),
    forget: () => (store.forget ? store.forget(kind, id) : store.write()),
  };
}

// Call `draw(value)` now, and whenever this tab or another changes what `read()` gives.
function follow(read, draw) {
  let drawn;
  const check = () => {
    const value = read();
    if (drawn !== (drawn = JSON.stringify(value))) draw(value);
  };
  addEventListener("lt-progress", check);
  check();
}

const letter = (at) => String.fromCharCode(65 + at);

// A control is [element, set(record, verdict)]. It calls `give(answer, isChecked)`.
function optionList(options, give) {
  const marks = options.map(() => el("span", { class: "lt-mark" }));
  const buttons = options.map(([text], at) =>
    el("button", { type: "button", class: "lt-option", onclick: () => give(text, true) },
      el("span", { class: "lt-letter" }, letter(at)), el("span", { class: "lt-wording" }, withCode(text)), marks[at]));
  const set = ({ answer }, verdict) => buttons.forEach((each, at) => {
    const isPicked = Boolean(verdict) && options[at][0] === answer;
    each.setAttribute("aria-pressed", isPicked);
    if (verdict && !isPicked) return;
    each.dataset.verdict = verdict ?? "";
    put(marks[at], { right: "✓", wrong: "✗" }[verdict]);
  });
  return [el("div", { class: "lt-options" }, buttons), set];
}

// The answer is the places of the ticked options, as in "0 2".
const tickedIn = (answer, options) => options.filter((_, at) => answer.split(" ").includes(String(at)));

function tickList(options, give) {
  const answer = () => boxes.flatMap((box, at) => (box.checked ? [at] : [])).join(" ");
  const boxes = options.map(() => el("input", { type: "checkbox", onchange: () => give(answer(), false) }));
  const marks = options.map(() => el("span", { class: "lt-mark" }));
  const rows = options.map(([text], at) => el("label", { class: "lt-option" },
    boxes[at], el("span", { class: "lt-letter" }, letter(at)), el("span", { class: "lt-wording" }, withCode(text)), marks[at]));
  const set = (record, verdict) => options.forEach((option, at) => {
    boxes[at].checked = tickedIn(record.answer, options).includes(option);
    rows[at].dataset.verdict = verdict && boxes[at].checked ? (option[2] ? "right" : "wrong") : "";
    put(marks[at], { right: "✓", wrong: "✗" }[rows[at].dataset.verdict]);
  });
  const check = button("Check", () => give(answer(), true), { class: "lt-button lt-primary" });
  return [el("div", { class: "lt-options" }, note("Choose all that apply."), rows, el("div", { class: "lt-entry" }, check)), set];
}

const reasons = (some, options) => some.map((each) => `\n${letter(options.indexOf(each))}: ${each[1]}`).join("");

// A miss explains the wrong ticks, and keeps back which options are missing.
function judgeTicks(options, answer) {
  const ticked = tickedIn(answer, options);
  if (!ticked.length) return ["blank", "Tick at least one option."];
  const wrong = ticked.filter(([, , isRight]) => !isRight);
  const isShort = options.some((each) => each[2] && !ticked.includes(each));
  if (!wrong.length && !isShort) return ["right", reasons(options, options)];
  return ["wrong", (isShort ? "An option that applies is not ticked." : "") + reasons(wrong, options)];
}

function textBox(label, placeholder, give) {
  const check = () => give(input.value, true);
  // A phone's decimal keypad has no slash and no minus, so this is a plain text box.
  const input = el("input", {
    type: "text", "aria-label": label, placeholder, maxlength: 500,
    autocomplete: "off", autocapitalize: "off", spellcheck: "false", enterkeyhint: "go",
    onkeydown: (event) => {
      if (event.key !== "Tab") event.stopPropagation(); // slides and notebooks have shortcuts
      if (event.key === "Enter") check();
    },
    oninput: () => give(input.value, false),
  });
  const set = ({ answer }) => input.value !== answer && (input.value = answer);
  return [el("div", { class: "lt-entry" }, input, button("Check", check, { class: "lt-button lt-primary" })), set];
}

const OPENINGS = { right: "✓ Right. ", wrong: "✗ Not yet. ", blank: "○ No answer yet. ", incomplete: "○ Incomplete. ", unparsed: "? Not understood. " };

// A control and its reply, which show what is `kept`. `judge(answer)` gives [verdict, text].
function answering(kept, makeControl, judge, onTry) {
  const reply = el("div", { class: "lt-reply", role: "status" });
  const [control, set] = makeControl((answer, checked) => {
    const verdict = checked && judge(answer)[0];
    if (verdict !== "right" && verdict !== "wrong") return kept.write({ answer, checked });
    kept.tried(verdict === "right", { answer, checked });
    onTry?.(verdict === "right");
  });
  follow(kept.read, (record) => {
    const [verdict, text] = record.checked ? judge(record.answer) : [];
    set(record, verdict);
    reply.dataset.verdict = verdict ?? "";
    put(reply, verdict && [bold(OPENINGS[verdict]), withCode(text)]);
  });
  return [control, reply];
}

function judgeCard(card, state, answer) {
  if (card.several) return judgeTicks(card.options, answer);
  if (card.options) {
    const option = card.options.find(([text]) => text === answer);
    return option ? [option[2] ? "right" : "wrong", option[1]] : [];
  }
  if (!answer.trim()) return ["blank", "Type yours in the box."];
  const values = parseNumbers(answer, state.reader);
  if (!values.length) return ["unparsed", state.reader.help];
  const found = findBand(values, card.bands) ?? card.otherwise;
  if (found === -2) return ["incomplete", state.reader.ambiguous];
  return found < 0 ? ["right", card.why ?? ""] : ["wrong", state.messages[found]];
}

const solutionFold = (title, content, onOpen, attributes) =>
  el("details", { class: "lt-working", ontoggle: (event) => event.target.open && onOpen(), ...attributes },
    el("summary", {}, title), el("div", {}, content));

// `onTry(isRight)` hears of every answer that could be read, and of a look at the solution.
function cardView(card, state, number, kept, onTry) {
  const name = `question ${number}`;
  const control = (give) =>
    card.options ? (card.several ? tickList : optionList)(card.options, give) : textBox(`Your answer to ${name}`, "A number or a fraction", give);
  const right = card.several && card.options.filter(([, , isRight]) => isRight);
  const solution = card.solution ?? (right ? `These apply.${reasons(right, card.options)}` : card.key && `The answer is ${card.key}. ${card.why ?? ""}`);
  const fold = solution && solutionFold(card.solution ? "Worked solution" : "Show the answer", withCode(solution), () => {
    kept.tried(false);
    onTry?.(false);
  });
  if (fold) {
    follow(() => kept.read().standing, (standing) => {
      if (standing === "open") fold.open = false;
      // A bare answer is offered only after a miss. A worked solution is there from the start.
      fold.hidden = !card.solution && standing !== "missed";
    });
  }
  return el("div", { class: "lt-question", role: "group", "aria-label": name },
    el("div", { class: "lt-ask", tabindex: -1 }, el("b", { class: "lt-number" }, `${number}.`), el("span", {}, withCode(card.conventions ? `${card.ask} ${card.conventions}` : card.ask))),
    card.head && table(card.head, card.rows),
    answering(kept, control, (answer) => judgeCard(card, state, answer), onTry), fold);
}

// The twin of question_id in tools/site/progress/survey.py. Mending an explanation changes nothing,
// and nor does renumbering a chapter.
const unnumbered = (text) => text.replace(/(\b(chapters?|exercises?)\s\d+(\.\d+)?|an omitted chapter)((, | and | or | to |–)(\d+(\.\d+)?|an omitted chapter))*/gi, "§");
const questionId = ({ ask, head, rows, key, options }) =>
  fingerprint(unnumbered(ask), head, rows, key, options?.map(([text, , isRight]) => [unnumbered(text), isRight]));

const STANDINGS = {
  open: ["", "not answered"], missed: ["✗", "not right yet"],
  first: ["✓", "right at the first try"], later: ["✓", "right, but not at the first try"],
};

function show(root, state) {
  const { cards } = state;
  Object.assign(MATHS, state.maths);
  const [body, marks] = [el("div"), el("div", { class: "lt-marks" })];
  const score = el("div", { class: "lt-score", role: "status" });
  const visit = (at) => body.querySelectorAll(".lt-ask")[at].focus();
  const kept = cards.map((card) => remembered("quiz", questionId(card)));
  const again = button("Start again", () => {
    kept.forEach((each) => each.forget());
    visit(0);
  });
  put(body, cards.map((card, at) => cardView(card, state, at + 1, kept[at])));
  follow(() => kept.map((each) => each.read().standing), (standings) => {
    const [right, open] = [howMany(standings, "first", "later"), howMany(standings, "open")];
    again.hidden = open === cards.length;
    put(score, again.hidden ? "Your score will show here." : [
      bold(`${right} of ${cards.length} right`), `, ${howMany(standings, "first")} at the first try.`,
      open > 0 && ` ${open} still to answer.`]);
    put(marks, standings.map((standing, at) => {
      const [sign, words] = STANDINGS[standing];
      const name = `Question ${at + 1}: ${words}`;
      return button(`${at + 1} ${sign}`, () => visit(at), { "data-standing": standing, "aria-label": name, title: name });
    }));
  });
  root.append(el("div", { class: "lt-heading" }, bold("Quiz"), el("span", { class: "lt-note" }, plural(cards.length, "question"))),
    body, el("div", { class: "lt-result" }, el("div", {}, score, marks), again));
}
