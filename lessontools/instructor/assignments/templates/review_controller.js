// Navigation, keyboard shortcuts and editing on the review page.
/** @import { Answer, Decision, Question } from "./decision_store.js" */
import {
  findOwnDecision, isByMarker, listAllDecisions, listDecisions, listEffectiveDecisions, listMatchingDecisions, loadDecisionFile,
  loadStoredDecisions, pageState, readStorage, recordDecision, saveDecisionFile, storageStatus, writeStorage,
} from "./decision_store.js";
import { createElement, formatCount, getElement, getInput, showAnswer, showMembers, showPointsValidity, showRubric } from "./review_view.js";

/**
 * Stored under "desk". `places` has the selected answer's label for each question.
 * @type {{marker: string, share: string, question: string, places: Record<string, string>, separated: string[], byRelation: string[]}}
 */
const settings = { marker: "", share: "1/1", question: "", places: {}, separated: [], byRelation: [], ...readStorage("desk") };
let question = pageState.questions[0];
/** @type {Answer[][]} */
let groups = [];
/** @type {Answer[]} */
let members = [];
/** @type {{question: Question, answers: Answer[]} | null} */
let lastAcceptAll = null;
let synchronizationRequest = 0;

/** @template Item, Key @param {Item[]} items @param {(item: Item) => Key} getKey */
function groupBy(items, getKey) {
  /** @type {Map<Key, Item[]>} */
  const itemsByKey = new Map();
  for (const item of items) {
    const key = getKey(item);
    if (!itemsByKey.get(key)?.push(item)) itemsByKey.set(key, [item]);
  }
  return itemsByKey;
}

/** @param {Question} question @param {Answer} answer */
function getStatus(question, answer) {
  const points = new Set(listEffectiveDecisions(question, answer).map(decision => decision.earned));
  if (answer.overridePoints !== null || points.size === 1) return "decided";
  if (points.size) return "disputed";
  return answer.automaticPoints === null ? "undecided" : "automatic";
}

/**
 * Split Python's groups by their decisions, so that editing a group never overwrites a different
 * decision, and a late answer never looks decided.
 * @param {Question} question
 */
function listGroups(question) {
  const [shareNumber, shareCount] = settings.share.split("/").map(Number);
  const answers = question.answers.filter(answer => answer.shareKey % shareCount === shareNumber - 1);
  return [...groupBy(answers, answer => {
    if (settings.separated.includes(answer.labels[0])) return answer;
    const decisions = [...listEffectiveDecisions(question, answer), findOwnDecision(question, answer, settings.marker)];
    const contents = decisions.flatMap(decision => decision && (decision.earned !== null || decision.comment)
      ? [JSON.stringify([decision.marker.toLowerCase(), decision.earned, decision.points, decision.comment])] : []);
    const key = settings.byRelation.includes(question.name) ? [answer.relation, answer.automaticPoints] : answer.groupKey;
    return JSON.stringify([key, answer.overridePoints, contents.sort()]);
  }).values()];
}

/** Regroup, and show the group that has `answer`. @param {Question} target @param {Answer} [answer] */
function navigateTo(target, answer, shouldScroll = true) {
  question = target;
  groups = listGroups(question);
  const label = answer?.labels[0] ?? settings.places[question.name];
  const isSelected = (/** @type {Answer} */ member) => member.labels[0] === label;
  members = groups.find(group => group.some(isSelected)) ?? groups[0] ?? [];
  const selected = members.find(isSelected) ?? members[0];
  Object.assign(settings, { question: question.name, places: { ...settings.places, [question.name]: selected?.labels[0] } });
  writeStorage("desk", settings);
  document.querySelectorAll(".prompt").forEach((prompt, index) => prompt.toggleAttribute("hidden", pageState.questions[index] !== question));
  getElement("question-tools").hidden = question.form === "written";
  getInput("by-relation").checked = settings.byRelation.includes(question.name);
  getElement("empty-share").hidden = Boolean(selected);
  const panel = getElement("group");
  panel.hidden = !selected;
  if (selected) showGroup(selected);
  showProgress();
  panel.focus({ preventScroll: true });
  if (shouldScroll && panel.getBoundingClientRect().top < 0) panel.scrollIntoView();
}

/** @param {Answer} selected */
function showGroup(selected) {
  const position = `${groups.indexOf(members) + 1} of ${groups.length}`;
  getElement("position").textContent = question.form === "written" ? `Answer ${position}` : `Group ${position}: ${formatCount(members.length, "answer")}`;
  getInput("previous").disabled = members === groups[0];
  getElement("put-back").hidden = !settings.separated.includes(selected.labels[0]);
  selectMember(selected);
  showRubric(question, applyRubric);
  const comments = new Set(question.answers.flatMap(listDecisions).map(decision => decision.comment).filter(Boolean));
  getElement("comments").replaceChildren(...[...comments].map(value => createElement("option", { value })));
  showOwnDecision();
}

/** @param {Answer} answer */
function selectMember(answer) {
  settings.places[question.name] = answer.labels[0];
  showAnswer(question, answer);
  showMembers(members, answer, member => { selectMember(member); getElement("group").focus({ preventScroll: true }); }, takeOut);
}

const getSelectedMember = () => members.find(answer => answer.labels[0] === settings.places[question.name]) ?? members[0];
const listCheckboxes = () => [...getElement("rubric").querySelectorAll("input")];

/** The rest of the group stays on show, so that several answers can be taken out in turn. @param {Answer} answer */
function takeOut(answer) {
  if (members.length < 2) return;
  const index = members.indexOf(answer);
  settings.separated.push(answer.labels[0]);
  navigateTo(question, members[index + 1] ?? members[index - 1], false);
  showProgress(`${answer.shortLabel} is now a group of its own.`);
}

function showOwnDecision() {
  const decision = findOwnDecision(question, members[0], settings.marker);
  getInput("points").value = String(decision?.earned ?? "");
  getInput("comment").value = decision?.comment ?? "";
  showCriteria(matchCriteria(decision?.earned ?? null, decision?.points ?? []));
  showPointsValidity(question, true);
}

/** @param {string[]} criteria */
function showCriteria(criteria) {
  listCheckboxes().forEach((checkbox, index) => { checkbox.checked = criteria.includes(question.rubric[index][0]); });
}

/** @param {string[]} criteria */
function sumCriteria(criteria) {
  const total = question.rubric.reduce((sum, [criterion, points]) => sum + (criteria.includes(criterion) ? points : 0), 0);
  return Math.max(0, Math.min(Number(total.toFixed(4)), question.maxPoints));
}

/** Return the criteria that account for `points`, as `Question.match_criteria` does. @param {number | null} points @param {string[]} selected */
function matchCriteria(points, selected) {
  const positive = question.rubric.filter(([, weight]) => weight > 0).map(([criterion]) => criterion);
  return [selected, positive].find(criteria => sumCriteria(criteria) === points) ?? [];
}

/** @param {Partial<Decision>} changes */
function decideGroup(changes) {
  for (const answer of members) recordDecision(question, answer, settings.marker, changes);
  showProgress();
}

/** @param {number | null} points @param {string[]} selected */
function awardPoints(points, selected = []) {
  decideGroup({ earned: points, points: matchCriteria(points, selected) });
  showOwnDecision();
}

const listSelectedCriteria = () => question.rubric.filter((_, index) => listCheckboxes()[index].checked).map(([criterion]) => criterion);

function applyRubric() {
  const criteria = listSelectedCriteria();
  awardPoints(criteria.length ? sumCriteria(criteria) : null, criteria); // a zero must be explicit
}

/** @param {Decision} decision @param {string} action */
function createAdoptButton({ earned, points, comment }, action) {
  return createElement("button", {
    onclick() {
      for (const answer of members) {
        const overrules = listMatchingDecisions(question, answer).map(decision => decision.at);
        recordDecision(question, answer, settings.marker, { earned, points, comment, overrules });
      }
      navigateTo(question, members[0]);
    },
  }, `${action} ${earned}`);
}

function showOtherDecisions() {
  const answer = members[0], status = getStatus(question, answer), isDisputed = status === "disputed";
  const decisions = listEffectiveDecisions(question, answer), own = findOwnDecision(question, answer, settings.marker);
  const formatDetails = (/** @type {Decision} */ decision) => [...decision.points, decision.comment].filter(Boolean).join(" · ");
  /** @type {(Node | string)[][]} */
  const lines = isDisputed ? [["The marks differ, so there is none until someone settles it."]] : [];
  for (const decision of decisions.filter(decision => isDisputed || !isByMarker(decision, settings.marker))) {
    lines.push([createElement("b", {}, `${decision.marker} gave ${decision.earned}. `), formatDetails(decision), isDisputed ? createAdoptButton(decision, "Settle on") : ""]);
  }
  if (answer.overridePoints !== null) lines.push([`The instructor has set this mark to ${answer.overridePoints} in marks.csv.`]);
  if (own && own.earned !== null && !decisions.includes(own)) lines.push(["Your mark was overruled, or the automatic mark has risen above it."]);
  if (status !== "decided" && !isDisputed) {
    const outdated = members.filter(member => !listMatchingDecisions(question, member).length)
      .flatMap(listDecisions).findLast(decision => decision.earned !== null);
    if (outdated) lines.push([`${outdated.marker} gave ${outdated.earned} of ${outdated.out_of} before the answer, its code or its maximum changed. Mark it again.`]);
    const siblings = question.answers.filter(other => other.groupKey === answer.groupKey && !members.includes(other));
    const precedents = groupBy(siblings.flatMap(other => listEffectiveDecisions(question, other)), decision => `${decision.earned} ${formatDetails(decision)}`);
    for (const [decision, ...duplicates] of precedents.values()) {
      lines.push([`${formatCount(duplicates.length + 1, "like answer")} got ${decision.earned}. ${formatDetails(decision)}`, createAdoptButton(decision, "Also give")]);
    }
  }
  getElement("other-decisions").className = status;
  getElement("other-decisions").replaceChildren(...lines.map(parts => createElement("p", {}, ...parts)));
}

const listUnreviewedAnswers = () => question.answers.filter(answer => ["undecided", "automatic"].includes(getStatus(question, answer)));

function showProgress(message = "") {
  getElement("questions").replaceChildren(...pageState.questions.map(other => {
    const otherGroups = other === question ? groups : listGroups(other);
    const decidedCount = otherGroups.filter(group => getStatus(other, group[0]) === "decided").length;
    const counter = createElement("small", {}, `${decidedCount}/${otherGroups.length}`);
    return createElement("button", { ariaPressed: String(other === question), onclick: () => navigateTo(other) }, other.name, " ", counter);
  }));
  getElement("group-index").replaceChildren(...groups.map(group => {
    const className = getStatus(question, group[0]), size = group.length > 1 ? String(group.length) : "";
    const title = `${size ? `${size} answers` : group[0].shortLabel}: ${className}`;
    return createElement("button", { className, title, ariaLabel: title, tabIndex: -1, ariaCurrent: String(group === members), onclick: () => navigateTo(question, group[0]) }, size);
  }));
  const unreviewedCount = listUnreviewedAnswers().length;
  getElement("accept-all").textContent = `Give full marks to ${formatCount(unreviewedCount, "answer")}`;
  getInput("accept-all").disabled = !unreviewedCount;
  getElement("undo-accept-all").hidden = lastAcceptAll?.question !== question;
  if (members.length) showOtherDecisions();
  const unsaved = groupBy(listAllDecisions().filter(decision => decision.unsaved), decision => decision.marker);
  const reminders = [...unsaved].map(([marker, decisions]) => `${decisions.length} of ${marker}'s marks not yet saved to a file.`);
  const warning = storageStatus.isAvailable ? "" : "This browser will not keep your work. Save it before you leave.";
  getElement("status").textContent = [message, ...reminders, warning].filter(Boolean).join(" ");
}

/** @param {number} offset */
function moveBy(offset) {
  if (getElement("points").ariaInvalid === "true") return getElement("points").focus();
  const group = groups[groups.indexOf(members) + offset];
  if (group) navigateTo(question, group[0]);
  else if (offset > 0) moveToUnreviewed();
}

/** Stays within the question, because a marker may have been given only that one. */
function moveToUnreviewed() {
  const index = groups.indexOf(members) + 1;
  const open = [...groups.slice(index), ...groups.slice(0, index)].filter(group => getStatus(question, group[0]) !== "decided");
  const group = open.find(group => getStatus(question, group[0]) !== "automatic") ?? open[0];
  navigateTo(question, (group ?? members)[0]);
  if (!group) showProgress(`Every answer to “${question.name}” in your share is marked.`);
}

/** @param {boolean} isVisible */
function toggleSignIn(isVisible) {
  getElement("sign-in").hidden = !isVisible;
  getElement("workspace").hidden = getElement("toolbar").hidden = isVisible;
  getInput("marker").value = settings.marker;
  getElement("change-marker").textContent = `Marker: ${settings.marker}`;
  getInput("share").value = settings.share;
  if (isVisible) return getInput("marker").select();
  // class.html links to a question by its name. A reload must not return there.
  const name = new URLSearchParams(location.hash.slice(1)).get("question") ?? settings.question;
  if (location.hash) location.replace("#");
  navigateTo(pageState.questions.find(other => other.name === name) ?? pageState.questions[0]);
}

function signIn() {
  settings.marker = getInput("marker").value.normalize().trim().replace(/\s+/g, " ");
  toggleSignIn(!settings.marker);
}

getElement("start").onclick = signIn;
getElement("change-marker").onclick = () => toggleSignIn(true);
getElement("share").onchange = () => { settings.share = getInput("share").value; navigateTo(question); };
getElement("previous").onclick = () => moveBy(-1);
getElement("next").onclick = () => moveBy(1);
getElement("next-unreviewed").onclick = moveToUnreviewed;
getElement("comment").oninput = () => decideGroup({ comment: getInput("comment").value });
getElement("points").oninput = () => {
  const text = getInput("points").value.trim().replace(",", ".");
  const isValid = /^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= question.maxPoints;
  const earned = isValid ? Number(text) : null, criteria = matchCriteria(earned, listSelectedCriteria());
  decideGroup({ earned, points: criteria });
  showCriteria(criteria);
  showPointsValidity(question, isValid || !text);
};
getElement("put-back").onclick = () => {
  settings.separated = settings.separated.filter(label => label !== members[0].labels[0]);
  navigateTo(question);
};
getElement("by-relation").onchange = () => {
  const others = settings.byRelation.filter(name => name !== question.name);
  settings.byRelation = getInput("by-relation").checked ? [...others, question.name] : others;
  navigateTo(question);
};
getElement("accept-all").onclick = () => {
  const answers = listUnreviewedAnswers(), earned = question.maxPoints;
  const changes = { earned, points: matchCriteria(earned, []), comment: getInput("accept-all-comment").value };
  for (const answer of answers) recordDecision(question, answer, settings.marker, changes);
  lastAcceptAll = { question, answers };
  navigateTo(question);
};
getElement("undo-accept-all").onclick = () => {
  for (const answer of lastAcceptAll?.answers ?? []) recordDecision(question, answer, settings.marker, { earned: null, points: [], comment: "" });
  lastAcceptAll = null;
  navigateTo(question);
};
getElement("save").onclick = () => {
  const fileName = saveDecisionFile(settings.marker);
  navigateTo(question);
  showProgress(`Saved ${fileName}. Put it in the folder “written”, beside marks.csv, or send it to the instructor.`);
};
getElement("load").onclick = () => getElement("file").click();
getElement("file").onchange = async () => {
  const outcomes = await Promise.allSettled([...getInput("file").files ?? []].map(loadDecisionFile));
  const errors = outcomes.flatMap(outcome => outcome.status === "rejected" ? `${outcome.reason.message} None of it was loaded.` : []);
  getInput("file").value = "";
  Object.assign(getElement("error"), { textContent: errors.join(" "), hidden: !errors.length });
  navigateTo(question);
  showProgress(outcomes.flatMap(outcome => outcome.status === "fulfilled" ? outcome.value : []).join(" "));
};

/** @type {Record<string, () => void>} */
const shortcuts = {
  arrowright: () => moveBy(1),
  arrowleft: () => moveBy(-1),
  u: moveToUnreviewed,
  0: () => awardPoints(0),
  f: () => awardPoints(question.maxPoints),
  m: () => { getInput("points").focus(); getInput("points").select(); },
  c: () => getElement("comment").focus(),
  j: () => selectMember(members[(members.indexOf(getSelectedMember()) + 1) % members.length]),
  k: () => selectMember(members.at(members.indexOf(getSelectedMember()) - 1) ?? members[0]),
  x: () => takeOut(getSelectedMember()),
};

/** @param {string} key @param {Element} target */
function findKeyAction(key, target) {
  if (target.id === "marker") return key === "enter" ? signIn : undefined;
  if (getElement("workspace").hidden || !members.length || target.matches("select, #accept-all-comment")) return undefined;
  if (key === "enter") return target.matches("button, summary, a") ? undefined : () => moveBy(1);
  if (target.matches("#points, #comment")) return key === "escape" ? () => getElement("group").focus() : undefined;
  if (/^[\d.]$/.test(key) && !question.rubric.length) return void shortcuts.m(); // the digit is then typed there
  return /^[1-9]$/.test(key) ? () => listCheckboxes()[Number(key) - 1]?.click() : shortcuts[key];
}

document.addEventListener("keydown", event => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const action = findKeyAction(event.key?.toLowerCase(), /** @type {Element} */ (event.target));
  if (action) {
    event.preventDefault();
    action();
  }
});

/** Another tab may have made decisions. A group decision fires one event per member. */
function synchronize() {
  cancelAnimationFrame(synchronizationRequest);
  synchronizationRequest = requestAnimationFrame(() => {
    if (loadStoredDecisions() && !getElement("workspace").hidden) navigateTo(question, undefined, false);
  });
}
addEventListener("storage", synchronize);
addEventListener("pageshow", synchronize);
addEventListener("beforeunload", event => {
  if (!storageStatus.isAvailable && listAllDecisions().some(decision => decision.unsaved)) event.preventDefault();
});

if (pageState.questions.length) toggleSignIn(!settings.marker);
