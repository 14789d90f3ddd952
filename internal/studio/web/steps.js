"use strict";
// The case's steps, with their targets and the anchors on offer.
addEventListener("DOMContentLoaded", () => {
  const {byId, el, button, send} = studio;
  const list = byId("steps"), sheet = byId("sheet");
  let pressed = false;

  // What stands between backticks is a name from the suite.
  const note = text => el("p", {className: "note"}, text.split(/`([^`]+)`/).map((part, i) => i % 2 ? el("code", {}, part) : part));
  const brief = (text, className = "") => el("div", {className: "dim brief " + className, title: text}, text);

  function offerRow(step, offer, rank) {
    const accept = () => send("accept", {step, key: offer.key});
    // A name says more than its line does, and a line more than its pattern.
    const [first, second] = offer.kind == "log" ? [offer.line, offer.text] : [offer.text, offer.line];
    return el("div", {className: "offer"},
      el("code", {}, first),
      el("div", {className: "line"},
        el("span", {className: "tag"}, offer.kind), brief(second, "spring"),
        button("Expect this", accept, {className: rank ? "" : "main", ariaLabel: `Expect ${offer.text} after step ${step + 1}`})),
      offer.note && note(offer.note));
  }

  function stepRow(step, index) {
    const {target} = step, [best, ...others] = step.offers.map((offer, rank) => offerRow(index, offer, rank));
    const quiet = (label, onclick) => button(label, onclick, {className: "quiet", ariaLabel: `${label} step ${index + 1}`});
    const show = boxes => () => studio.draw("step", boxes);
    // A browser shows the picture that it has for an address, so another crop needs another address.
    const picture = target?.picture && studio.url(target.picture) + "&" + new URLSearchParams({name: target.name, ...target.box});
    return el("li", {
      className: step.verb == "expect" ? "expect" : "",
      onpointerenter: show(target?.box.w ? [{...target.box, label: target.name}] : []), onpointerleave: show([]),
    },
    el("div", {className: "line"},
      el("span", {className: "number dim"}, index + 1),
      el("span", {className: "spring"}, el("b", {}, step.verb), " ", el("code", {}, step.line || step.text)),
      picture && el("img", {src: picture, alt: "The picture of " + target.name}),
      target && step.frame && quiet("Adjust", () => adjust(step, index)),
      step.plain && quiet("Make secret", () => makeSecret(index)),
      quiet("Remove", () => send("remove-step", {step: index}))),
    step.line && brief(step.text),
    target?.advice && !target.widget && note(target.advice),
    step.notes.map(note), best,
    others.length > 0 && el("details", {}, el("summary", {}, `Other lines that followed (${others.length})`), others));
  }

  function makeSecret(step) {
    const name = studio.field("Variable", {value: "PASSWORD", required: true});
    const help = "The suite will hold only the variable's name, and reports will mask its value. Set it in the environment of later commands.";
    studio.ask("Make this text a secret", [el("p", {}, help), name.element], {
      Apply: () => send("make-secret", {step, name: name.input.value.trim()}),
    });
  }

  async function adjust({target, frame}, step) {
    const picture = el("img", {src: studio.url(frame) + "&at=" + Date.now()});
    try {
      await picture.decode();
    } catch {
      return studio.complain("The frame of this step is gone. Remove the step and record it again.");
    }
    const still = studio.still(picture, target.box), name = studio.field("Name", {value: target.name, required: true});
    const help = "A run looks for what is in the box. Drag a new box around the control, and leave out what moves or changes.";
    studio.ask("Adjust the target", [el("p", {}, help), still.element, name.element], {
      Apply: async () => (still.box == target.box || await send("adjust", {step, box: still.box})) &&
        (name.input.value == target.name || send("rename-target", {step, name: name.input.value.trim()})),
    });
  }

  // Only rows that changed are made anew, and none under a pressed button, whose click would be lost.
  function render() {
    if (pressed) return;
    const {steps} = studio.state.case, grew = steps.length > list.children.length;
    const atEnd = sheet.scrollHeight - sheet.scrollTop - sheet.clientHeight < 8;
    steps.forEach((step, index) => {
      const old = list.children[index], shows = JSON.stringify(step);
      if (old?.shows == shows) return;
      const row = Object.assign(stepRow(step, index), {shows}), focused = old?.contains(document.activeElement);
      if (old?.querySelector("details[open]")) row.querySelector("details")?.setAttribute("open", "");
      old ? old.replaceWith(row) : list.append(row);
      if (focused) Object.assign(row, {tabIndex: -1}).focus({preventScroll: true});
      studio.draw("step", []);
    });
    while (list.children.length > steps.length) {
      list.lastChild.remove();
      studio.draw("step", []);
    }
    byId("empty").hidden = steps.length > 0 || studio.state.busy;
    byId("busy").hidden = !studio.state.busy;
    byId("warnings").replaceChildren(...studio.state.warnings.map(note));
    if (atEnd || grew && !sheet.matches(":hover")) sheet.scrollTop = sheet.scrollHeight;
  }
  list.onpointerdown = event => { pressed = !event.button; };
  for (const end of ["pointerup", "pointercancel"]) {
    addEventListener(end, () => pressed && setTimeout(() => { pressed = false; render(); }));
  }
  studio.onState(render);
});
