// Every request to clsi goes through here.

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status; // 0 where no answer came
  }
}

export async function ask(address, options = {}) {
  let response, body;
  try {
    response = await fetch(address, options);
    body = await response.blob();
  } catch {
    throw new Refusal(document.body.dataset.unreachable, 0);
  }
  if (response.ok) return { response, body };
  const text = await body.text();
  throw new Refusal(body.type === "application/json" ? JSON.parse(text).error : text, response.status);
}

export async function askJson(address, options) {
  return JSON.parse(await (await ask(address, options)).body.text());
}

// Run `look` again and again, while the tab is in view.
export async function watch(look, pause) {
  for (;;) {
    await new Promise((resume) => setTimeout(resume, pause));
    if (!document.hidden) await look();
  }
}
