// The essay in hand: its view from the book, with the teacher's latest edits on top, and her undo history.
//
// Her work is a set of named fields, which book/work.py lists. A module reads one with `desk.work(field)`, sets
// it with `desk.change({ [field]: value })`, and draws in `desk.onDraw`. Saving, undo and conflicts follow.
import { outbox, pending, post } from "./outbox.js";
import { address, askJson } from "./server.js";
import { $ } from "./words.js";

const PATIENCE = 10_000; // milliseconds
const fetchView = (essay, stamp = "") => askJson(address(`/essays/${essay}/view?stamp=${stamp}`), { signal: AbortSignal.timeout(PATIENCE) });
const isSame = (one, other) => JSON.stringify(one ?? null) === JSON.stringify(other ?? null);

class Desk {
  view = JSON.parse($("desk").dataset.view);
  history = { undo: [], redo: [] }; // of { essay, values, kind }
  #saved = []; // confirmed edits, which a view that was fetched before them lacks
  #written = new Map(); // by essay and field: the version that this tab last wrote
  #ahead = new Map(); // by essay: a neighbour's view
  #drawers = [];
  #typists = [];
  #asked = 0; // counts the requests for a view, so that a late answer never replaces a newer one

  constructor() {
    outbox.addEventListener("saved", ({ detail }) => this.#saved.push(detail));
  }

  // `draw(view, isNew)` is called whenever anything may have changed. `isNew` is for another essay.
  onDraw(draw) {
    this.#drawers.push(draw);
  }

  draw(isNew = false) {
    for (const draw of this.#drawers) draw(this.view, isNew);
  }

  // `commit()` turns what is half typed into a change. If it gives false, the essay stays in hand.
  onLeave(commit) {
    this.#typists.push(commit);
  }

  commit() {
    return this.#typists.map((commit) => commit()).every((done) => done !== false);
  }

  #latest(field, view = this.view) {
    const edits = [...this.#saved.filter((edit) => edit.essay === view.id && edit.version > view.version), ...pending()];
    const sets = (change) => change.field === field;
    const edit = edits.findLast(({ essay, changes }) => essay === view.id && changes.some(sets));
    if (edit) return { value: edit.changes.find(sets).value, version: edit.id };
    return { value: view.work[field] ?? null, version: view.versions[field] ?? null };
  }

  work(field) {
    return this.#latest(field).value;
  }

  version(field) {
    return this.#latest(field).version;
  }

  // Set fields of the essay in hand, as one step of undo.
  //   about     says what it is, should it not be saved
  //   kind      names changes that are undone together when they follow each other
  //   versions  has those that she was looking at, by field, where they may be older than the desk's
  change(values, { about = "", kind = null, versions = {} } = {}) {
    const before = this.#write(values, versions, about), { undo, redo } = this.history, last = undo.at(-1);
    if (before) {
      redo.length = 0;
      if (kind && last?.kind === kind && last.essay === this.view.id) last.values = { ...before, ...last.values };
      else undo.push({ essay: this.view.id, values: before, kind });
    }
    this.draw();
  }

  // The same for what the page notes by itself, which is neither undone nor told of.
  note(values) {
    this.#write(values, {}, null);
  }

  // What to add to a change that finishes the essay: the findings stay as she sees them now.
  finishing() {
    return this.work("finished") ? {} : { finished: this.view.shown };
  }

  // It gives the values that were replaced, if any were.
  #write(values, versions, about) {
    const { id: essay, label } = this.view;
    const fields = Object.keys(values).filter((field) => !isSame(values[field], this.work(field)));
    if (!fields.length) return null;
    const before = Object.fromEntries(fields.map((field) => [field, this.work(field)]));
    const changes = fields.map((field) => ({ field, value: values[field], version: field in versions ? versions[field] : this.version(field) }));
    const edit = post(essay, changes, about === null ? null : `${label} ${about}`.trim());
    for (const field of fields) this.#written.set(`${essay} ${field}`, edit.id);
    return before;
  }

  // `direction` is "undo" or "redo". It goes to the essay that it is about.
  async travel(direction) {
    const stack = this.history[direction];
    if (!this.commit() || !stack.length) return false;
    const { essay, values } = stack.at(-1);
    try {
      if (essay !== this.view.id && !(await this.open(essay))) return false;
    } catch (error) {
      if (error.status === 404) stack.pop(); // a deleted essay must not bar the way to the steps before it
      throw error;
    }
    stack.pop();
    const versions = Object.fromEntries(Object.keys(values).map((field) => [field, this.#written.get(`${essay} ${field}`)]));
    const before = this.#write(values, versions, "");
    if (before) this.history[direction === "undo" ? "redo" : "undo"].push({ essay, values: before });
    this.draw();
    return true;
  }

  // Whether she may leave the essay. One that has her mark or her comment is then finished.
  leave() {
    if (!this.commit()) return false;
    if (this.work("mark") || this.work("comment") !== null) this.note(this.finishing());
    return true;
  }

  // Whether that essay is now in hand.
  async open(essay) {
    if (!this.leave()) return false;
    const view = this.#ahead.get(essay) ?? (await fetchView(essay));
    if (!this.leave()) return false;
    this.#asked++;
    this.#ahead.set(this.view.id, this.view);
    this.view = view;
    this.draw(true);
    return true;
  }

  // `way` is "previous", "next" or "unmarked".
  neighbour(way) {
    const { neighbours } = this.view;
    if (way !== "unmarked") return neighbours[way];
    const isMarked = (id) => this.#latest("mark", { id, version: neighbours.versions[id], work: {}, versions: {} }).value;
    return neighbours.unmarked.find((id) => !isMarked(id)) ?? null;
  }

  // The book's latest, and then the essays that she may go to next.
  async refresh() {
    const asked = ++this.#asked, latest = await fetchView(this.view.id, this.view.stamp);
    if (asked !== this.#asked) return;
    const view = latest.id ? (this.view = latest) : this.view;
    this.draw();
    const near = new Set(["unmarked", "next", "previous"].map((way) => this.neighbour(way)).filter(Boolean));
    for (const essay of this.#ahead.keys()) if (!near.has(essay)) this.#ahead.delete(essay);
    for (const essay of near) {
      if (asked === this.#asked && this.#ahead.get(essay)?.stamp !== view.stamp) this.#ahead.set(essay, await fetchView(essay));
    }
  }
}

export const desk = new Desk();
