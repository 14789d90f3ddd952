"use strict";
// Dialogs: a question, and a still picture on which a box is dragged.

// ask opens a dialog with one button for each action, a label and a function. It closes once that resolves to true.
studio.ask = (title, content, actions) => {
  const {el, button} = studio;
  const refusal = el("p", {className: "notice FAIL", role: "alert", hidden: true});
  const buttons = Object.keys(actions).map((label, i) => el("button", {className: i ? "" : "main"}, label));
  const dialog = el("dialog", {className: "ask", ariaLabel: title, onclose: () => dialog.remove()},
    el("form", {onsubmit}, el("h2", {}, title), content, refusal,
      el("div", {className: "line"}, buttons, el("span", {className: "spring"}), button("Cancel", () => dialog.close()))));

  async function onsubmit(event) {
    event.preventDefault();
    event.submitter.disabled = true;
    if (await actions[event.submitter.textContent]()) return dialog.close();
    event.submitter.disabled = refusal.hidden = false;
    refusal.textContent = studio.byId("problem-text").textContent;
    studio.complain("");
  }
  document.body.append(dialog);
  dialog.showModal();
};

// still copies a canvas or a loaded image, for a box to be dragged on. Its box is null until there is one.
studio.still = (source, box = null) => {
  const size = {width: source.width, height: source.height};
  const canvas = studio.el("canvas", size), still = {element: studio.el("div", {className: "still"}), box};
  const show = shown => still.element.replaceChildren(canvas, shown ? studio.outline(shown, size) : "");
  let from = null;
  function dragged(event) {
    const to = studio.pointAt(event, canvas, size);
    return {x: Math.min(from.x, to.x), y: Math.min(from.y, to.y), w: Math.abs(to.x - from.x) + 1, h: Math.abs(to.y - from.y) + 1};
  }
  Object.assign(still.element, {
    onpointerdown(event) {
      from = studio.pointAt(event, canvas, size);
      still.element.setPointerCapture(event.pointerId);
    },
    onpointermove(event) { if (from) show(dragged(event)); },
    onpointerup(event) {
      const drawn = from && dragged(event);
      if (drawn?.w > 3 && drawn.h > 3) still.box = drawn; // Less is a slip of the hand.
    },
    onlostpointercapture() { from = null; show(still.box); },
  });
  canvas.getContext("2d").drawImage(source, 0, 0);
  show(box);
  return still;
};

// field is a labelled text input.
studio.field = (label, properties) => {
  const input = studio.el("input", {className: "spring", autocomplete: "off", spellcheck: false, ...properties});
  return {input, element: studio.el("label", {className: "line"}, label, input)};
};
