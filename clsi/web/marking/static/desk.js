// The essay in hand, and the teacher's changes on their way to the book.
//
// A change is a function that alters a copy of the saved work. Changes are saved in order, one request at a
// time. One that fails stays at the head of the queue, and nothing leaves the essay until the queue is empty.
import { askJson } from "./server.js";

const REFUSED = 400, CONFLICT = 409;

export class Desk {
  queue = [];
  history = { undo: [], redo: [] }; // of { address, work }
  versions = new Map(); // by address: the version that this tab last saw
  failure = null; // why the head of the queue is not saved
  outdated = false; // another tab has saved this essay since
  #saving = null;
  #ahead = new Map(); // by address: a promise of a neighbour's view, or of null
  #isEarly = false; // the view in hand was fetched ahead, and the class may have moved on since

  // `show` is called whenever anything here has changed.
  constructor(view, show) {
    this.show = show;
    this.#adopt(view);
  }

  // `kind` names changes that are undone together when they follow each other.
  // The promise gives the reason if the book refuses the change, and null once it is saved or dropped.
  change(alter, { kind = null, from = null } = {}) {
    const done = new Promise((settle) => this.queue.push({ alter, kind, from, settle }));
    this.save();
    return done;
  }

  // Whether everything is saved.
  async save() {
    do await (this.#saving ??= this.#drain().finally(() => (this.#saving = null)));
    while (this.queue.length && !this.failure && !this.outdated);
    return !this.queue.length;
  }

  async #drain() {
    while (this.queue.length && !this.outdated) {
      const step = this.queue[0], { address, version, work: before } = this.view;
      const work = structuredClone(before);
      step.alter(work);
      this.show("saving");
      try {
        if (JSON.stringify(work) !== JSON.stringify(before)) {
          const body = JSON.stringify({ ...work, version });
          this.view = await askJson(`${address}/view`, { method: "PUT", headers: { "Content-Type": "application/json" }, body });
          this.versions.set(address, this.view.version);
          this.#isEarly = false;
          if (JSON.stringify(work.decisions) !== JSON.stringify(before.decisions)) this.#ahead.clear(); // a rejection reaches other essays
          if (JSON.stringify(this.view.work) !== JSON.stringify(before)) this.#remember(step, { address, work: before, kind: step.kind });
        }
        this.failure = null;
        this.queue.shift().settle(null);
        this.show(this.queue.length ? "saving" : step.from === "undo" ? "undone" : "saved");
      } catch (error) {
        this.outdated = error.status === CONFLICT;
        this.failure = [REFUSED, CONFLICT].includes(error.status) ? null : error.message;
        if (error.status !== REFUSED) break;
        this.queue.shift().settle(error.message);
        this.show("unsaved");
      }
    }
    if (this.queue.length) this.show("unsaved");
  }

  #remember({ from, kind }, entry) {
    const { undo, redo } = this.history, last = undo.at(-1);
    if (!from) redo.length = 0;
    if (from === "undo") redo.push(entry);
    else if (!(kind && last?.kind === kind && last.address === entry.address)) undo.push(entry);
  }

  // `direction` is "undo" or "redo". It goes to the essay that it is about.
  async travel(direction) {
    const stack = this.history[direction], entry = stack.at(-1);
    if (!entry || !(await this.open(entry.address)) || stack.at(-1) !== entry) return;
    stack.pop();
    this.change((work) => Object.assign(work, entry.work), { from: direction });
    await this.save();
  }

  async open(address) {
    if (!(await this.save())) return false;
    const early = await this.#ahead.get(address), view = early ?? (await askJson(`${address}/view`));
    if (this.queue.length) return this.open(address);
    if (early) early.parts.progress = this.view.parts.progress;
    this.#adopt(view);
    this.#isEarly = Boolean(early);
    this.show("");
    return true;
  }

  // `way` is "previous", "next" or "unmarked".
  async neighbour(way) {
    if (this.#isEarly) await this.refresh();
    return this.view.neighbours[way];
  }

  // Fetch the essays that she may go to next. If that fails, the move asks again and says why.
  async askAhead() {
    if (this.#isEarly) await this.refresh();
    for (const address of Object.values(this.view.neighbours)) {
      if (address && !this.#ahead.has(address)) this.#ahead.set(address, askJson(`${address}/view`).catch(() => null));
    }
  }

  // The machine's latest. Another tab's work is never taken over unasked.
  async refresh() {
    const asked = this.view, view = await askJson(`${asked.address}/view`);
    if (this.view !== asked || this.queue.length) return;
    if (view.version === asked.version) this.view = view;
    else this.outdated = true;
    this.#isEarly = false;
    this.show();
  }

  // After a conflict or a failure: take the book's version, with or without the waiting changes on top.
  async resolve(keepChanges) {
    const view = await askJson(`${this.view.address}/view`).catch((error) => {
      if (keepChanges || this.outdated) throw error;
      return this.view;
    });
    if (!keepChanges) for (const step of this.queue.splice(0)) step.settle(null);
    this.#adopt(view);
    if (await this.save()) this.show(keepChanges ? "saved" : "");
  }

  // Undoing past another tab's save would overwrite it.
  #adopt(view) {
    if ((this.versions.get(view.address) ?? view.version) !== view.version) {
      for (const stack of Object.values(this.history)) {
        stack.splice(0, Infinity, ...stack.filter((entry) => entry.address !== view.address));
      }
    }
    this.versions.set(view.address, view.version);
    this.#ahead.clear();
    Object.assign(this, { view, failure: null, outdated: false });
  }
}
