// Marks that belong to no class: name them, merge them into a class, or dismiss them.

import { call, everything } from "./api.js";
import { button, classField, form, h, link, naicsField, notice, number, paged, picture, reporting, roleChoice, section, soft } from "./dom.js";

function group({ id, text, trucks, pictures }, dismissed) {
  const done = (message) => {
    (element.nextElementSibling ?? element.previousElementSibling)?.querySelector("input").focus();
    element.remove();
    notice(message);
  };
  const name = async ({ name, naics, role }) => {
    const same = (await everything("logos", { q: name })).find((each) => each.name.toLowerCase() === name.trim().toLowerCase());
    const logo = same
      ? await call("POST", `unknown-marks/${id}/merge`, { logo_id: same.id })
      : await call("POST", `unknown-marks/${id}/name`, { name, naics: naics || null, role: role || null });
    done(`${same ? "Merged into" : "Registered"} ${logo.name}. Its earlier trucks are being renamed.`);
  };
  const dismiss = async () => {
    await call("PATCH", `unknown-marks/${id}`, { dismissed: !dismissed });
    done(dismissed ? "Restored" : "Dismissed");
  };
  const naming = form("Name it", name, classField("New or existing company", "name", text, { required: true, "data-focus": true }), naicsField(), roleChoice());
  naming.append(button(dismissed ? "Restore" : "Dismiss", dismiss));
  const element = section(
    ["Seen on ", link(`${number(trucks)} truck${trucks === 1 ? "" : "s"}`, "sightings", { unknown_mark: id }), text ? `, reads ${text}` : ", no lettering"],
    h("div", { class: "strip" }, pictures.map((path) => picture(path, "An example"))),
    naming);
  element.addEventListener("keydown", reporting((event) => {
    const neighbour = { ArrowDown: element.nextElementSibling, ArrowUp: element.previousElementSibling }[event.key];
    if (!event.altKey || !(neighbour || event.code === "KeyX")) return;
    event.preventDefault();
    return neighbour ? neighbour.querySelector("input").focus() : dismiss();
  }));
  return element;
}

export async function discoveryPage({ dismissed }) {
  const groups = h("div", { class: "stack" });
  const more = await paged(groups, "unknown-marks", { dismissed, limit: 10 }, (each) => group(each, dismissed));
  const key = (text) => h("kbd", {}, text);
  return [
    h("h1", {}, dismissed ? "Dismissed marks" : "Discovery"),
    soft("Marks that no class matches, the most seen first. ", key("Enter"), " names, ", key("Alt X"), " dismisses, ", key("Alt ↑"), " ", key("Alt ↓"), " move. ",
      dismissed ? link("Show open marks", "discovery") : link("Show dismissed marks", "discovery", { dismissed: true })),
    groups.children.length ? groups : section("No marks here", soft("Marks appear as trucks pass that the catalog cannot name.")),
    more,
  ];
}
