// One sighting: its picture, what was read, and why it has that company and commodity.

import { get } from "./api.js";
import { outline } from "./boxes.js";
import { h, link, percent, picture, section, when } from "./dom.js";

export const BODY_TYPES = "box reefer curtainside tank flatbed dump container mixer car_carrier logging livestock hopper garbage bobtail van".split(" ");

const SEEN_BY = { text: "its lettering", image: "a gallery picture", both: "its lettering and a gallery picture" };
const INFERRED_FROM = { logo: "the company's industry", body: "the body type", identifier: "a number on the truck" };

function companyReason({ name, confidence, role }, sighting) {
  const logo = sighting.logos.find((each) => each.name === name);
  const source = sighting.reviewed ? "a person's review" : logo ? SEEN_BY[logo.branch] : "a number on the truck";
  return h("div", {}, link(name, "sightings", { company: name }), role && `, ${role}`, h("small", {}, ` ${percent(confidence)}, by ${source}`));
}

function commodityReason(commodity) {
  if (commodity?.sctg) return [`${commodity.sctg} ${commodity.sctg_title}`, h("small", {}, ` from ${INFERRED_FROM[commodity.basis]}`)];
  return ["Unknown", h("small", {}, commodity ? " as this industry and body do not tell the load" : " as nothing on the truck tells the load")];
}

export function sightingView(sighting, session) {
  const [left, top, right, bottom] = sighting.box;
  const place = (box) => box.map((edge, at) => Math.min(1, Math.max(0, at % 2 ? (edge - top) / (bottom - top) : (edge - left) / (right - left))));
  const boxes = sighting.logos.map(({ box, name }) => outline(place(box), name && "named", name));
  const { body, commodity, companies, identifiers } = sighting;
  const facts = {
    Company: companies.length ? companies.map((each) => companyReason(each, sighting)) : "Unknown",
    Industry: commodity?.naics && `${commodity.naics} ${commodity.naics_title}`,
    Commodity: commodityReason(commodity),
    Body: body && [body.type.replace("_", " "), h("small", {}, ` ${percent(body.confidence)}`)],
    Numbers: identifiers.length > 0 && identifiers.map(({ type, value }) => h("div", {}, `${type.toUpperCase()} `, link(value, "sightings", { identifier: value }))),
    Read: [...new Set(sighting.logos.map(({ text }) => text).filter(Boolean))].join(" · "),
    Seen: [when(sighting.seen_at, session.time_zone), sighting.camera, sighting.direction_name ?? sighting.direction].filter(Boolean).join(" · "),
  };
  return h("div", { class: "columns" },
    section(null, h("div", { class: "picture" }, picture(sighting.pictures[0], "The truck"), boxes)),
    section(null, h("dl", {}, Object.entries(facts).map(([term, value]) => (value ? [h("dt", {}, term), h("dd", {}, value)] : null)))));
}

export async function sightingPage({ id }, session) {
  const sighting = await get(`sightings/${Number(id)}`);
  const marks = sighting.pictures.slice(1).map((path) => picture(path, "A mark"));
  return [
    h("h1", {}, sighting.company?.name ?? "Unknown company"),
    sightingView(sighting, session),
    marks.length > 0 && section("Marks found", h("div", { class: "strip" }, marks)),
    session.role === "admin" && h("p", {}, link("Confirm or correct this sighting", "review", { id })),
  ];
}
