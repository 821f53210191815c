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
  if (response.status !== 400) throw new Fault(await response.text());
  throw faultOf(await response.json());
}

/** Start a job and show its progress. Return its result, or null if it was cancelled. @param {string} title @param {string} path @param {object} body */
export async function runJob(title, path, body) {
  const { job } = await ask(path, body);
  const [bar, step] = [element("progress", { max: 1, "aria-label": title }), element("p", { role: "status" })];
  const cancel = (event) => {
    event.preventDefault();
    return ask(`jobs/${job}/cancel`, {});
  };
  const stop = element("button", { className: "plain", onclick: cancel }, "Cancel");
  const dialog = element("dialog", { className: "card", oncancel: cancel }, element("h2", {}, title), bar, step, stop);
  document.body.append(dialog);
  dialog.showModal();
  try {
    for (;;) {
      const state = await ask(`jobs/${job}`);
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

/** Open an atlas that a job has made. Its notes are told there. @param {{file: string, notes: string[]} | null} made */
export function visit(made) {
  if (!made) return;
  sessionStorage.setItem("notes", made.notes.join(" "));
  location.assign(`?atlas=${encodeURIComponent(made.file)}`);
}
