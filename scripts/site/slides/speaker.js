// The speaker's window shows a copy of the deck in a frame. reveal.js keeps the two at one slide.
// This gives the copy the keys of keys.js, and lets its controls move those that the hall sees.

// Of a key, the window passes on only its keyCode. Firefox has codes of its own for + and −.
const KEY_CODES = {
  27: "Escape", 32: " ", 33: "PageUp", 34: "PageDown",
  37: "ArrowLeft", 38: "ArrowUp", 39: "ArrowRight", 40: "ArrowDown",
  61: "+", 107: "+", 171: "+", 187: "+", 109: "-", 173: "-", 189: "-",
};

// reveal.js asks this before it acts on a key. A real event has been through `route` already.
function keyboardCondition(event) {
  return event instanceof Event || !takeKey(KEY_CODES[event.keyCode]);
}

function shareControls() {
  const controls = all(document, ".fnn-control");
  const fields = (control) => all(control, "input, select");
  if (Reveal.isSpeakerNotes()) {
    controls.forEach((control, moved) => {
      const send = () => {
        const values = fields(control).map(({ value, checked }) => ({ value, checked }));
        parent.opener?.postMessage({ moved, values }, "*"); // a file has no origin to name
      };
      for (const event of ["input", "click"]) control.addEventListener(event, send);
    });
  } else {
    window.addEventListener("message", ({ source, data }) => {
      const control = source?.parent?.opener === window && controls[data?.moved];
      if (!control) return;
      fields(control).forEach((field, i) => Object.assign(field, data.values[i]));
      control.dispatchEvent(new Event("input"));
    });
  }
}
