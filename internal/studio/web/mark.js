"use strict";
// What the user points out: screens, popups, snapshots and lines of the log.
addEventListener("DOMContentLoaded", () => {
  const {byId, el, send, ask} = studio;

  function mark(command, title, help, boxed) {
    byId(command).onclick = () => {
      const still = boxed && studio.still(byId("screen")), name = studio.field("Name", {placeholder: "Made up if left empty"});
      ask(title, [el("p", {}, help), still?.element, name.element], {[title]: () => send(command, {name: name.input.value.trim(), box: still?.box})});
    };
  }
  mark("mark-screen", "Mark this screen", "A case can start on a marked screen. Drag a box around something that only this screen shows, or let midwatch choose.", true);
  mark("mark-popup", "Mark this popup", "A run closes a marked popup whenever it shows. Drag a box around the button that closes it.", true);
  mark("snapshot", "Add a snapshot", "Every run keeps a picture of the screen at this step, and tells you when it has changed.");

  const log = mountLog(byId("log"), studio.socket("/log"), (line, mark) => {
    const pick = as => () => {
      log.follow();
      return send("pick", {line, mark, as});
    };
    ask("Use this log line", [
      el("pre", {}, line),
      el("p", {}, "Expect it, and the case passes only if the step that it followed makes the game write such a line. " +
        "Or show midwatch how this game logs a call to its server or a change of state, so that it offers those first."),
    ], {"Expect it": pick("expect"), "It is a server call": pick("rpc"), "It is a change of state": pick("state")});
  });
  // Whoever plays on wants to see what the game says to that.
  for (const input of ["pointerdown", "keydown"]) byId("screen").addEventListener(input, log.follow);
});
