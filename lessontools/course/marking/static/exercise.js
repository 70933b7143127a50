// An exercise's answer box. It reads what was typed, and looks that up in a sheet from sheets.py.

const unwrapText = (text) => stripQuotes(text).trim().replace(/^\{(.*)\}$|^\[(.*)\]$|^\((.*)\)$/, "$1$2$3");

// The twins of the functions in reading.py, with that file's patterns.
function readers({ number, bareNumberPattern, between, introduction, notOneAnswer, itemPadding }) {
  const readNumber = (text) => parseNumbers(text, number)[0];
  const readValues = (text, { ignore }) => parseNumbers(ignore ? text.replace(new RegExp(ignore, "gi"), "") : text, number);
  const bareNumber = (text) => (new RegExp(bareNumberPattern, "i").test(text.replace("−", "-").trim()) ? readNumber(text) : null);
  const isHedged = (text) => new RegExp(notOneAnswer, "i").test(text);
  const digits = (value) => String(+value.toPrecision(12));
  function label(typed) {
    const value = bareNumber(stripQuotes(typed));
    if (value != null) return digits(value);
    const words = stripQuotes(typed).toUpperCase().toLowerCase().replace(/[_\s]+/g, " ").trim();
    return words.replace(/^`+|`+$/g, "").replace(/\.+$/, "").replace(/^true$/, "yes").replace(/^false$/, "no");
  }
  const find = (text, known) => known.find((each) => label(each) === label(text));
  function among(typed, known) {
    const [bare, value] = [label(typed).replace(new RegExp(introduction), ""), readNumber(typed)];
    const [name, ...thresholds] = bare.split(/ ?[<>≤≥=]+ ?/);
    const isSplit = thresholds.length === 1 && readNumber(thresholds[0]) != null;
    const readings = [typed, bare, isSplit ? name : typed, value == null ? typed : digits(value)];
    return readings.map((each) => find(each, known)).find((each) => each != null) ?? label(typed);
  }
  function items(typed, known = [], count = null) {
    const text = find(typed, known) != null ? typed : unwrapText(typed);
    if (find(text, known) != null) return [text];
    if (/^\p{Lu}+$/u.test(text) && known.length && known.every((each) => each.length === 1)) return [...text];
    function parted(by) {
      const parts = text.split(new RegExp(by, "i")).map((part) => part.trim()).filter(Boolean);
      const words = text.trim().split(/\s+/);
      const standsAlone = (word) => word.length === 1 || find(word, known) != null || bareNumber(word) != null;
      return parts.length === 1 && words.every(standsAlone) ? words : parts;
    }
    const withDecimalCommas = parted(`${between}|(?<!\\d),|,(?!\\d)`);
    return withDecimalCommas.length === count ? withDecimalCommas : parted(text.includes(";") ? ";" : `${between}|,`);
  }
  function readNamedItems(text, names) {
    const matches = names.map((name) => new RegExp(`\\((?:${name})\\)|${name}`, "i").exec(text));
    if (!names.length || matches.includes(null)) return null;
    const ordered = [...matches].sort((a, b) => a.index - b.index);
    const segments = [0, ...ordered.map((match) => match.index + match[0].length)].map((start, index) => text.slice(start, ordered[index]?.index));
    const merged = /[0-9]/.test(segments[0]) ? segments.length - 2 : 0;
    segments.splice(merged, 2, segments.slice(merged, merged + 2).join(" "));
    return matches.map((match) => segments[ordered.indexOf(match)].replace(new RegExp(itemPadding, "g"), ""));
  }
  function readParts(text, { known, names }, count) {
    const parts = items(text, known, count);
    const isMisplaced = (part, partIndex) => names.some((name, index) => index !== partIndex && new RegExp(name, "i").test(part));
    return readNamedItems(unwrapText(text), names) ?? (parts.some(isMisplaced) ? [] : parts);
  }
  return { number: readNumber, readValues, readParts, isHedged, find, among, items };
}

const within = (some, others) => some.every((each) => others.includes(each));
const COMPARISONS = {
  eq: (one, other) => within(one, other) && within(other, one),
  lt: (one, other) => within(one, other) && !within(other, one),
  gt: (one, other) => within(other, one) && !within(one, other),
};

// The twin of read_split: [the column's part of the sheet, sign, value], or [column] alone.
function readSplit(text, sheet, read) {
  const spellings = Object.keys(sheet.spellings);
  const column = (name) => sheet.columns[sheet.spellings[read.find(name, spellings) ?? -1]];
  const signs = [...text.matchAll(new RegExp(sheet.sign, "g"))];
  const pair = read.items(text, spellings, 2);
  if (column(text)) return [column(text)];
  const unsigned = new RegExp(sheet.columnThenThreshold, "i").exec(unwrapText(text));
  if (unsigned && column(unsigned[1])) return [column(unsigned[1]), "", unsigned[2]];
  if (!signs.length && pair.length === 2 && column(pair[0])) return [column(pair[0]), "", pair[1]];
  if (signs.length) {
    const sign = signs.filter(({ index }) => column(text.slice(0, index))).pop() ?? signs[0];
    return [column(text.slice(0, sign.index)), sign[0].trim(), text.slice(sign.index + sign[0].length).trim().replace(/\?+$/, "")];
  }
  const owners = sheet.columns.filter(({ cuts, values }) => !cuts && read.items(text).every((each) => read.find(each, values) != null));
  const only = [sheet.columns, owners].find((columns) => columns.length === 1);
  return only ? [only[0], "", text] : [null, owners.length > 0 || read.number(text) != null];
}

const lookUp = (text, sheet, read) => LOOK_UPS[sheet.kind](text, sheet, read);
const LOOK_UPS = {
  number(text, sheet, read) {
    const values = read.readValues(text, sheet);
    return values.length ? (findBand(values, sheet.bands) ?? sheet.otherwise) : sheet.unparsed;
  },
  choice(text, { labels, otherwise, rewrites }, read) {
    const findVerdict = (form) => new Map(Object.entries(labels)).get(read.among(form, Object.keys(labels)));
    return findVerdict(text) ?? findVerdict(applyRewrites(text, rewrites)) ?? otherwise;
  },
  set(text, { known, cases, otherwise, isClosed, unparsed }, read) {
    const given = read.items(text, known).map((each) => read.among(each, known));
    if (given.some((item) => !known.includes(item) && (isClosed || read.isHedged(item)))) return unparsed;
    return cases.find(([test, labels]) => COMPARISONS[test](given, labels))?.[2] ?? otherwise;
  },
  list(text, sheet, read) {
    const given = read.readParts(text, sheet, sheet.count);
    const isParsed = (item) => sheet.known.includes(read.among(item, sheet.known)) ||
      (sheet.isNumeric ? read.number(item) != null : !sheet.isClosed && !read.isHedged(item));
    if (!given.length || !given.every(isParsed)) return sheet.unparsed;
    const fits = (wanted, at) => wanted == null ||
      (Array.isArray(wanted) ? findBand(read.readValues(given[at], {}), wanted) : read.among(given[at], [wanted]) === wanted);
    const found = sheet.cases.find(([pattern]) => pattern.length === given.length && pattern.every(fits));
    return found?.[1] ?? (given.length > sheet.count ? sheet.long : sheet.short);
  },
  pair(text, sheet, read) {
    const [parts, isChoice] = [read.readParts(text, sheet, 2), sheet.second.kind === "choice"];
    let pairs = parts.length === 2 ? [parts] : [];
    if (isChoice) {
      const bare = unwrapText(text);
      for (const match of bare.matchAll(new RegExp(sheet.separator, "g"))) pairs.push([bare.slice(0, match.index), bare.slice(match.index + match[0].length)]);
      pairs = pairs.flatMap(([left, right]) => [[left, right], [right, left]]);
    }
    const isFirstPart = (part) => !new RegExp(sheet.secondPattern, "i").test(part) && read.readValues(part, sheet.first).length > 0;
    const isSecondPart = (part) => lookUp(part, sheet.second, read)[0] !== "unparsed";
    const [first, second] = pairs.find((pair) => isFirstPart(pair[0]) && isSecondPart(pair[1])) ?? [text];
    if (!isFirstPart(first)) return isSecondPart(text) ? sheet.incomplete : sheet.unparsed;
    const verdict = lookUp(first, sheet.first, read);
    if (verdict[0] !== "right") return verdict;
    return second == null ? sheet.incomplete : lookUp(second, sheet.second, read);
  },
  split(typed, sheet, read) {
    const [column, sign, value] = readSplit(typed.replaceAll(" or missing", ""), sheet, read);
    if (!column) return sign === true ? sheet.unnamed : sheet.stranger;
    if (value == null) return column.bare;
    if (column.cuts && !(column.values && sheet.equalities.includes(sign))) {
      if (sheet.negatedSigns.includes(sign)) return column.unparsed;
      const isStrict = new RegExp(`^(?:${sheet.strict})$`).test(sign);
      return inBands(read.number(value) ?? NaN, column.cuts[+isStrict]) ?? column.unparsed;
    }
    const named = read.find(value, column.values) != null ? [value] : read.items(value);
    const given = named.map((each) => read.find(each, column.values));
    if (given.includes(undefined)) return column.stranger;
    return column.subsets.find(([labels]) => COMPARISONS.eq(given, labels))?.[1] ?? column.otherwise;
  },
};

function show(root, state) {
  const [sheet, read] = [JSON.parse(atob(state.sheet)), readers(state.readers)];
  function judge(typed) {
    if (/^\s*(\.\.\.|…)?\s*$/.test(typed)) return ["blank", "Type yours in the box."];
    return lookUp(stripQuotes(typed), sheet, read);
  }
  const box = (give) => textBox(`Your answer to ${state.title}`, sheet.form, give);
  const [entry, reply] = answering(remembered("answer", state.name, state.version), box, judge);
  root.append(el("div", { class: "lt-exercise", role: "group", "aria-label": state.title },
    el("div", { class: "lt-heading" }, bold("Your answer"), note(withCode(state.advice))), entry, reply));
}
