// mountScreen keeps a canvas showing the game, pixel for pixel, and calls onSize(width, height)
// when the game's size changes. The canvas gets a "painted" event for each new picture.
// Package stream describes the messages.
async function mountScreen(canvas, url, onSize) {
  const pen = canvas.getContext("2d", { alpha: false }), address = new URL(url, location.href);
  let memory = new ArrayBuffer(0), version = 0;

  // read fills the same memory each time, where the browser can: new megabytes are slow to get.
  async function read(answer) {
    const length = Number(answer.headers.get("Content-Length"));
    let reader;
    try {
      reader = answer.body.getReader({ mode: "byob" });
    } catch {
      return new Uint8Array(await answer.arrayBuffer());
    }
    if (memory.byteLength <= length) memory = new ArrayBuffer(length + 1); // room for the read that finds the end
    for (let at = 0; ; ) {
      const { value, done } = await reader.read(new Uint8Array(memory, at));
      memory = value.buffer;
      at += value.length;
      if (done) return new Uint8Array(memory, 0, at);
    }
  }

  function paint({ buffer, length }) {
    const [latest, width, height] = new Uint32Array(buffer, 0, 3);
    if (version === 0 || width !== canvas.width || height !== canvas.height) {
      Object.assign(canvas, { width, height });
      onSize?.(width, height);
    }
    for (let at = 12; at < length; ) {
      const [x, y, w, h] = new Uint32Array(buffer, at, 4);
      const pixels = new Uint8ClampedArray(buffer, at + 16, 4 * w * h);
      pen.putImageData(new ImageData(pixels, w, h), x, y);
      at += 16 + pixels.length;
    }
    version = latest;
  }

  // A hidden page gets no animation frames, so it asks for nothing until it is seen again.
  for (let shown; ; ) {
    try {
      address.searchParams.set("since", version);
      const answer = await fetch(address, { cache: "no-store" });
      if (!answer.ok) throw new Error(answer.statusText);
      const message = answer.status === 200 && await read(answer);
      await shown;
      if (message) paint(message);
      shown = new Promise(requestAnimationFrame).then(() => message && canvas.dispatchEvent(new Event("painted")));
    } catch {
      await new Promise(again => setTimeout(again, 2000)); // The page says elsewhere that the studio has gone.
    }
  }
}
