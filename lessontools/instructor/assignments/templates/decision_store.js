// The decisions that this browser knows: embedded in the page, loaded from files, or made here.
// A decision has the keys of a marker's file (docs/review.md), also in localStorage.

/**
 * @typedef {object} Decision
 * @property {string} marker
 * @property {string} question
 * @property {string} answer The answer's label.
 * @property {string} words The answer's digest.
 * @property {number} out_of
 * @property {number | null} earned
 * @property {string[]} points The rubric criteria that were met.
 * @property {string} comment
 * @property {string} at
 * @property {string[]} overrules
 * @property {string[]} [code]
 * @property {number | null} [automatic]
 * @property {boolean} [unsaved] Only in localStorage.
 */
/**
 * @typedef {object} Answer See `_serialize_answer` in review_page.py.
 * @property {string[]} labels
 * @property {string} shortLabel
 * @property {string} digest
 * @property {string[]} codeDigests
 * @property {string} groupKey
 * @property {number} shareKey
 * @property {number | null} automaticPoints
 * @property {number | null} overridePoints
 * @property {string} relation
 * @property {string} message
 * @property {string} submitted
 * @property {string} expected
 * @property {string} image
 * @property {string} expectedImage
 * @property {string[]} code The text before, at and after the first divergence.
 * @property {string[]} divergences
 * @property {string} solutionCode
 * @property {string[]} affectedQuestions
 * @property {string} otherAnswers
 */
/** @typedef {{name: string, form: string, maxPoints: number, rubric: [string, number][], answers: Answer[]}} Question */

/** @type {{file: {format: string, version: number, assignment: string}, readableVersions: number[], questions: Question[], decisions: Decision[]}} */
export const pageState = JSON.parse(document.getElementById("state")?.textContent ?? "");
export const storageStatus = { isAvailable: true };
const storagePrefix = `${pageState.file.format}\n${pageState.file.assignment}\n`;
const allAnswers = pageState.questions.flatMap(question => question.answers);
/** @type {Map<Answer, Decision[]>} */
const decisionsByAnswer = new Map(allAnswers.map(answer => [answer, []]));
/** @type {Map<string, Answer[]>} */
const answersByLabel = new Map();
for (const answer of allAnswers) {
  for (const label of answer.labels) answersByLabel.set(label, [...answersByLabel.get(label) ?? [], answer]);
}

/** @param {string} key @param {unknown} value */
export function writeStorage(key, value) {
  try { localStorage.setItem(storagePrefix + key, JSON.stringify(value)); } catch { storageStatus.isAvailable = false; }
}

/** @param {string} key */
export function readStorage(key) {
  try { return JSON.parse(localStorage.getItem(storagePrefix + key) ?? "null"); } catch { return null; }
}

/** @param {Decision} decision @param {string} marker */
export const isByMarker = (decision, marker) => decision.marker.toLowerCase() === marker.toLowerCase();

/** One key per decision, so that two tabs cannot overwrite each other's work. @param {Decision} decision */
function getStorageKey({ answer, words, out_of, marker, code = [] }) {
  return ["mark", answer, words, out_of, marker.toLowerCase(), ...code].join("\n");
}

/** Return whether `decision` is new. It replaces an earlier one with the same key. @param {Decision} decision */
function addDecision(decision) {
  const key = getStorageKey(decision);
  let isNew = false;
  for (const answer of answersByLabel.get(decision.answer) ?? []) {
    const decisions = listDecisions(answer), versions = decisions.filter(other => getStorageKey(other) === key);
    const duplicate = versions.find(other => other.at === decision.at && other.earned === decision.earned);
    if (duplicate) duplicate.unsaved &&= decision.unsaved;
    if (duplicate || versions.some(other => other.at > decision.at)) continue;
    const retained = decisions.filter(other => !versions.includes(other) || other.at === decision.at);
    decisionsByAnswer.set(answer, [...retained, decision].sort((a, b) => Date.parse(a.at) - Date.parse(b.at)));
    isNew = true;
  }
  return isNew;
}

/** @param {Decision} decision */
function isValidDecision(decision) {
  const isString = (/** @type {unknown} */ value) => typeof value === "string";
  return Boolean(decision)
    && [decision.marker, decision.answer, decision.words, decision.comment, decision.at].every(isString)
    && [decision.points, decision.overrules, decision.code ?? []].every(list => Array.isArray(list) && list.every(isString))
    && !Number.isNaN(Date.parse(decision.at))
    && (decision.earned === null || (typeof decision.earned === "number" && decision.earned >= 0 && decision.earned <= decision.out_of));
}

/** Return whether localStorage had a new decision. */
export function loadStoredDecisions() {
  try {
    const keys = Object.keys(localStorage).filter(key => key.startsWith(`${storagePrefix}mark\n`));
    return keys.map(key => readStorage(key.slice(storagePrefix.length))).filter(isValidDecision).filter(addDecision).length > 0;
  } catch {
    storageStatus.isAvailable = false;
    return false;
  }
}

/** Oldest first, including those for earlier versions of the answer. @param {Answer} answer */
export const listDecisions = answer => decisionsByAnswer.get(answer) ?? [];
export const listAllDecisions = () => [...new Set([...decisionsByAnswer.values()].flat())];

/** @param {Question} question @param {Answer} answer */
export function listMatchingDecisions(question, answer) {
  return listDecisions(answer).filter(({ words, out_of, code = [] }) =>
    words === answer.digest && out_of === question.maxPoints && (!code.length || code.some(digest => answer.codeDigests.includes(digest))));
}

/** Mirrors `Answer.partition_decisions` in answers.py, which decides the marks. @param {Question} question @param {Answer} answer */
export function listEffectiveDecisions(question, answer) {
  const matching = listMatchingDecisions(question, answer), points = answer.automaticPoints;
  const latest = matching.filter(decision =>
    decision.earned !== null && !matching.some(other => isByMarker(other, decision.marker) && other.at > decision.at));
  return latest
    .filter(decision => !latest.some(other => other.overrules.includes(decision.at)))
    .filter(decision => points === (decision.automatic ?? null) || (points ?? 0) <= (decision.earned ?? 0));
}

/** @param {Question} question @param {Answer} answer @param {string} marker */
export function findOwnDecision(question, answer, marker) {
  return listMatchingDecisions(question, answer).findLast(decision => isByMarker(decision, marker));
}

/** @param {Question} question @param {Answer} answer @param {string} marker @param {Partial<Decision>} changes */
export function recordDecision(question, answer, marker, changes) {
  // Later than every decision that it follows, even if another computer's clock was ahead.
  const time = Math.max(Date.now(), ...listDecisions(answer).map(decision => Date.parse(decision.at) + 1));
  const decision = {
    earned: null, points: [], comment: "", overrules: [], ...findOwnDecision(question, answer, marker), ...changes,
    question: question.name, answer: answer.labels[0], words: answer.digest, out_of: question.maxPoints,
    code: answer.codeDigests, automatic: answer.automaticPoints, marker, at: new Date(time).toISOString(), unsaved: true,
  };
  addDecision(decision);
  writeStorage(getStorageKey(decision), decision);
}

/** Download the marker's decisions, and return the file's name. @param {string} marker */
export function saveDecisionFile(marker) {
  loadStoredDecisions();
  const decisions = listAllDecisions().filter(decision => isByMarker(decision, marker));
  const marks = decisions.map(decision => ({ ...decision, marker: undefined, unsaved: undefined }));
  const text = JSON.stringify({ ...pageState.file, marker, marks }, null, 1);
  const time = new Date().toISOString().slice(0, 19).replaceAll(":", "");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = `${marker.replace(/[^\p{L}\p{N}]+/gu, "-")}-${time}.json`;
  link.click();
  for (const decision of decisions) writeStorage(getStorageKey(decision), Object.assign(decision, { unsaved: false }));
  return link.download;
}

/** Load all of a file's decisions or none, and return a status message. @param {File} file */
export async function loadDecisionFile(file) {
  const saved = await file.text().then(JSON.parse).catch(() => null);
  /** @type {Decision[] | false} */
  const decisions = Array.isArray(saved?.marks) && saved.marks.map((/** @type {object} */ mark) => ({ ...mark, marker: saved.marker }));
  const hasFormat = saved?.format === pageState.file.format;
  if (hasFormat && !pageState.readableVersions.includes(saved.version)) throw Error(`${file.name} is from another version of lessontools.`);
  if (!hasFormat || !decisions || !decisions.every(isValidDecision)) throw Error(`${file.name} is damaged, or is not from this page.`);
  if (saved.assignment !== pageState.file.assignment) throw Error(`${file.name} is for “${saved.assignment}”.`);
  for (const decision of decisions.filter(addDecision)) writeStorage(getStorageKey(decision), decision);
  const count = decisions.filter(decision => answersByLabel.has(decision.answer)).length;
  const remainder = count < decisions.length ? ` The answers for ${decisions.length - count} more are not on this page.` : "";
  return `Loaded ${count} of ${saved.marker}'s marks.${remainder}`;
}

pageState.decisions.forEach(addDecision);
loadStoredDecisions();
