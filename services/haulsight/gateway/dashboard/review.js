// Confirming and correcting sightings, one after another, from the keyboard.

import { call, get } from "./api.js";
import { button, choice, classField, form, go, h, notice, picture, reporting, section, soft } from "./dom.js";
import { BODY_TYPES, sightingView } from "./sighting.js";

export async function reviewPage({ id, cursor }, session, signal) {
  const page = id ? null : await get("sightings", { reviewed: false, counted: true, limit: 1, cursor });
  const sighting = id ? await get(`sightings/${Number(id)}`) : page.items[0];
  if (!sighting) return [h("h1", {}, "Review"), section("Nothing to review", soft("New sightings appear here."))];

  const next = () => (id ? go("sighting", { id }) : go("review", { cursor: page.next_cursor }));
  let mark;
  const marks = sighting.pictures.slice(1, 10).map((path, at) => {
    const name = path.split("/").pop();
    const pick = () => {
      mark = mark === name ? undefined : name;
      marks.forEach((each, other) => each.setAttribute("aria-pressed", other === at && Boolean(mark)));
    };
    return button([h("kbd", {}, at + 1), " ", picture(path, `Mark ${at + 1}`)], pick);
  });
  const save = async ({ company, body }) => {
    await call("PUT", `sightings/${sighting.id}/review`, { company: company.trim() || null, body: body || null, mark });
    notice("Saved");
    next();
  };
  const verdict = form("Save", save,
    classField("Company, or empty if unknown", "company", sighting.company?.name),
    choice("Body", "body", [["", "not known"], ...BODY_TYPES], sighting.body?.type));
  const { company, body } = verdict.elements;
  const keys = {
    Enter: () => verdict.requestSubmit(),
    c: () => company.select(),
    b: () => body.focus(),
    u: () => save({ company: "", body: body.value }),
    s: next,
    ...Object.fromEntries(marks.map((each, at) => [at + 1, () => each.click()])),
  };
  const onKey = (event) => {
    if (event.key === "Escape") return event.target.blur();
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select, a, button") || !keys[event.key]) return;
    event.preventDefault();
    return keys[event.key]();
  };
  addEventListener("keydown", reporting(onKey), { signal });
  document.activeElement.blur();
  const hints = { Enter: "save", C: "company", B: "body", U: "company unknown", S: "skip", Esc: "leave a field" };
  return [
    h("h1", {}, "Review"),
    sightingView(sighting, session),
    section(null, verdict, h("div", { class: "row" }, button("Skip", next), h("small", {}, Object.entries(hints).map(([key, what]) => [h("kbd", {}, key), ` ${what}  `])))),
    marks.length > 0 && section("Add a mark to the company's gallery", h("div", { class: "strip" }, marks)),
  ];
}
