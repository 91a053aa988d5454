// One logo class, with its gallery.

import { call, everything, get, upload } from "./api.js";
import { drawable } from "./boxes.js";
import { button, field, form, go, h, link, naicsField, notice, picture, refresh, removal, roleChoice, section, soft, split } from "./dom.js";

function pictureAdder(path) {
  const stage = h("div", { class: "stack", style: "max-width: 760px" });
  const onchange = ({ target: { files: [file] } }) => {
    let box;
    const image = h("img", { src: URL.createObjectURL(file), alt: "The photo" });
    const toPixels = (shares) => (box = shares.map((share, at) => Math.round(share * (at % 2 ? image.naturalHeight : image.naturalWidth))));
    const add = async () => {
      const { duplicate_of, resembles } = await upload(path, { file, box: box?.join(",") });
      const alike = resembles.length ? ` It resembles ${resembles.map(({ name }) => name).join(", ")}.` : "";
      notice(`Added.${duplicate_of ? " It is nearly the same as another of this class." : ""}${alike}`);
      refresh();
    };
    stage.replaceChildren(soft("Drag a box around the mark, unless the picture is only the mark."), drawable(image, toPixels), button("Add to gallery", add));
  };
  return [field("Add artwork or a photo", "picture", null, { type: "file", accept: "image/*", onchange }), stage];
}

export async function classPage({ id }) {
  const path = `logos/${Number(id)}`;
  const [logo, pictures] = await Promise.all([get(path), everything(`${path}/gallery`)]);
  const lists = { aliases: "Aliases", usdot: "USDOT numbers", container_prefixes: "Container prefixes" };
  const save = async ({ name, naics, role, ...listed }) => {
    const parts = Object.entries(listed).map(([key, text]) => [key, split(text)]);
    await call("PATCH", path, { name, naics: naics || null, role: role || null, ...Object.fromEntries(parts) });
    notice("Saved. Past sightings are being renamed.");
    refresh();
  };
  const shown = ({ id }) =>
    h("div", { class: "strip" }, picture(`v1/${path}/gallery/${id}`, "A gallery picture"), removal("Remove", "Remove this picture?", () => call("DELETE", `${path}/gallery/${id}`)));
  const remove = () => call("DELETE", path).then(() => go("catalog"));
  return [
    h("h1", {}, logo.name),
    section(null,
      form("Save", save, field("Name", "name", logo.name, { required: true }), naicsField(logo.naics), roleChoice(logo.role),
        Object.entries(lists).map(([key, label]) => field(label, key, logo[key].join("; ")))),
      soft("Separate several with semicolons. ", link("See its sightings", "sightings", { company: logo.name }))),
    section("Gallery", pictures.length ? h("div", { class: "strip" }, pictures.map(shown)) : soft("No pictures, so it is found by name only."), pictureAdder(`${path}/gallery`)),
    removal("Delete this class", `Delete ${logo.name} and its gallery?`, remove),
  ];
}
