"use strict";
// The page's head, the case's name and buttons, and the sentence that says what to do next.
addEventListener("DOMContentLoaded", () => {
  const {byId, send} = studio;
  const statuses = {launching: ["Starting", "SKIP"], running: ["Game running", "PASS"], lent: ["Running the case", "EVIDENCE"], ended: ["Game ended", "FAIL"]};
  const unsaved = () => studio.state?.case.steps.length > 0 && !studio.state.case.saved;
  let lastError = "", lastCases = "";
  let outdated = null; // the trial that the case has changed since

  function next({game, recording, conflict, trial, case: {id, steps, title, saved}}) {
    const verdict = trial?.results.find(result => result.case == id)?.verdict;
    if (game.status == "launching") return "The game is starting…";
    if (trial?.status == "paused") return "The case is paused. Press “Next step” to go on.";
    if (game.status == "lent") return "midwatch is playing the case. Watch what it finds on the screen.";
    if (game.status == "ended") return `${game.detail || "The game has ended."}\nPress “Restart the game” to go on. Your steps are kept.`;
    if (game.detail) return game.detail;
    if (conflict) return "A file of the suite was changed elsewhere. Press “Read the changed files”, then save again. Your steps are kept.";
    if (saved && verdict == "PASS" && trial.id != outdated) return `The case passed, and is part of the suite. ${recording ? "Click the game for more steps, or press" : "Press"} “New case” to record another.`;
    if (saved && verdict && trial.id != outdated) return `The case gave ${verdict}, and “Try it” says why. Adjust or remove the step at fault, and run it again.`;
    if (!recording) return "Recording is off, so you can play without adding steps. To go on with the case, press “Run”, or tick “Record” where it ends.";
    if (!steps.length) return "Click the game or press keys, as a player would. Each input becomes a step of the case.";
    if (saved) return "The case is saved. Press “Run” to try it, or “New case” to record another.";
    if (steps.at(-1).offers.length) return "The game logged something. Press “Expect this” if that line proves that the step worked.";
    if (!steps.some(step => step.verb == "expect")) return "Nothing is checked yet. Go on until the game logs something, or click a line of the log to expect it.";
    return title ? "Click the game for more steps, or press “Save”." : "Click the game for more steps, or give the case a title and press “Save”.";
  }

  // leave asks before steps that are not saved are thrown away.
  function leave(command, body) {
    const go = () => send(command, body);
    if (!unsaved()) return go();
    studio.ask("This case is not saved", [], {"Save it first": async () => await send("save") && go(), "Throw the changes away": go});
  }

  studio.onState(state => {
    if (unsaved()) outdated = state.trial?.id;
    const {game, case: current} = state, [status, tone] = statuses[game.status], sentence = next(state);
    document.title = `${state.suite} · midwatch studio`;
    byId("suite").textContent = state.suite;
    Object.assign(byId("status"), {textContent: status, className: "tag " + tone, title: game.detail});
    if (byId("next").textContent != sentence) byId("next").textContent = byId("next").title = sentence;
    byId("next").classList.toggle("FAIL", game.status == "ended" || state.conflict);
    byId("tools").disabled = game.status != "running";
    byId("recording").checked = state.recording;
    byId("relaunch").disabled = game.status == "launching" || game.status == "lent";
    byId("relaunch").classList.toggle("main", game.status == "ended");
    for (const name of ["title", "id"]) {
      if (document.activeElement != byId(name)) byId(name).value = current[name];
    }
    byId("at").textContent = current.at && `begins on screen “${current.at}”`;
    byId("save").disabled = game.status == "lent";
    byId("save").classList.toggle("main", unsaved());
    byId("saved").textContent = unsaved() ? "Not saved yet" : current.saved && current.steps.length ? "Saved" : "";
    byId("reload").hidden = !state.conflict;
    if (lastCases != (lastCases = JSON.stringify(state.cases))) {
      byId("cases").replaceChildren(new Option("Open a case…", ""), ...state.cases.map(({id, title}) => new Option(title ? `${id}: ${title}` : id, id)));
      byId("cases").hidden = !state.cases.length;
    }
    if (lastError != (lastError = state.error) && state.error) studio.complain(state.error);
  });

  for (const name of ["title", "id"]) byId(name).onchange = event => send("name-case", {[name]: event.target.value.trim()});
  for (const name of ["save", "reload", "relaunch"]) byId(name).onclick = () => send(name);
  byId("recording").onchange = event => send("record", {on: event.target.checked});
  byId("new-case").onclick = () => leave("new-case");
  byId("cases").onchange = ({target}) => {
    const id = target.value;
    target.value = "";
    leave("open-case", {id});
  };
});
