// Pyodide and the page's kernel, off the main thread so that Stop can end them.
const PATIENCE = 30_000; // milliseconds without a byte before a download has failed
const HOME = "/home/pyodide";

let pyodide, kernelCall, extractDir;
const tell = (event) => postMessage({ event });

// Pyodide reports neither the bytes that have come nor why a download failed. So we fetch its
// files first, and answer its own requests from them. It still checks each against its lock.
const held = new Map();
const fetchFromNetwork = fetch.bind(self);
self.fetch = (address, options) => fetchFromNetwork(held.get(String(address)) ?? address, options);

let bytes = 0;
async function download(address, options) {
  const stop = new AbortController();
  let timer;
  const wait = () => (clearTimeout(timer), (timer = setTimeout(() => stop.abort(), PATIENCE)));
  try {
    wait();
    const response = await fetchFromNetwork(address, { ...options, signal: stop.signal, referrerPolicy: "no-referrer" });
    if (!response.ok) throw new Error(`error ${response.status}`);
    const [reader, parts] = [response.body.getReader(), []];
    for (let part; !(part = await reader.read()).done; wait()) {
      parts.push(part.value);
      tell({ kind: "bytes", bytes: (bytes += part.value.length) });
    }
    return new Blob(parts, { type: address.endsWith(".wasm") ? "application/wasm" : "" });
  } catch (error) {
    const why = error instanceof TypeError || stop.signal.aborted ? "no answer" : error.message;
    throw new Error(`${address.split("/").pop()}: ${why}`);
  } finally {
    clearTimeout(timer);
  }
}
const hold = async (address) => held.set(address, URL.createObjectURL(await download(address)));
function release() {
  held.forEach((address) => URL.revokeObjectURL(address));
  held.clear();
}

// An import cannot wait for a promise, and a worker may block.
function unpackNow(address) {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
  request.open("GET", address, false);
  request.send();
  if (request.status !== 200) throw new Error(`${address} could not be fetched.`);
  pyodide.unpackArchive(request.response, "zip", { extractDir });
}

async function loadPackages(names) {
  // It does not throw when a package fails. It only says so, perhaps among mere warnings.
  let failed;
  const errorCallback = (text) => (failed ??= /error occurred while loading (.+):/.exec(text)?.[1]);
  await pyodide.loadPackage(names, { messageCallback() {}, errorCallback });
  release();
  if (failed) throw new Error(`${failed}: damaged, or of another version`);
}

const calls = {
  // Apart from `install`, so that a distribution that cannot be reached is known at once.
  async fetchPackages(addresses) {
    bytes = 0;
    await Promise.all(addresses.map(hold));
  },
  install: loadPackages,
  async start({ folder, settings, lock, ownNumpy }) {
    const at = (name) => new URL(name, folder).href;
    const indexURL = at(settings.pyodide);
    bytes = 0;
    // These two keep their names from one build of the site to the next.
    const ours = [settings.lessontools, "kernel.zip"].map((name) => download(at(name), { cache: "no-cache" }));
    const big = [indexURL + "pyodide.asm.wasm", indexURL + "python_stdlib.zip", ...(ownNumpy ? [at(settings.numpy)] : [])];
    const [{ loadPyodide }, archives] = await Promise.all([import(indexURL + "pyodide.mjs"), Promise.all(ours), ...big.map(hold)]);
    tell({ kind: "starting" });
    pyodide = await loadPyodide({ indexURL, lockFileContents: lock, packageBaseUrl: settings.distribution });
    extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
    for (const archive of archives) pyodide.unpackArchive(await archive.arrayBuffer(), "zip", { extractDir });
    if (ownNumpy) await loadPackages([at(settings.numpy)]);

    const bridge = pyodide.pyimport("page_kernel.bridge");
    bridge.fetch_on_import(pyodide.toPy(Object.keys(settings.plain)), (name) => unpackNow(at(settings.plain[name])));
    kernelCall = bridge.start((text) => tell(JSON.parse(text)));
  },
  kernel: (...call) => JSON.parse(kernelCall(JSON.stringify(call))),
  async putFile(file) {
    pyodide.FS.mkdirTree(`${HOME}/${file.name}`.replace(/[^/]*$/, ""));
    pyodide.FS.writeFile(`${HOME}/${file.name}`, new Uint8Array(await file.arrayBuffer()));
    calls.kernel("forget");
  },
  getFile: (name) => pyodide.FS.readFile(`${HOME}/${name}`),
};

onmessage = async ({ data: { id, name, values } }) => {
  try {
    postMessage({ id, result: await calls[name](...values) });
  } catch (error) {
    postMessage({ id, failure: String(error?.message ?? error) });
  }
};
