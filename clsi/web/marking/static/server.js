// Every request to clsi goes through here.
//
// The first step of an address is a key, which is new at each start. A page that is opened after a restart
// leaves its key in the browser's storage, so that the tabs which were left open can go on.
import { storage } from "./storage.js";
import { say } from "./words.js";

const FORBIDDEN = 403;
const keyOf = (path) => path.split("/")[1];
storage.set("key", keyOf(location.pathname));

// The address of a path such as "/essays/3".
export const address = (path) => `/${storage.get("key") ?? keyOf(location.pathname)}${path}`;

// An address that the server wrote into the page, with today's key.
export function renewed(written) {
  const { pathname, search, hash } = new URL(written, location);
  return address(pathname.slice(keyOf(pathname).length + 1)) + search + hash;
}

// `form` is "json", "text" or "blob". An error has a message for the teacher, and a status unless no answer came.
export async function ask(to, form, options = {}) {
  let response, body;
  try {
    response = await fetch(to, { ...options, headers: { Accept: "application/json", "Clsi-Book": document.body.dataset.letterbox, ...options.headers } });
    const isJson = response.headers.get("Content-Type") === "application/json";
    body = response.ok ? await response[form]() : isJson ? await response.json() : {};
  } catch {
    throw new Error(say("unreachable"));
  }
  if (response.ok) return { response, body };
  const { status } = response, message = body.error ?? say(status === FORBIDDEN ? "restarted" : "unreachable");
  throw Object.assign(new Error(message), { status, question: body.question });
}

export const askJson = async (to, options) => (await ask(to, "json", options)).body;

export const postJson = (to, value, options) =>
  askJson(to, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(value), ...options });

// Run `look` again and again, while the tab is in view.
export async function watch(look, pause) {
  for (;;) {
    await new Promise((resume) => setTimeout(resume, pause));
    if (!document.hidden) await look();
  }
}
