// Displays one group of answers. Students' text enters the page only as text nodes.
/** @import { Answer, Question } from "./decision_store.js" */

/** @param {string} id */
export const getElement = id => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const getInput = id => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** @param {number} count @param {string} noun */
export const formatCount = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} tagName @param {object} properties @param {(Node | string)[]} children */
export function createElement(tagName, properties, ...children) {
  const element = Object.assign(document.createElement(tagName), properties);
  element.append(...children);
  return element;
}

/** Show `text` in the element `id`, and hide the element's parent if it is empty. @param {string} id @param {string} text */
function showField(id, text) {
  const element = getElement(id);
  element.textContent = text;
  element.scrollTop = 0;
  if (element.parentElement) element.parentElement.hidden = !text;
}

/** @param {string} id @param {string} url */
function showImage(id, url) {
  const image = getElement(id);
  if (url) image.setAttribute("src", url);
  else image.removeAttribute("src");
  if (image.parentElement) image.parentElement.hidden = !url;
}

/** Text between backticks becomes code. @param {string} text */
function formatInlineCode(text) {
  return text.split("`").map((part, index) => index % 2 ? createElement("code", {}, part) : part);
}

/** @param {Answer} answer */
function showDivergences({ divergences: [first = "", ...later], solutionCode, affectedQuestions }) {
  getElement("divergence").hidden = !first;
  getElement("first-divergence").replaceChildren(...formatInlineCode(first));
  showField("solution-code", solutionCode);
  showField("affected-questions", affectedQuestions.join(", "));
  getElement("later-divergences").replaceChildren(...later.map(text => createElement("li", {}, ...formatInlineCode(text))));
}

/** @param {Question} question @param {Answer} answer */
export function showAnswer(question, answer) {
  const points = answer.automaticPoints;
  const outcome = points === null ? "Undecided" : `Automatic mark: ${points} of ${question.maxPoints}`;
  showField("outcome", question.form === "written" ? "" : [outcome, answer.relation].filter(Boolean).join(" · "));
  getElement("short-label").textContent = answer.shortLabel;
  getElement("group").dataset.form = question.form;
  showField("message", answer.message);
  showField("submitted", answer.image ? "" : answer.submitted);
  showField("expected", answer.expectedImage ? "" : answer.expected);
  showImage("image", answer.image);
  showImage("expected-image", answer.expectedImage);
  showField("other-answers", answer.otherAnswers);
  showDivergences(answer);
  const [before, divergent, after] = answer.code, code = getElement("code");
  const highlight = createElement("mark", { hidden: !divergent }, divergent);
  showField("code", answer.code.join(""));
  code.replaceChildren(before, highlight, after);
  code.scrollTop = divergent ? highlight.offsetTop - code.clientHeight / 2 : 0;
}

/**
 * @param {Answer[]} members
 * @param {Answer} selected
 * @param {(answer: Answer) => void} onSelect
 * @param {(answer: Answer) => void} onRemove
 */
export function showMembers(members, selected, onSelect, onRemove) {
  const variants = [...new Set(members.map(answer => answer.codeDigests.at(-1)))];
  getElement("members-section").hidden = members.length < 2;
  getElement("members-heading").textContent = `In this group: ${formatCount(variants.length, "variant")} of the code`;
  const list = getElement("members"), scrollTop = list.scrollTop;
  list.replaceChildren(...members.map(answer => {
    const preview = answer.image
      ? createElement("img", { src: answer.image, alt: "The submitted figure" })
      : createElement("span", { className: "preview" }, answer.submitted.slice(0, 200), createElement("small", {}, answer.expected && ` expected ${answer.expected.slice(0, 200)}`));
    const caption = createElement("small", {}, `${answer.shortLabel} · variant ${variants.indexOf(answer.codeDigests.at(-1)) + 1}`);
    return createElement("li", {},
      createElement("button", { className: "member", ariaCurrent: String(answer === selected), onclick: () => onSelect(answer) }, preview, caption),
      createElement("button", { ariaLabel: `Take out ${answer.shortLabel}`, onclick: () => onRemove(answer) }, "Take out"));
  }));
  list.scrollTop = scrollTop;
}

/** @param {Question} question @param {() => void} onChange */
export function showRubric(question, onChange) {
  const digits = [createElement("kbd", {}, "1"), " to ", createElement("kbd", {}, "9")];
  getElement("digit-keys").replaceChildren(...digits, question.rubric.length ? " tick a criterion" : " the mark");
  getElement("rubric").replaceChildren(...question.rubric.map(([criterion, points], index) => createElement("label", {},
    createElement("kbd", { hidden: index > 8 }, String(index + 1)),
    createElement("input", { type: "checkbox", onchange: onChange }),
    createElement("span", {}, criterion),
    createElement("b", {}, String(points)))));
}

/** @param {Question} question @param {boolean} isValid */
export function showPointsValidity(question, isValid) {
  getElement("points").ariaInvalid = String(!isValid);
  getElement("points-range").textContent = isValid ? `out of ${question.maxPoints}` : `Type a number from 0 to ${question.maxPoints}.`;
}
