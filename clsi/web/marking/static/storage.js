// What the browser keeps for this markbook. A browser may refuse, and the pages then work without it.

const PREFIX = `clsi/${document.body.dataset.letterbox}/`;

function trying(work, otherwise) {
  try {
    return work();
  } catch {
    return otherwise;
  }
}

export const storage = {
  get: (name) => trying(() => JSON.parse(localStorage.getItem(PREFIX + name)), null),
  // Whether it is kept.
  set: (name, value) => trying(() => localStorage.setItem(PREFIX + name, JSON.stringify(value)) ?? true, false),
  remove: (name) => trying(() => localStorage.removeItem(PREFIX + name)),
  all: (folder) => trying(() => Object.keys(localStorage), [])
    .filter((key) => key.startsWith(PREFIX + folder))
    .map((key) => storage.get(key.slice(PREFIX.length)))
    .filter(Boolean),
};
