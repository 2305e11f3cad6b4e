// A text field for one field of her work. What she is typing is never overwritten, and it is saved against the
// version that she began from, so that another tab's text is not overwritten either.
import { desk } from "./desk.js";

// Safari ends a composition before the key that ends it arrives, and marks that key with 229.
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

export class TypedField {
  isTouched = false;
  isComposing = false;
  #timer = null;
  #version = null;

  // `shown()` gives the text for the work as it stands. `save(text, versions)` makes the change, or gives false.
  // With no `pause` in milliseconds, it is saved when she leaves it.
  constructor(element, field, { shown, save, pause = null }) {
    Object.assign(this, { element, field, shown, save, pause });
    element.addEventListener("input", () => this.touch());
    element.addEventListener("compositionstart", () => (this.isComposing = true));
    element.addEventListener("compositionend", () => {
      this.isComposing = false;
      this.touch();
    });
    element.addEventListener("blur", () => document.hasFocus() && this.commit());
    desk.onLeave(() => {
      if (this.isComposing) element.blur(); // which ends the word, so that it stays in this essay
      return this.commit() && !this.isComposing;
    });
    desk.onDraw(() => this.#draw());
  }

  touch() {
    this.isTouched = true;
    clearTimeout(this.#timer);
    if (this.pause && !this.isComposing) this.#timer = setTimeout(() => this.commit(), this.pause);
  }

  // Text that is refused stays in the field, to be put right.
  commit() {
    clearTimeout(this.#timer);
    if (!this.isTouched || this.isComposing) return true;
    this.isTouched = false;
    this.isTouched = this.save(this.element.value, { [this.field]: this.#version }) === false;
    return !this.isTouched;
  }

  abandon() {
    clearTimeout(this.#timer);
    this.isTouched = false;
    this.#draw();
  }

  #draw() {
    if (this.isTouched || this.isComposing) return;
    this.#version = desk.version(this.field);
    if (this.element.value !== this.shown()) this.element.value = this.shown();
  }
}
