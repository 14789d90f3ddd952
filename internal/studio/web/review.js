"use strict";
// The review section: the latest night's changed snapshots, and the targets that it did not find.
(() => {
  const {el, button} = studio;
  const items = el("div", {id: "review-items"}), heading = el("h2", {id: "review-status", className: "spring"});
  // The pictures need the whole window. A modal dialog would hide the page's alerts.
  const close = button("Close", () => { sheet.hidden = true; opener.focus(); });
  const sheet = el("div", {id: "review-sheet", hidden: true, onkeydown: event => { if (event.key === "Escape") close.click(); }},
    el("div", {className: "line"}, heading, close), items);
  const opener = button("Review", async () => { sheet.hidden = !await studio.send("review"); close.focus(); });
  studio.byId("review").append(el("div", {className: "card line"}, el("h2", {className: "spring"}, "The latest run's evidence"), opener), sheet);
  let cards = new Map(), edition = 0;

  // The edition makes the browser fetch a reference again once it has been replaced.
  const address = (run, key, side) => studio.url(`/picture/review/${encodeURIComponent(run)}/${key}/${side}?edition=${edition}`);
  const stamp = decision => decision && el("b", {className: "tag loud " + (decision === "rejected" ? "FAIL" : "PASS")}, decision);
  const figure = (src, caption) => el("figure", {},
    el("a", {href: src, target: "_blank", rel: "noreferrer"}, el("img", {src, alt: caption, loading: "lazy"})), el("figcaption", {}, caption));
  const unkept = () => el("p", {className: "dim"}, "No picture was kept. Run it again, with a larger --evidence if room was short.");

  function change(run, c) {
    const give = name => () => studio.send(name, {run, key: c.key});
    return el("article", {className: "card change"},
      el("h3", {}, `${c.case} / ${c.name} `, stamp(c.decision)), el("p", {}, c.said),
      c.decision !== "accepted" && el("div", {className: "line"},
        button("Accept as the reference", give("approve"), {className: "approve", disabled: !c.kept}),
        button("Reject", give("reject"), {className: "reject", disabled: c.decision === "rejected"})),
      el("div", {className: "pair"},
        c.referenced && figure(address(run, c.key, "reference"), "Reference"),
        c.kept ? figure(address(run, c.key, "marked"), "In that run") : unkept()));
  }

  function miss(run, m) {
    const picture = el("img", {src: address(run, m.key, "seen"), alt: "The frame that lacked it", draggable: false, loading: "lazy"});
    const frame = el("div", {className: "framed croppable"}, picture);
    const sought = el("span", {className: "line sought"}, "Its picture is",
      el("img", {src: address(run, m.key, "reference") + "&at=" + Date.now(), alt: "", onerror: () => sought.remove()}));
    let box = null;
    const save = button("Save this crop", () => studio.send("recrop", {run, key: m.key, box}), {className: "recrop", disabled: true});
    studio.dragBox(frame, m.target, drawn => { box = drawn; save.disabled = false; });
    return el("article", {className: "card miss"},
      el("h3", {}, `Target ${m.target} `, stamp(m.decision)),
      el("p", {}, `Not found ${m.count === 1 ? "once" : m.count + " times"}, in ${m.cases.join(", ")}. `, el("span", {className: "dim"}, m.detail)),
      m.kept ? [el("div", {className: "line"}, save, el("span", {}, "If it is there with a new look, drag a box round it."), sought), frame] : unkept());
  }

  studio.onState(({review}) => {
    if (!review) return;
    const {run, changes, misses} = review, open = [...changes, ...misses].filter(item => !item.decision).length;
    heading.textContent = `Run ${run} on ${review.platform}${review.build && ", build " + review.build}: ` +
      (changes.length + misses.length ? `${open} of ${changes.length + misses.length} left to look at.` : "no snapshot changed, and no target was missed.");
    // A card is kept while it holds, since a box may be half drawn on it.
    edition = changes.filter(c => c.decision === "accepted").length;
    const wanted = [...misses.map(m => [m, miss, 0]), ...changes.map(c => [c, change, edition])].map(([item, make, version]) => {
      const id = JSON.stringify([run, item, version]);
      return [id, cards.get(id) ?? make(run, item)];
    });
    cards = new Map(wanted);
    // Only what changed is replaced, so that the list keeps its place.
    wanted.forEach(([, card], i) => {
      const old = items.children[i];
      if (!old) items.append(card);
      else if (old !== card) {
        card.style.minHeight = old.offsetHeight + "px"; // until its pictures have come
        old.replaceWith(card);
      }
    });
    while (items.children.length > wanted.length) items.lastChild.remove();
  });
})();
