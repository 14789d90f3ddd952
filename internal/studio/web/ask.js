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

// dragBox lets a box be dragged on the picture that ends a frame. It outlines the box, and gives it to onBox.
studio.dragBox = (frame, label, onBox, box) => {
  const picture = frame.lastChild, size = () => ({width: picture.naturalWidth ?? picture.width, height: picture.naturalHeight ?? picture.height});
  let from = null;
  function show(shown) {
    picture.nextSibling?.remove();
    if (shown) frame.append(studio.outline({...shown, label}, size()));
  }
  function dragged(event) {
    const to = studio.pointAt(event, picture, size());
    return {x: Math.min(from.x, to.x), y: Math.min(from.y, to.y), w: Math.abs(to.x - from.x) + 1, h: Math.abs(to.y - from.y) + 1};
  }
  frame.onpointerdown = event => {
    if (event.button || !size().width) return;
    from = studio.pointAt(event, picture, size());
    frame.setPointerCapture(event.pointerId);
  };
  frame.onpointermove = event => { if (from) show(dragged(event)); };
  frame.onpointerup = event => {
    const drawn = from && dragged(event);
    if (drawn?.w > 3 && drawn.h > 3) onBox(box = drawn); // Less is a slip of the hand.
    from = null;
  };
  frame.onlostpointercapture = () => { from = null; show(box); };
  show(box);
};

// still copies a canvas or a loaded image, for a box to be dragged on. Its box is null until there is one.
studio.still = (source, box = null) => {
  const canvas = studio.el("canvas", {width: source.width, height: source.height});
  const still = {element: studio.el("div", {className: "still"}, canvas), box};
  canvas.getContext("2d").drawImage(source, 0, 0);
  studio.dragBox(still.element, "", drawn => { still.box = drawn; }, box);
  return still;
};

// field is a labelled text input.
studio.field = (label, properties) => {
  const input = studio.el("input", {className: "spring", autocomplete: "off", spellcheck: false, ...properties});
  return {input, element: studio.el("label", {className: "line"}, label, input)};
};
