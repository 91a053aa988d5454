// Cameras, their backlog, and their masks.

import { call, everything, get } from "./api.js";
import { drawable, outline } from "./boxes.js";
import { field, form, go, h, link, notice, number, refresh, removal, section, soft, table, when } from "./dom.js";

const DIRECTIONS = ["left", "right", "toward", "away"];

export async function camerasPage(_, session) {
  const [cameras, failed] = await Promise.all([everything("cameras"), get("jobs", { status: "failed", limit: 10 })]);
  const admin = session.role === "admin";
  const row = ({ id, name, last_upload_at, backlog, masks, time_zone }) => [
    admin ? link(name, "camera", { id }) : name,
    when(last_upload_at, session.time_zone),
    number(backlog),
    masks.length,
    time_zone ?? session.time_zone,
    link("Sightings", "sightings", { camera: name }),
  ];
  const add = async (body) => go("camera", { id: (await call("POST", "cameras", body)).id });
  return [
    h("h1", {}, "Cameras"),
    section(null, cameras.length ? table(["Camera", "Last upload", "Backlog", "Masks", "Time zone", ""], cameras.map(row)) : soft("A camera appears with its first upload.")),
    admin && section("Add a camera", form("Add", add, field("Name", "name", "", { required: true }))),
    failed.items.length > 0 && section("Latest failed uploads", table(["File", "Camera", "Cause"], failed.items.map((job) => [job.file_name, job.camera, job.error]))),
  ];
}

function maskEditor(camera, change) {
  const bounds = (corners) => [Math.min, Math.max].flatMap((pick) => [0, 1].map((axis) => pick(...corners.map((corner) => corner[axis]))));
  const add = ([x1, y1, x2, y2]) => change({ masks: [...camera.masks, [[x1, y1], [x2, y1], [x2, y2], [x1, y2]]] });
  const onerror = () => holder.replaceWith(soft("There is no stored upload to draw on."));
  const holder = drawable(h("img", { src: `v1/cameras/${camera.id}/picture`, alt: "The latest upload", onerror }), add);
  holder.append(...camera.masks.map((corners) => outline(bounds(corners), "mask")));
  return section("Masks",
    soft("Drag over a caption, a billboard or a private place. Nothing under a mask is read."),
    h("div", { style: "max-width: 860px" }, holder),
    camera.masks.length > 0 && removal("Remove the last mask", "Remove the last mask?", () => change({ masks: camera.masks.slice(0, -1) })));
}

export async function cameraPage({ id }) {
  const camera = await get(`cameras/${Number(id)}`);
  const change = async (body) => {
    await call("PATCH", `cameras/${camera.id}`, body);
    notice("Saved");
    refresh();
  };
  const save = ({ name, time_zone, latitude, longitude, ...directions }) =>
    change({
      name,
      time_zone: time_zone || null,
      latitude: latitude || null,
      longitude: longitude || null,
      directions: Object.fromEntries(Object.entries(directions).filter(([, text]) => text)),
    });
  return [
    h("h1", {}, camera.name),
    section(null, form("Save", save,
      field("Name", "name", camera.name, { required: true }),
      field("Time zone", "time_zone", camera.time_zone, { placeholder: "America/New_York" }),
      field("Latitude", "latitude", camera.latitude),
      field("Longitude", "longitude", camera.longitude),
      DIRECTIONS.map((each) => field(`Name for ${each}`, each, camera.directions[each])))),
    maskEditor(camera, change),
  ];
}
