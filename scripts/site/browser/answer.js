// What exercises, pencil problems and playgrounds share: the record, the wait and the reply.
import { all, make } from "./dom.js";
import { editor } from "./editor.js";
import * as python from "./python.js";
import * as store from "./store.js";

const UNSAVED = "This browser does not let the page keep your work. Download it before you leave.";

export class Answer {
  constructor(box) {
    this.box = box;
    this.replyBox = box.querySelector(".fnn-reply");
    this.busy = false;
    // Python loads while the visitor types. If that fails, the check tries again and says why.
    box.addEventListener("focusin", () => python.start().catch(() => {}), { once: true });
  }

  get record() {
    return this.box.dataset.key ? store.read(this.box.dataset.key) : null;
  }

  set record(record) {
    const kept = !this.box.dataset.key || store.save(this.box.dataset.key, record);
    this.box.dataset.status = record?.reply?.verdict?.status ?? "";
    if (!kept && !this.box.querySelector(".fnn-unsaved")) {
      this.replyBox.after(make("p", { className: "fnn-note fnn-unsaved" }, UNSAVED));
    }
  }

  // Call `restore` now, and whenever another tab changes the record.
  restoreWith(restore) {
    const both = () => {
      const record = this.record;
      this.restoring = true;
      restore(record);
      this.restoring = false;
      this.box.dataset.status = record?.reply?.verdict?.status ?? "";
      this.show(record?.reply);
    };
    both();
    store.watch(this.box.dataset.key, both);
  }

  // The reply stays in sight while the visitor acts on it, but it no longer counts.
  edited(record) {
    if (this.restoring) return;
    this.record = record;
    this.replyBox.classList.add("fnn-stale");
  }

  // Turn the cell's code into an editor. Its plain copy is kept, for printing and for later cells.
  edit(label, run) {
    const holder = this.box.querySelector(".fnn-source");
    const plain = holder.querySelector("pre");
    const published = plain.textContent.trimEnd();
    const changed = () => {
      plain.textContent = code.source;
      this.edited(code.source === published ? null : { source: code.source });
    };
    const code = editor(holder, published, label, { changed, run });
    this.restoreWith((record) => (code.source = record?.source ?? published));
    this.box.querySelector("[data-reset]")?.addEventListener("click", () => {
      code.source = published; // Ctrl+Z brings the work back
      this.show(null);
      code.focus();
    });
    return code;
  }

  // The code of the cells before this one, from which Python takes the names that it needs.
  get earlier() {
    const before = (pre) => pre.compareDocumentPosition(this.box) === Node.DOCUMENT_POSITION_FOLLOWING;
    return all(".cell_input pre, .fnn-source pre")
      .filter(before)
      .map((pre) => ({ source: pre.textContent, own: Boolean(pre.closest(".fnn-source")) }));
  }

  // Returns Python's reply, or nothing if there is none.
  async ask(name, parameters) {
    if (this.busy) return undefined;
    this.busy = true;
    const [words, bar] = [make("span"), make("progress", { ariaHidden: "true" })];
    const stop = make("button", { type: "button", className: "fnn-button", hidden: true }, "Stop");
    stop.addEventListener("click", () => {
      python.stop("Stopped.");
      this.box.querySelector("[data-run]").focus();
    });
    this.replyBox.classList.remove("fnn-stale");
    this.replyBox.replaceChildren(make("p", { className: "fnn-waiting" }, bar, words, stop));
    try {
      const reply = await python.ask(name, parameters, ({ text, share, queued }) => {
        if (words.textContent !== text) words.textContent = text;
        if (share) bar.value = share;
        else bar.removeAttribute("value");
        stop.hidden = Boolean(queued);
      });
      this.show(reply);
      return reply;
    } catch (error) {
      this.say(error.message);
      return undefined;
    } finally {
      this.busy = false;
    }
  }

  say(text) {
    this.replyBox.classList.remove("fnn-stale");
    this.replyBox.replaceChildren(make("p", { className: "fnn-note" }, text));
  }

  show(reply) {
    this.replyBox.classList.remove("fnn-stale");
    this.replyBox.innerHTML = (reply?.verdict?.html ?? "").replace(
      /(?<=equation\s+)\((\d+\.\d+)\)/gi,
      (cited, number) =>
        number in COURSE.equations
          ? `<a class="fnn-cited" href="${COURSE.equations[number]}">${cited}</a>`
          : cited,
    );
    if (reply?.printed) this.replyBox.prepend(make("pre", { className: "fnn-printed" }, reply.printed));
    window.dispatchEvent(new Event("fnn-changed"));
  }
}
