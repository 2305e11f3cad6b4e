// Every request to clsi goes through here.

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status; // 0 where no answer came
  }
}

// `form` is "json", "text" or "blob".
export async function ask(address, form, options = {}) {
  let response, body;
  try {
    response = await fetch(address, options);
    const isJson = response.headers.get("Content-Type") === "application/json";
    body = await response[response.ok ? form : isJson ? "json" : "text"]();
  } catch {
    throw new Refusal(document.body.dataset.unreachable, 0);
  }
  if (!response.ok) throw new Refusal(body.error ?? body, response.status);
  return { response, body };
}

export const askJson = async (address, options) => (await ask(address, "json", options)).body;

// Run `look` again and again, while the tab is in view.
export async function watch(look, pause) {
  for (;;) {
    await new Promise((resume) => setTimeout(resume, pause));
    if (!document.hidden) await look();
  }
}
