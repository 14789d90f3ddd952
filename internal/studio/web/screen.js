// mountScreen keeps a canvas showing the game, pixel for pixel, and calls
// onSize(width, height) when the game's size changes. Package stream describes the messages.
function mountScreen(canvas, url, onSize) {
  const pen = canvas.getContext("2d", { alpha: false });
  const socket = new WebSocket(url);
  let sized = false;
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => {
    const [width, height] = new Uint32Array(data, 0, 2);
    if (!sized || width !== canvas.width || height !== canvas.height) {
      sized = true;
      Object.assign(canvas, { width, height });
      onSize?.(width, height);
    }
    for (let at = 8; at < data.byteLength; ) {
      const [x, y, w, h] = new Uint32Array(data, at, 4);
      const pixels = new Uint8ClampedArray(data, at + 16, 4 * w * h);
      pen.putImageData(new ImageData(pixels, w, h), x, y);
      at += 16 + pixels.length;
    }
    // A hidden page gets no animation frames, so it asks for nothing until it is seen again.
    requestAnimationFrame(() => {
      canvas.dispatchEvent(new Event("painted"));
      if (socket.readyState === WebSocket.OPEN) socket.send("");
    });
  };
}
