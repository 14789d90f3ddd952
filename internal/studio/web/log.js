// mountLog fills an element, which needs a height, with the game's log and a filter box.
// Only the rows in view exist. The list follows the end until the user scrolls up or picks
// a line, and then stands still. onPick(text, mark) is called for a click or Enter on a line.
// The result's follow() sends the list to the end again.
function mountLog(element, url, onPick) {
  const kept = 20000, rowHeight = 20;
  const make = (tag, parent, properties, style) => {
    const made = parent.appendChild(Object.assign(document.createElement(tag), properties));
    Object.assign(made.style, style);
    return made;
  };
  const box = make("div", element, {}, { display: "flex", flexDirection: "column", gap: "4px", height: "100%", minHeight: "120px" });
  const bar = make("div", box, { className: "log-bar" }, { display: "flex", gap: "8px" });
  const filter = make("input", bar, { type: "search", placeholder: "Show only lines that contain…", ariaLabel: "Filter the log" }, { flex: "1", minWidth: "0" });
  const resume = make("button", bar, { type: "button", className: "log-follow", textContent: "Follow" }, { visibility: "hidden" });
  const list = make("div", box, { className: "log-list", role: "listbox", ariaLabel: "The game's log", tabIndex: 0 },
    { flex: "1", overflow: "auto", contain: "strict", overflowAnchor: "none", font: `12px/${rowHeight}px ui-monospace, monospace` });
  const sheet = make("div", list, {}, { boxSizing: "border-box", width: "max-content", minWidth: "100%" });

  let lines = [];    // the latest, filtered or not
  let matching = []; // those that pass the filter, which outlast the others
  let held = null;   // what is listed while the list stands still
  let chosen = null, wanted = "", end = 0, due = false;
  const listed = () => held ?? matching;
  const passes = line => !wanted || line.text.toLowerCase().includes(wanted);

  function paint() {
    due = false;
    const all = listed(), fit = Math.ceil(list.clientHeight / rowHeight) + 2;
    const first = Math.max(0, held ? Math.floor(list.scrollTop / rowHeight) : all.length - fit);
    const shown = all.slice(first, first + fit);
    while (sheet.children.length > shown.length) sheet.lastChild.remove();
    shown.forEach((line, i) => fill(sheet.children[i] ??
      make("div", sheet, { role: "option", id: `log-row-${i}` }, { height: `${rowHeight}px`, padding: "0 4px", whiteSpace: "pre", cursor: "pointer" }), line));
    list.setAttribute("aria-activedescendant", sheet.children[shown.indexOf(chosen)]?.id ?? "");
    Object.assign(sheet.style, { height: `${all.length * rowHeight}px`, paddingTop: `${first * rowHeight}px` });
    resume.style.visibility = held ? "visible" : "hidden";
    if (!held) {
      list.scrollTop = list.scrollHeight;
      end = list.scrollTop;
    }
  }

  function fill(row, line) {
    if (row.line !== line) {
      Object.assign(row, { line, className: `log-line ${line.kind ?? ""}`, textContent: line.text + (line.cut ? "…" : "") });
      row.style.fontWeight = ["rpc", "state", "fatal"].includes(line.kind) ? "bold" : "";
      row.style.fontStyle = ["ignored", "gap"].includes(line.kind) ? "italic" : "";
    }
    row.ariaSelected = line === chosen;
    row.style.background = line === chosen ? "color-mix(in srgb, currentColor 18%, transparent)" : "";
  }

  function repaint() {
    if (!due) requestAnimationFrame(paint);
    due = true;
  }

  function follow() {
    held = null;
    end = 0;
    repaint();
  }

  function choose(line, pick) {
    held ??= [...matching];
    chosen = line;
    repaint();
    if (pick && line.kind !== "gap") onPick(line.text, line.mark);
  }

  const socket = new WebSocket(url);
  socket.onmessage = ({ data }) => {
    const batch = JSON.parse(data);
    if (batch.missed) batch.lines.unshift({ kind: "gap", text: `(${batch.missed.toLocaleString("en")} lines are not shown here)` });
    lines = lines.concat(batch.lines).slice(-kept);
    matching = wanted ? matching.concat(batch.lines.filter(passes)).slice(-kept) : lines;
    if (!held) repaint();
    if (socket.readyState === WebSocket.OPEN) socket.send("");
  };

  filter.oninput = () => {
    wanted = filter.value.toLowerCase();
    matching = lines.filter(passes);
    follow();
  };
  resume.onclick = follow;
  list.onscroll = () => {
    const atEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 2;
    if (held && atEnd && list.scrollTop > end) return follow();
    if (!atEnd && list.scrollTop < end) held ??= [...matching];
    if (held) end = list.scrollTop;
    repaint();
  };
  // Under a flood each frame scrolls to the end, which would undo the wheel.
  list.addEventListener("wheel", event => {
    if (event.deltaY < 0 && list.scrollTop > 0) held ??= [...matching];
  }, { passive: true });
  // The line under the press counts: by the release, another may be there.
  sheet.onpointerdown = ({ target, button }) => {
    if (target.line && button === 0) choose(target.line, true);
  };
  list.onkeydown = event => {
    const all = listed(), step = { ArrowUp: -1, ArrowDown: 1, Enter: 0 }[event.key];
    if (step === undefined || all.length === 0) return;
    event.preventDefault();
    const was = all.indexOf(chosen), at = was < 0 ? all.length - 1 : Math.max(0, Math.min(all.length - 1, was + step));
    choose(all[at], step === 0);
    end = list.scrollTop = Math.max(Math.min(list.scrollTop, at * rowHeight), (at + 1) * rowHeight - list.clientHeight);
  };
  new ResizeObserver(repaint).observe(list);
  return { follow };
}
