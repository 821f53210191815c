// Asking the server, and waiting for its jobs.
import { element } from "./map/dom.js";

const JOB_POLL_MS = 200;
export const NO_ANSWER = "geohex does not answer. If it was stopped, start it again: all that was shown as done is in the file.";

/** A mistake, in the parts of a `GeohexError`. It names options in backticks. */
export class Fault extends Error {
  /**
   * @param {string} message
   * @param {string | null} option The one at fault.
   * @param {{cause?: string, offers?: Record<string, Record<string, any>>}} parts The message without its cure, and values that would cure it.
   */
  constructor(message, option = null, { cause = message, offers = {} } = {}) {
    super(message);
    this.option = option;
    this.cause = cause;
    this.offers = offers;
  }
}

const faultOf = ({ error, option, ...parts }) => new Fault(error, option, parts);

/** Get, or with a body post. A file is put. @param {string} path @param {object} [body] @returns {Promise<any>} */
export async function ask(path, body) {
  /** @type {RequestInit} */
  const posting = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const request = body instanceof File ? { method: "PUT", body } : body && posting;
  const response = await fetch(`api/${path}`, request).catch(() => Promise.reject(new Fault(NO_ANSWER)));
  if (response.ok) return response.json();
  if (response.status === 404) throw new Fault("geohex no longer knows of that. Was it started again?");
  if (response.status !== 400) throw new Fault(await response.text());
  throw faultOf(await response.json());
}

/** Show a job's progress. Return its result, or null if it was cancelled. @param {string} title @param {string} job */
async function follow(title, job) {
  const [bar, step] = [element("progress", { max: 1, "aria-label": title }), element("p", { role: "status" })];
  /** @type {Promise<unknown> | null} */
  let cancelling = null;
  const cancel = (event) => {
    event.preventDefault();
    cancelling ??= ask(`jobs/${job}/cancel`, {});
  };
  const stop = element("button", { className: "plain", onclick: cancel }, "Cancel");
  const dialog = element("dialog", { className: "card", oncancel: cancel }, element("h2", {}, title), bar, step, stop);
  document.body.append(dialog);
  dialog.showModal();
  try {
    for (;;) {
      let state = await ask(`jobs/${job}`);
      // Cancel takes back even what has just been finished.
      if (cancelling) state = await /** @type {Promise<unknown>} */ (cancelling).then(() => ask(`jobs/${job}`));
      if (state.error) throw faultOf(state);
      if (!state.step) return state.result ?? null;
      if (state.done) bar.value = state.done;
      step.textContent = `${state.step}…`;
      await new Promise((resume) => setTimeout(resume, JOB_POLL_MS));
    }
  } finally {
    dialog.close();
    dialog.remove();
  }
}

/** Start a job and follow it. @param {string} title @param {string} path @param {object} body */
export async function runJob(title, path, body) {
  return follow(title, (await ask(path, body)).job);
}

/** Start a job that makes an atlas, and then open that. @param {string} title @param {string} path @param {object} body */
export async function makeAndOpen(title, path, body) {
  sessionStorage.setItem("making", JSON.stringify([title, (await ask(path, body)).job]));
  await awaitMaking();
}

/** Follow the making of an atlas, if there is any, as there may be after a reload. Its notes are told when it opens. */
export async function awaitMaking() {
  const making = sessionStorage.getItem("making");
  if (!making) return;
  const [title, job] = JSON.parse(making);
  const made = await follow(title, job).catch((fault) => {
    // Leaving the page also ends a request with no answer.
    if (fault.message !== NO_ANSWER) sessionStorage.removeItem("making");
    throw fault;
  });
  sessionStorage.removeItem("making");
  if (!made) return;
  sessionStorage.setItem("notes", made.notes.join(" "));
  location.assign(addressOf(made.file));
}

/** @param {string} file An atlas's. */
export const addressOf = (file) => `?atlas=${encodeURIComponent(file)}`;

/** @param {string} file An atlas's. */
export const routesOf = (file) => `atlases/${encodeURIComponent(file)}`;

/** Upload a file, and return its name there. @param {File} file @param {number} mostBytes @param {string | null} option The one to blame. */
export async function upload(file, mostBytes, option = null) {
  if (file.size > mostBytes) throw new Fault(`${file.name} is over the limit of ${mostBytes / 2 ** 20} MB.`, option);
  const kept = await ask(`uploads/${encodeURIComponent(file.name)}`, file).catch((fault) => Promise.reject(Object.assign(fault, { option })));
  return /** @type {string} */ (kept.file);
}
