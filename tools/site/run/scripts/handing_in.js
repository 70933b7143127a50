// What a student is told about the file that they submit.
import { reveal, save } from "./outputs.js";

const { el, button, cells, notebook } = ltCells;
const paragraph = (...parts) => el("p", {}, ...parts);
const link = (cell, words) => (cell ? el("a", { href: "#", onclick: () => (reveal(cell), false) }, words) : words);
const stem = () => decodeURIComponent(notebook.split("/").pop()).replace(/\.ipynb$/, "");

export const allCode = () => JSON.stringify(cells.map(({ source }) => source).filter(Boolean));

// For when Python cannot run here, or the student would rather go on elsewhere.
export function saveCode(asker) {
  const name = `${stem()}-not-run.ipynb`;
  save(name, JSON.stringify(ltCells.handout.withCode(), null, 1));
  asker.say(el("b", {}, `Do not submit ${name} as it is.`), " It has your code, but no answer is recorded in it. Run it in Jupyter or Colab and save it, or use ",
    el("a", { href: "#your-answers" }, "Download my answers"), " here.");
}

// `failures` gives, for each cell that did not finish, the cell with the error.
export function offer(asker, { text, ids, answered, overruled }, failures) {
  const { questions } = ltCells.handout;
  const refuse = (...why) => asker.say(el("b", {}, "Nothing was downloaded. "), ...why);
  const idCell = cells.find(({ original }) => /\bstudent\(/.test(original));
  if (ids.length > 1) return refuse(`Your code gives lt.student more than one id (${ids.join(", ")}), so some answers would be about the wrong rows. Keep only `, link(idCell, "the first call"), ", with your own id.");
  if (!ids.length) {
    const failed = failures.get(idCell) ?? idCell;
    return failed === idCell ? refuse(link(idCell, "Type your student id"), " between the quotation marks first.") : refuse(link(failed, "A cell above your id"), " has an error.");
  }

  const name = `${stem()}-${ids[0].replace(/[^\w.@-]/g, "_")}.ipynb`;
  const missing = questions.filter((question) => !answered.includes(question));
  const doubts = questions.filter((question) => missing.includes(question) || overruled.includes(question));
  const count = `${questions.length - missing.length} of ${questions.length} ${questions.length > 1 ? "answers" : "answer"}, for the id ${ids[0]}`;
  const reasons = () => el("ul", {}, ...doubts.map((question) => {
    const cell = cells.find(({ original }) => original.includes(`hand_in(${JSON.stringify(question)}`));
    const failed = failures.get(cell);
    const why = overruled.includes(question) ? ["it is handed in twice, and only the call lowest on the page counts"]
      : !failed ? ["nothing is recorded"] : failed === cell ? ["its cell has an error"] : ["it needs ", link(failed, "a cell that has an error")];
    return el("li", {}, link(cell, question), ": ", ...why);
  }));
  function download() {
    save(name, text);
    asker.say(paragraph(el("b", {}, `Downloaded ${name}`), `, with ${count}. Submit that file.`, doubts.length && " Note:"),
      doubts.length ? reasons() : "", button("Save it again", download));
  }
  if (doubts.length) asker.say(paragraph(el("b", {}, "Not downloaded yet."), ` The file would have ${count}. Look at these first:`), reasons(), button("Download it as it is", download));
  else download();

  const code = allCode();
  addEventListener("lt-progress", function outdate() {
    if (allCode() === code) return;
    removeEventListener("lt-progress", outdate);
    if (!asker.isBusy) asker.say("You have changed your work since you pressed this. Press it again, and submit the new file.");
  });
}
