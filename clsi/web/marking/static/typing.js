// A text field that is saved as it is typed in, but never in the middle of an input method's word.

// Safari ends a composition before the key that ends it arrives, and marks that key with 229.
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

export class Field {
  #timer = null;
  #composing = false;
  #saves = 0; // under way
  #touched = false; // since the last save began

  // `save` takes the text, and gives a promise of a refusal or null. With no `pause`, it waits for `commit`.
  constructor(element, save, pause = null) {
    Object.assign(this, { element, save });
    const typed = () => {
      this.#touched = true;
      clearTimeout(this.#timer);
      if (pause && !this.#composing) this.#timer = setTimeout(() => this.commit(), pause);
    };
    element.addEventListener("input", typed);
    element.addEventListener("compositionstart", () => (this.#composing = true));
    element.addEventListener("compositionend", () => {
      this.#composing = false;
      typed();
    });
    element.addEventListener("blur", () => this.commit());
  }

  get isTouched() {
    return this.#touched || this.#composing;
  }

  // Text that is refused stays in the field, to be put right.
  async commit() {
    clearTimeout(this.#timer);
    if (!this.#touched || this.#composing) return;
    this.#touched = false;
    this.#saves++;
    const refusal = await this.save(this.element.value);
    if (!--this.#saves && refusal) this.#touched = true;
  }

  // What is being typed is never overwritten.
  show(text) {
    if (!this.isTouched && !this.#saves && this.element.value !== text) this.element.value = text;
  }

  abandon() {
    clearTimeout(this.#timer);
    this.#touched = false;
  }
}
