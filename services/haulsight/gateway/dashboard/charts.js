// Charts, drawn by Plotly. It is large, so it is fetched only when a page first needs it.

import { h } from "./dom.js";

let loading;

// Plotly reads a little HTML in its labels.
export const plainText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

export function chart(label, traces, layout, onClick, signal) {
  const element = h("div", { class: "chart", role: "img", "aria-label": label });
  loading ??= new Promise((onload) => document.head.append(h("script", { src: "assets/plotly.js", onload })));
  loading.then(async () => {
    while (!element.isConnected && !signal.aborted) await new Promise(requestAnimationFrame);
    if (signal.aborted) return;
    const common = { margin: { t: 8, r: 8, b: 40, l: 44 }, font: { family: "system-ui, sans-serif" }, showlegend: false, dragmode: false };
    await Plotly.newPlot(element, traces, { ...common, ...layout }, { displayModeBar: false, responsive: true });
    element.on("plotly_click", ({ points }) => onClick(points[0].customdata));
    signal.addEventListener("abort", () => Plotly.purge(element));
  });
  return element;
}
