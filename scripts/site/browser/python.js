// The page's side of the worker: it starts on first use, and takes one request at a time.
import { ROOT } from "./store.js";

// The checker stops a loop inside an answer by itself, and says where. This is for the rest.
const MOST_SECONDS = 20;

let worker;
let ready;
let pending; // the { resolve, reject } of whatever the worker is doing
let queue = Promise.resolve();
let progress = "";
const listeners = new Set();

function report(text, share) {
  progress = { text, share };
  listeners.forEach((listener) => listener(progress));
}

const answered = () => new Promise((resolve, reject) => (pending = { resolve, reject }));

export function stop(why) {
  worker?.terminate();
  pending?.reject(new Error(why));
  worker = ready = pending = undefined;
}

export function start() {
  if (ready) return ready;
  if (location.protocol === "file:") {
    const how = "In the site's folder, run python -m http.server, and open http://localhost:8000/.";
    return Promise.reject(new Error(`A browser runs Python only from a web server. ${how}`));
  }
  const broken = (why) =>
    stop(`Python could not be loaded, or has stopped. Check the connection, and try again. (${why})`);
  const megabytes = Math.round(COURSE.bytes / 1e6);
  report("Loading Python…", 0);
  ready = answered();
  worker = new Worker(new URL(`_static/worker.js?${COURSE.version}`, ROOT), { type: "module" });
  worker.onerror = (event) => {
    event.preventDefault();
    broken(event.message ?? "its script could not be fetched");
  };
  worker.onmessage = ({ data }) => {
    if (data.failed) return broken(data.failed);
    if (!data.loaded) return pending?.resolve(data.reply);
    const share = data.loaded / COURSE.bytes;
    const loading = `Loading Python, this first time only: ${megabytes} MB…`;
    report(share < 1 ? loading : "Starting Python…", 0.85 * share);
  };
  return ready;
}

// Call a function of in_page.py. `listener` is told how the wait is going.
export function ask(name, parameters, listener = () => {}) {
  listener({ text: "Waiting…", queued: true });
  const turn = queue.then(async () => {
    listeners.add(listener);
    const starting = start();
    if (progress) listener(progress);
    await starting.finally(() => listeners.delete(listener));
    listener({ text: "Running…" });
    const why = `This ran for ${MOST_SECONDS} seconds, and was stopped. Does a loop never end?`;
    const timer = setTimeout(() => stop(why), 1000 * MOST_SECONDS);
    const reply = answered().finally(() => clearTimeout(timer));
    worker.postMessage(JSON.stringify([name, parameters]));
    return JSON.parse(await reply);
  });
  queue = turn.catch(() => {});
  return turn;
}
