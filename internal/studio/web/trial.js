"use strict";
// The trial section: runs or steps through the case, and shows what each step saw.
(() => {
  const {el, button} = studio;
  const section = studio.byId("trial");
  const run = button("Run", () => studio.send("run"), {id: "trial-run", className: "main", title: "Save the case, and run it from a cold start"});
  const stepThrough = button("Step through", () => studio.send("run", {stepping: true}), {id: "trial-stepping", title: "Run it, with a pause ahead of each input"});
  const next = button("Next step", () => studio.send("step", {stepping: true}), {id: "trial-next", className: "main"});
  const rest = button("Run the rest", () => studio.send("step"), {id: "trial-rest"});
  const stop = button("Stop", () => studio.send("stop"), {id: "trial-stop"});
  const status = el("div", {id: "trial-status", role: "status"}), list = el("ol", {id: "trial-steps"}), seen = el("div", {id: "trial-seen"});
  section.className = "card";
  section.append(el("div", {className: "line"}, el("h2", {className: "spring"}, "Try it"), run, stepThrough, next, rest, stop), status, seen, list);
  let shown = "", pictured = "", chosen = null;

  const boxesOf = look => (look?.boxes ?? []).map(([x, y, w, h], i) => ({
    x, y, w, h,
    tone: !look.found ? "FAIL" : look.boxes.length > 1 ? "SKIP" : "PASS",
    label: i ? "also" : `${look.target}${look.found ? "" : ": near miss"}${look.score ? " " + look.score.toFixed(2) : ""}`,
  }));
  const words = step => `${step.verb} ${step.what}`.trim();

  function summary(trial) {
    const last = trial.steps.at(-1);
    const doing = {running: last ? `Running ${trial.case}…` : "Launching the game…", paused: last && `Paused ahead of: ${words(last)}`, stopping: "Stopping…"}[trial.status];
    return [
      doing && el("p", {}, doing),
      ...trial.problems.map(problem => el("p", {className: "result"}, el("b", {className: "tag loud FAIL"}, "FAULT"), " ", problem)),
      // The case's own verdict comes first, lest a PASS of one before it be taken for that.
      ...trial.results.toReversed().map(r => el("p", {className: "result"}, el("b", {className: "tag loud " + r.verdict}, r.verdict), ` ${r.case}: `, r.detail)),
      trial.stepped && !doing && el("p", {className: "dim"}, "The game went on during the pauses. Press Run to see the case at a night's pace."),
    ].filter(Boolean);
  }

  function row(trial, step) {
    const part = step.part !== "case" ? step.part : step.case !== trial.case && step.case;
    const look = step.look && el("span", {className: step.look.found ? "dim" : "missed"}, " " + step.look.said);
    const choose = () => { chosen = {id: trial.id, n: step.n}; picture(trial); };
    return el("li", {title: step.place}, part && el("span", {className: "dim"}, part + ": "),
      step.pictured ? button(words(step), choose, {className: "link", title: "Show the frame that it saw"}) : words(step), look);
  }

  // picture shows the frame of the step that was chosen or, at the end, of the last that missed its target.
  function picture(trial) {
    const step = chosen?.id === trial.id ? trial.steps.find(s => s.n === chosen.n) : trial.status === "ended" && trial.steps.findLast(s => s.pictured && !s.look.found);
    const path = step ? `/picture/trial/${trial.id}/${step.n}` : "";
    if (path === pictured) return;
    pictured = path;
    if (!step) return seen.replaceChildren();
    const onload = () => seen.scrollIntoView({block: "nearest"});
    const [width, height] = step.look.size;
    seen.replaceChildren(el("figure", {},
      el("div", {className: "framed"}, el("img", {src: studio.url(path), alt: "The frame that the step saw", onload}),
        boxesOf(step.look).map(box => studio.outline(box, {width, height}))),
      el("figcaption", {}, `${step.look.target}: ${step.look.said}`)));
  }

  studio.onState(({trial, case: draft}) => {
    const live = !!trial && trial.status !== "ended", paused = trial?.status === "paused";
    run.hidden = stepThrough.hidden = live;
    run.disabled = stepThrough.disabled = !draft.steps.length;
    next.hidden = rest.hidden = !(live && trial.stepped);
    next.disabled = rest.disabled = !paused;
    stop.hidden = !live;
    const text = JSON.stringify(trial);
    if (text === shown) return;
    shown = text;
    trial ??= {steps: [], results: [], problems: []};
    status.replaceChildren(...summary(trial));
    list.replaceChildren(...trial.steps.map(step => row(trial, step)));
    if (live) list.scrollTop = list.scrollHeight;
    // A match stays drawn while its step's expects are waited for.
    studio.draw("trial", live ? boxesOf(trial.steps.findLast(step => step.look || step.verb !== "expect")?.look) : []);
    picture(trial);
  });
})();
