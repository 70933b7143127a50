// The page's side of the worker: starting it, giving it packages and files, and ending it.
const { folder } = ltCells;

export class Stopped extends Error {}
// `stage` is "site", "distribution" or "python": what it was that failed.
export class Failure extends Error {
  constructor(stage, message) {
    super(message);
    this.stage = stage;
  }
}

let known;
export async function catalogue() {
  const json = async (name, options) => (await fetch(folder + name, options)).json();
  try {
    const settings = known?.settings ?? (await json("settings.json", { cache: "no-cache" }));
    // A mirror may be named from the site's own top folder.
    settings.distribution = new URL(settings.distribution, new URL("../..", folder)).href;
    return (known ??= { settings, lock: await json(`${settings.pyodide}pyodide-lock.json`) });
  } catch {
    throw new Failure("site", "no answer");
  }
}

// The distribution's packages that hold these modules, with all that they need in turn.
export function packagesFor(modules) {
  const { settings, lock } = known;
  const outside = modules.filter((name) => !["numpy", "IPython"].includes(name) && !(name in settings.plain));
  const holders = Object.keys(lock.packages).filter((key) => lock.packages[key].imports.some((name) => outside.includes(name)));
  // Those packages were compiled against the distribution's NumPy, so it comes with them.
  const all = new Set(holders.length ? [...holders, "numpy"] : []);
  for (const key of all) for (const name of lock.packages[key].depends) all.add(name.toLowerCase().replace(/[_.]/g, "-"));
  // The browser has no time zone database, and the lock does not list tzdata as a dependency.
  if (all.has("pandas")) all.add("tzdata");
  return { holders, all: [...all] };
}

export class Python {
  files = new Map(); // the reader's own, which outlive a restart
  onEvent = () => {};
  #worker;
  #waiting = new Map();
  #calls = 0;

  constructor(onEnd) {
    this.onEnd = onEnd;
    this.#forget();
  }

  #forget() {
    Object.assign(this, { isStarted: false, packages: new Set(), filesSent: new Set() });
  }

  end(reason = new Stopped()) {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#forget();
    this.#waiting.forEach(({ reject }) => reject(reason));
    this.#waiting.clear();
    this.onEnd();
  }

  #call(stage, name, ...values) {
    if (!this.#worker) {
      this.#worker = new Worker(`${folder}worker.js`, { type: "module" });
      this.#worker.onerror = ({ message }) => this.end(new Failure(this.isStarted ? "python" : "site", message ?? "no answer"));
      this.#worker.onmessage = ({ target, data: { id, event, result, failure } }) => {
        if (target !== this.#worker) return;
        if (event) return this.onEvent(event);
        const call = this.#waiting.get(id);
        if (failure !== undefined) return this.end(new Failure(call.stage, failure));
        this.#waiting.delete(id);
        call.resolve(result);
      };
    }
    return new Promise((resolve, reject) => {
      this.#waiting.set(++this.#calls, { stage, resolve, reject });
      this.#worker.postMessage({ id: this.#calls, name, values });
    });
  }

  // Be running, with these packages. `onStage` hears "distribution", "site" and "install".
  async prepare(packages, onStage) {
    const { settings, lock } = known;
    if (this.isStarted && !this.packages.size && packages.length) this.end(); // it has the other NumPy
    const lacking = packages.filter((name) => !this.packages.has(name));
    if (lacking.length) {
      onStage("distribution", lacking);
      await this.#call("distribution", "fetchPackages", lacking.map((name) => settings.distribution + lock.packages[name].file_name));
    }
    if (!this.isStarted) {
      onStage("site");
      await this.#call("site", "start", { folder, settings, lock, ownNumpy: !packages.length });
      this.isStarted = true;
    }
    if (lacking.length) {
      onStage("install");
      await this.#call("distribution", "install", lacking);
      lacking.forEach((name) => this.packages.add(name));
    }
    for (const file of this.files.values()) {
      if (!this.filesSent.has(file)) await this.#call("python", "putFile", file);
      this.filesSent.add(file);
    }
  }

  kernel = (...call) => this.#call("python", "kernel", ...call);
  getFile = (name) => this.#call("python", "getFile", name);
}
