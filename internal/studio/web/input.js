"use strict";
// The pointer and the keyboard on the live screen become inputs to the game.
addEventListener("DOMContentLoaded", () => {
  const {byId, send, pointAt} = studio;
  const screen = byId("screen"), text = byId("text");
  const slip = 8; // CSS pixels that the pointer may move in a tap
  const longPress = 600, wheelRest = 200; // ms
  const running = () => studio.state?.game.status == "running";
  let press = null, wheel = null;

  mountScreen(screen, studio.url("/screen"), studio.resize);
  studio.onState(() => screen.classList.toggle("idle", !running()));

  screen.onpointerdown = event => {
    if (event.button || !running()) return;
    press = {at: pointAt(event, screen), event, moved: false};
    screen.setPointerCapture(event.pointerId);
  };
  screen.onpointermove = event => {
    if (!press) return;
    press.moved ||= Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY) > slip;
    const dot = ({x, y}, label) => ({x: x - 2, y: y - 2, w: 4, h: 4, label});
    if (press.moved) studio.draw("swipe", [dot(press.at, "from"), dot(pointAt(event, screen), "swipe to")]);
  };
  screen.onpointerup = event => {
    if (!press) return;
    const ms = Math.round(event.timeStamp - press.event.timeStamp);
    sendWheel();
    if (press.moved) send("swipe", {from: press.at, to: pointAt(event, screen), ms});
    else if (ms >= longPress) send("hold", {...press.at, ms});
    else send("tap", press.at);
  };
  screen.onlostpointercapture = () => { press = null; studio.draw("swipe", []); };

  // One turn of the wheel is many events, and one step.
  screen.addEventListener("wheel", event => {
    if (event.ctrlKey || !running()) return;
    event.preventDefault();
    const notch = [100, 3, 1][event.deltaMode]; // pixels, lines, pages
    wheel ??= {at: pointAt(event, screen), x: 0, y: 0};
    wheel.x += event.deltaX / notch;
    wheel.y += event.deltaY / notch;
    clearTimeout(wheel.timer);
    wheel.timer = setTimeout(sendWheel, wheelRest);
  }, {passive: false});

  function sendWheel() {
    if (!wheel) return;
    const {at, x, y, timer} = wheel, whole = turn => Math.sign(turn) * Math.max(1, Math.round(Math.abs(turn)));
    clearTimeout(timer);
    wheel = null;
    if (x || y) send("scroll", {...at, by: Math.abs(x) > Math.abs(y) ? {x: whole(x), y: 0} : {x: 0, y: whole(y)}});
  }

  // Characters gather in the text field and go as one step: a password that went letter by letter would not be known for a secret.
  // Tab stays the browser's, so that the keyboard can leave the screen.
  screen.onkeydown = event => {
    if (event.metaKey || !running() || ["Tab", "Shift", "Control", "Alt", "AltGraph", "CapsLock", "NumLock", "Unidentified"].includes(event.key)) return;
    const chord = (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
    const character = event.key != " " && [...event.key].length == 1 || ["Dead", "Process"].includes(event.key);
    if (character && !chord || event.ctrlKey && event.key == "v") return text.focus();
    event.preventDefault();
    if (event.repeat) return;
    const name = event.key == " " ? "space" : event.key.toLowerCase().replace(/^arrow/, "");
    send("key", {key: [event.ctrlKey && "ctrl", event.altKey && "alt", event.shiftKey && "shift", name].filter(Boolean).join("+")});
  };
  // A game of keys alone needs no click first, which would be recorded. The browser keeps its shortcuts until the screen has the focus.
  addEventListener("keydown", event => {
    const shortcut = event.ctrlKey || event.altKey || event.metaKey || /^(F\d+|Tab|Shift)$/.test(event.key);
    if (event.target != document.body || shortcut || !running() || document.querySelector("dialog[open]")) return;
    screen.focus();
    screen.onkeydown(event);
  });
  byId("keyboard").onsubmit = async event => {
    event.preventDefault();
    const entered = text.value;
    text.value = "";
    screen.focus();
    const done = await (event.submitter.id == "key" ? send("key", {key: entered.trim().toLowerCase()}) : send("type", {text: entered}));
    if (!done) text.value ||= entered;
  };
});
