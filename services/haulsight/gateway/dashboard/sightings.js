// The list of sightings, with uploads and exports.

import { everything, get, query, upload } from "./api.js";
import { address, choice, field, form, go, h, link, nodes, paged, percent, picture, section, soft, when } from "./dom.js";
import { placeFields } from "./overview.js";
import { BODY_TYPES } from "./sighting.js";

const POLL_MS = 400;

function card(sighting, session) {
  const { id, company, body, commodity, camera, seen_at } = sighting;
  return h("a", { class: "card", href: address("sighting", { id }) },
    picture(sighting.pictures[0], "The truck"),
    h("b", {}, company?.name ?? "Unknown company"),
    h("small", {}, [body?.type.replace("_", " "), commodity?.sctg_title ?? "load unknown"].filter(Boolean).join(" · ")),
    h("small", {}, [when(seen_at, session.time_zone), camera].filter(Boolean).join(" · ")));
}

function dropZone(values, onFinished, signal) {
  const log = h("ul", { hidden: true });
  const send = async (file) => {
    const line = h("li", {}, `${file.name}: uploading`);
    log.hidden = false;
    log.append(line);
    try {
      const clip = file.type.startsWith("video/") || /\.(mkv|m?ts|avi)$/i.test(file.name);
      let job = await upload(clip ? "clips" : "frames", { file, camera: values.camera });
      while (!job.finished_at && !signal.aborted) {
        line.textContent = `${file.name}: ${job.status}, ${percent(job.progress)}`;
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
        job = await get(`jobs/${job.id}`);
      }
      const found = job.sightings.map(({ id, company }) => [" ", link(company?.name ?? "unknown truck", "sighting", { id })]);
      line.replaceChildren(...nodes([`${file.name}: `, job.error ?? (found.length ? "done." : "no truck found"), found]));
      await onFinished();
    } catch (error) {
      line.textContent = `${file.name}: ${error.message}`;
    }
  };
  const sendAll = (files) => Promise.all([...files].map(send));
  const hover = (over) => (event) => {
    event.preventDefault();
    zone.classList.toggle("over", over);
    return event.type === "drop" && sendAll(event.dataTransfer.files);
  };
  const chooser = field("Drop photos or clips here, or choose them", "files", null, { type: "file", multiple: true, onchange: ({ target }) => sendAll(target.files) });
  const zone = h("section", { class: "drop", ondragover: hover(true), ondragleave: hover(false), ondrop: hover(false) }, chooser, log);
  return zone;
}

export async function sightingsPage(values, session, signal) {
  const results = h("div");
  const list = async () => {
    const cards = h("div", { class: "cards" });
    const more = await paged(cards, "sightings", { ...values, limit: 30 }, (each) => card(each, session));
    results.replaceChildren(cards.children.length ? cards : soft("No sightings match."), h("p", {}, more));
  };
  const [place, loads] = await Promise.all([placeFields(values), everything("sctg"), list()]);
  const filters = form("Show", (chosen) => go("sightings", { counted: values.counted, ...chosen }),
    place,
    field("Company", "company", values.company),
    field("USDOT or container", "identifier", values.identifier),
    choice("Body", "body", [["", "all"], ...BODY_TYPES], values.body),
    choice("Commodity", "sctg", [["", "all"], ...loads.map(({ code, title }) => [code, title])], values.sctg),
    choice("Unknown", "without", [["", "any"], ["company", "company"], ["sctg", "commodity"]], values.without));
  const download = (text, name) => h("a", { class: "button", href: `v1/exports/${name}${query(values)}` }, text);
  const admin = session.role === "admin";
  return [
    h("h1", {}, values.unknown_mark ? "Sightings of one unknown mark" : "Sightings"),
    admin && dropZone(values, list, signal),
    section(null, filters),
    h("div", { class: "row" }, download("Export CSV", "sightings.csv"), download("Export Parquet", "sightings.parquet"), admin && download("Export reviewed as COCO", "reviewed.zip")),
    session.renaming && soft("The catalog has changed, and past sightings are still being renamed."),
    results,
  ];
}
