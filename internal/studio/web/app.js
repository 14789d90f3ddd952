"use strict";
// What all parts of the page share. Text from the game or the user goes into the page only as text nodes.
const studio = (() => {
  const token = new URLSearchParams(location.search).get("token") ?? "";
  const listeners = [], layers = new Map();
  const byId = id => document.getElementById(id);
  let size = {width: 16, height: 9}, queue = Promise.resolve();

  // url is the address of a path on the server, and socket the same for a WebSocket.
  function url(path) {
    const address = new URL(path, location.origin);
    address.searchParams.set("token", token);
    return address.href;
  }
  const socket = path => url(path).replace(/^http/, "ws");

  // el makes an element: el("button", {className: "main", onclick}, "Save"). Children that are false, null or "" are left out.
  function el(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children.flat().filter(child => child || child === 0));
    return made;
  }
  const button = (label, onclick, properties) => el("button", {type: "button", onclick, ...properties}, label);

  // complain shows what went wrong, until it is dismissed or a command succeeds.
  function complain(sentence) {
    byId("problem-text").textContent = sentence;
    byId("problem").hidden = !sentence;
  }

  // send gives a command after those sent before it, and resolves to whether it was carried out. It shows a refusal itself.
  function send(name, body = {}) {
    return queue = queue.then(async () => {
      try {
        const answer = await fetch(url("/do/" + name), {
          method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify(body), signal: AbortSignal.timeout(60000),
        });
        complain(answer.ok ? "" : (await answer.text()).trim());
        return answer.ok;
      } catch {
        complain("The studio does not answer. See the terminal in which it was started.");
        return false;
      }
    });
  }

  // onState calls fn with the state, now if there is one, and whenever it changes.
  function onState(fn) {
    listeners.push(fn);
    if (studio.state) fn(studio.state);
  }

  function follow() {
    const feed = new WebSocket(socket("/state"));
    feed.onmessage = message => {
      studio.state = JSON.parse(message.data);
      byId("gone").hidden = true;
      for (const fn of listeners) {
        try { fn(studio.state); } catch (error) { reportError(error); }
      }
    };
    feed.onclose = () => { byId("gone").hidden = false; setTimeout(follow, 2000); };
  }

  // outline is a labelled box {x, y, w, h, label, tone} for an element that shows a picture of the given size.
  // The tone is a class that gives a colour: PASS, FAIL, SKIP, EVIDENCE.
  function outline({x, y, w, h, label, tone}, {width, height}) {
    const box = el("div", {className: `box ${tone ?? ""} ${y < height / 20 ? "high" : ""} ${x > width * .7 ? "right" : ""}`}, label && el("span", {}, label));
    const share = (part, whole) => 100 * part / whole + "%";
    Object.assign(box.style, {left: share(x, width), top: share(y, height), width: share(w, width), height: share(h, height)});
    return box;
  }

  // draw replaces one layer's boxes over the live screen. They are in the game's pixels.
  function draw(layer, boxes) {
    layers.set(layer, boxes ?? []);
    byId("boxes").replaceChildren(...[...layers.values()].flat().map(box => outline(box, size)));
  }

  function resize(width, height) {
    size = {width, height};
    byId("stage").style.setProperty("--shape", width / height);
    draw("", []);
  }

  // pointAt is the pixel under a pointer event, on an element that shows a picture of the given size.
  function pointAt(event, element, {width, height} = size) {
    const shown = element.getBoundingClientRect();
    const along = (offset, length, pixels) => Math.max(0, Math.min(pixels - 1, Math.floor(offset * pixels / length)));
    return {x: along(event.clientX - shown.left, shown.width, width), y: along(event.clientY - shown.top, shown.height, height)};
  }

  addEventListener("DOMContentLoaded", () => {
    byId("dismiss").onclick = () => complain("");
    follow();
  });
  return {state: null, byId, url, socket, el, button, complain, send, onState, outline, draw, resize, pointAt};
})();
