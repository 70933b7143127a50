// Run cells one at a time, each after the cells that it needs.
import { allCode, offer } from "./handing_in.js";
import * as notices from "./notices.js";
import { errorBox, Outputs, restore, reveal, save } from "./outputs.js";
import { catalogue, Failure, packagesFor, Python, Stopped } from "./python.js";

const { el, button, cells } = ltCells;
const MOST_FILE_BYTES = 100e6;

let imports = ltCells.imports; // the modules that the page is known to need
let needs = new Map(); // for each cell, the cells that it depends on
let era = 0; // counts the times that Python has ended, and taken its objects with it
const python = new Python(() => era++);

// A job has an `asker`, a cell or the page, whose button is Stop until the job is done.
let queue = Promise.resolve();
let current;
const pendingJobs = new Set();
class Declined extends Stopped {}
function enqueue(asker, work) {
  // A job that only awaits consent to a download gives way, so the notice moves to this asker.
  const isCurrentRunning = current && !current.decline;
  if (current?.decline) Object.assign(current, { isQuiet: true }).stop();
  const { runButton } = asker;
  const label = runButton.textContent;
  const job = (asker.job = { asker });
  pendingJobs.add(job);
  const release = () => {
    pendingJobs.delete(job);
    if (asker.job !== job) return;
    Object.assign(asker, { job: undefined, isBusy: false });
    runButton.textContent = label;
    runButton.classList.remove("busy");
  };
  job.stop = () => {
    job.isStopped = true;
    if (current !== job) return release(), asker.say();
    if (job.decline) job.decline();
    else python.end();
  };
  asker.isBusy = true;
  runButton.textContent = "Stop";
  runButton.classList.add("busy");
  if (isCurrentRunning) asker.say("Waiting for another cell to finish. ", button("Stop that one", () => current?.stop()));

  return (queue = queue.then(async () => {
    if (job.isStopped) return;
    current = job;
    try {
      await work(job);
    } catch (error) {
      await explain(job, error, () => asker.isBusy || enqueue(asker, work));
    }
    current = undefined;
    release();
    cells.forEach((cell) => cell.paint());
  }));
}

async function explain({ asker, isQuiet }, error, retry) {
  if (error instanceof Declined) return isQuiet || notices.showDeclined(asker);
  if (error instanceof Stopped) return isQuiet || asker.say(asker.whenStopped ?? "Stopped. Your edits are kept, and Run starts Python afresh.");
  const failure = error instanceof Failure ? error : new Failure("python", String(error));
  const settings = failure.stage === "distribution" && (await catalogue()).settings;
  notices.failed(asker, failure, settings, retry, imports.length && (() => ((imports = []), retry())));
}

async function fetchHandoutFiles() {
  for (const { href, textContent: name } of ltCells.handout?.links ?? []) {
    if (python.files.has(name)) continue;
    const content = await fetch(href, { cache: "no-cache" }).then((response) => response.ok && response.blob()).catch(() => {});
    if (!content) throw new Failure("site", `${name}: no answer`);
    python.files.set(name, new File([content], name));
  }
}

// Have Python running with the packages for these modules, having asked before any outside request.
async function prepare(job, modules) {
  const { asker } = job;
  if (!python.isStarted) notices.progress(asker, "Fetching Python.");
  const { settings } = await catalogue();
  const wanted = [...new Set([...imports, ...modules])];
  const { holders, all } = packagesFor(wanted);
  const lacking = all.filter((name) => notices.isNew(name, settings));
  if (lacking.length && !job.isStopped) {
    await new Promise((resolve, reject) => {
      job.decline = () => {
        for (const queuedJob of pendingJobs) if (queuedJob !== job) queuedJob.stop(); // each would ask again
        job.decline = () => {};
        asker.say();
        reject(new Declined());
      };
      const about = { holders: holders.filter((name) => lacking.includes(name)), lacking, settings, isStarted: python.isStarted };
      notices.ask(asker, about, resolve, job.decline);
    }).finally(() => {
      job.decline = undefined;
      if (!job.isQuiet) (asker.view ?? asker.runButton).focus({ preventScroll: true });
    });
  }
  await fetchHandoutFiles();
  if (job.isStopped) throw new Stopped();
  await python.prepare(all, (stage, names) => {
    if (stage === "install") return notices.progress(asker, "Unpacking the packages.");
    const total = stage === "site" ? settings.ownSize : notices.roughSize(names, settings);
    const bar = notices.progress(asker, stage === "site" ? `Fetching Python, up to ${Math.round(total / 1e6)} MB the first time.` : "Fetching the packages.");
    python.onEvent = ({ kind, bytes }) => (kind === "bytes" ? bar.bytes(bytes, total) : notices.progress(asker, "Starting Python."));
  });
  notices.noteFetched(all, settings);
  imports = wanted;
}

const lacks = (modules) => packagesFor(modules).all.some((name) => !python.packages.has(name));
const isEdited = (cell) => cell.source !== cell.original;

// Run one cell after those that it needs. Gives the cell that failed, if one did.
async function runAfterNeeds(job, target, sentence, modules = []) {
  await prepare(job, modules);
  const [order, sources] = [[...cells], new Map(cells.map((cell) => [cell, cell.source]))]; // a cell may be added meanwhile
  const plan = await python.kernel("plan", cells.map(({ source, isSolution }) => ({ source, isSolution })), target.at);
  needs = new Map(order.map((cell, at) => [cell, plan.needs[at].map((each) => order[each])]));
  if (lacks(plan.imports)) return runAfterNeeds(job, target, sentence, plan.imports);

  for (const [done, at] of plan.steps.entries()) {
    const cell = order[at];
    const before = cell === target ? "Running." : `Running the cells that this one needs: ${done + 1} of ${plan.steps.length - 1}.`;
    const bar = notices.progress(job.asker, sentence ?? before);
    if (cell !== target && !sentence) bar.move(done, plan.steps.length);
    // An earlier cell that will only repeat the book's output keeps it, with its sliders as they are.
    const isShown = cell === target || cell.hasRun || python.files.size || ltCells.handout || [cell, ...needs.get(cell)].some(isEdited);
    const outputs = new Outputs(cell, (...live) => connect(cell, ...live));
    python.onEvent = (event) => {
      if (event.kind === "progress") bar.detail(event.text);
      else if (event.kind === "check") report(cell, event, sources.get(cell));
      else if (isShown) outputs.show(event);
    };
    const { error, files } = await python.kernel("run", at);
    if (error?.missing && lacks([error.missing])) return runAfterNeeds(job, target, sentence, [error.missing]);
    if (!isShown && !error) continue;

    outputs.add(error && errorBox(cell, error, notices.adviceOn(error, cell)));
    outputs.offer(files, (name) => offerFile(cell, name));
    Object.assign(cell, { hasRun: true, era, ranWith: sources, ranOn: new Set(python.files.values()) });
    if (cell !== job.asker && !cell.isBusy) cell.say();
    if (error) return cell;
  }
}

function report(cell, { name, status }, code) {
  // Running a solution is not solving the exercise, and only a right or wrong answer is an attempt.
  if (!cell.isSolution && ["right", "wrong"].includes(status)) ltProgress.write("exercise", name, "run", { right: status === "right", code });
}

async function offerFile(cell, name) {
  if (cell.era === era) save(name, await python.getFile(name));
  else cell.say("Python has restarted since that file was written. Run the cell again.");
}

// Pass the moves of an interactive's controls to Python. Of a control's quick moves, the last counts.
function connect(cell, box, live, redraw) {
  const [bornIn, moves] = [era, new Map()];
  async function work(job) {
    while (moves.size && bornIn === era) {
      const [[name, value]] = moves;
      moves.delete(name);
      python.onEvent = (event) => event.kind === "live" && redraw(moves.size ? { ...event, rows: null } : event);
      const { error } = await python.kernel("act", live, name, value);
      job.asker.say(...(error ? [errorBox(cell, error)] : []));
    }
    if (bornIn !== era) cell.say("Python has restarted. Run the cell again to use these controls.");
  }
  box.addEventListener("lt-control", async ({ detail: { name, value } }) => {
    moves.set(name, value);
    if (cell.isBusy) return;
    box.ariaBusy = "true";
    await enqueue(cell, work);
    box.ariaBusy = "false";
  });
}

const failureIn = (cell, sentence) => [sentence, " ", button("Go to it", () => reveal(cell))];

function start(asker, work) {
  if (asker.job) asker.job.stop();
  else if (location.protocol === "file:") notices.fromFile(asker);
  else enqueue(asker, work);
}

// Run every cell afresh, past any error, so that the file has the answers of the code as it stands.
async function handIn(job) {
  await prepare(job, []);
  const [code, order, notebook, bornIn] = [allCode(), [...cells], ltCells.handout.withCode(), era];
  const failures = new Map();
  await python.kernel("begin_submission");
  for (const [done, cell] of order.entries()) {
    const broken = needs.get(cell)?.find((each) => failures.get(each) === each);
    const failed = broken ?? (await runAfterNeeds(job, cell, `Running cell ${done + 1} of ${order.length}.`));
    if (failed) failures.set(cell, failed);
    if (failed && failed !== cell) notRun(cell, failed);
  }
  const file = await python.kernel("submission", notebook, order.map(({ root }) => root.dataset.cell));
  if (code !== allCode() || order.length !== cells.length || bornIn !== era) return handIn(job);
  offer(job.asker, file, failures);
}

function notRun(cell, failed) {
  if (ltCells.handout) restore(cell); // or it would still say that an answer is recorded
  cell.say(...failureIn(failed, "This cell did not run, because one that it needs has an error."));
}

ltCells.runner = {
  // Whether the output on show came from other code, or another file, than is there now.
  isStale(cell) {
    if (ltCells.handout && !cell.hasRun) return false; // it has no output
    const above = needs.get(cell) ?? [];
    const isChanged = (each) => each.source !== (cell.ranWith?.get(each) ?? each.original);
    const isUnread = (file) => !cell.ranOn?.has(file) && [...above, cell].some(({ source }) => source.includes(file.name));
    return above.some(isChanged) || (cell.hasRun && isChanged(cell)) || [...python.files.values()].some(isUnread);
  },

  handIn: (asker) => start(asker, handIn),

  run: (cell) => start(cell, async (job) => {
    const failed = await runAfterNeeds(job, cell);
    if (failed && failed !== cell) notRun(cell, failed);
    else cell.say(...(cell.box.hasChildNodes() ? [] : ["Done. This cell shows nothing."]));
  }),

  runAll: (page) => start(page, async (job) => {
    const own = cells.filter((cell) => !cell.isSolution);
    for (const [done, cell] of own.entries()) {
      const failed = await runAfterNeeds(job, cell, `Running cell ${done + 1} of ${own.length}.`);
      if (failed) return page.say(...failureIn(failed, "A cell has an error, so those after it did not run."));
    }
    page.say(`All ${own.length} cells ran.`);
  }),

  reset(cell) {
    if (cell.job) Object.assign(cell.job, { isQuiet: true }).stop();
    restore(cell);
    Object.assign(cell, { hasRun: false, ranWith: undefined, ranOn: undefined });
    cell.say();
    cell.paint();
  },

  // A file from the reader's disk is only copied into the worker's memory.
  async take(cell, picker) {
    const [picked] = picker.files;
    if (!picked) return;
    if (picked.size > MOST_FILE_BYTES) return cell.say(`${picked.name} is too large for a page, whose limit is ${MOST_FILE_BYTES / 1e6} MB. Use the notebook, or a sample of its rows.`);
    // Read now, since a browser refuses to read a file that has been saved again since it was picked.
    python.files.set(picked.name, new File([await picked.arrayBuffer()], picked.name));
    picker.value = "";
    const name = JSON.stringify(picked.name);
    const call = /^(\w+, \w+ = lt\.load\().*\)$/m;
    const isRewritten = cell.source === cell.original && call.test(cell.source);
    if (isRewritten) cell.keep(cell.source.replace(call, (_, opening) => `${opening}${name}, target="...")`));
    cell.say("Python can now read ", el("code", {}, name), " until you leave this page. The file stays on your computer. ",
      isRewritten ? "Put the name of the column to predict in place of the dots, then press Run." : "Check that the code has this name, then press Run.");
    cells.forEach((each) => each.paint());
  },

  download: notices.download,
};
