// Boxes on pictures. Each is [x1, y1, x2, y2] in shares of the picture.

import { h } from "./dom.js";

export function outline([x1, y1, x2, y2], kind, label) {
  const style = `left: ${100 * x1}%; top: ${100 * y1}%; width: ${100 * (x2 - x1)}%; height: ${100 * (y2 - y1)}%`;
  return h("span", { class: kind, style }, label && h("i", {}, label));
}

// A picture on which a box can be dragged out. The last one stays drawn.
export function drawable(image, onBox) {
  let start, drawn;
  const share = (value) => Math.min(1, Math.max(0, value));
  const at = (event) => {
    const { left, top, width, height } = image.getBoundingClientRect();
    return [share((event.clientX - left) / width), share((event.clientY - top) / height)];
  };
  const boxTo = ([x, y]) => [Math.min(start[0], x), Math.min(start[1], y), Math.max(start[0], x), Math.max(start[1], y)];
  const holder = h("div", {
    class: "picture",
    onpointerdown: (event) => {
      event.preventDefault();
      holder.setPointerCapture(event.pointerId);
      start = at(event);
    },
    onpointermove: (event) => {
      if (!start) return;
      drawn?.remove();
      holder.append((drawn = outline(boxTo(at(event)))));
    },
    onpointerup: (event) => {
      const box = start && boxTo(at(event));
      start = null;
      return box && box[2] - box[0] > 0.005 && box[3] - box[1] > 0.005 && onBox(box);
    },
  }, image);
  return holder;
}
