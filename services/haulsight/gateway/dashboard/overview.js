// Trucks over time and by kind. Everything here leads to its sightings.

import { everything, get } from "./api.js";
import { chart } from "./charts.js";
import { address, choice, field, form, go, h, link, number, percent, section, soft } from "./dom.js";

const HOUR_MS = 3_600_000;
const MOST_BARS = 10;

export async function placeFields(values) {
  const cameras = await everything("cameras");
  const names = cameras.find((each) => each.name === values.camera)?.directions ?? {};
  const directions = ["left", "right", "toward", "away"].map((each) => [each, names[each] ?? each]);
  const time = (label, name) => field(label, name, values[name], { type: values[name]?.length > 10 ? "text" : "date" });
  return [
    choice("Camera", "camera", [["", "all"], ...cameras.map(({ name }) => [name, name])], values.camera),
    choice("Direction", "direction", [["", "all"], ...directions], values.direction),
    time("From", "from"),
    time("Before", "to"),
  ];
}

function bars(title, rows, label, filter) {
  const bar = (row) =>
    h("a", { href: filter(row), style: `--share: ${percent(row.count / rows[0].count)}` }, h("span", {}, label(row)), number(row.count));
  return section(title, rows.length ? h("div", { class: "bars" }, rows.slice(0, MOST_BARS).map(bar)) : soft("None is known here."));
}

// The local time at which a period ends. An hour keeps its offset, since one repeats in autumn.
function periodEnd(period, interval) {
  if (interval === "hour") return new Date(Date.parse(period) + HOUR_MS).toISOString();
  const day = new Date(period.slice(0, 10));
  if (interval === "month") day.setUTCMonth(day.getUTCMonth() + 1);
  else day.setUTCDate(day.getUTCDate() + (interval === "week" ? 7 : 1));
  return day.toISOString().slice(0, 10);
}

function timeChart(rows, interval, filters, signal) {
  const starts = rows.map(({ period }) => period.slice(0, 16));
  const hour = interval === "hour";
  const trace = { type: "bar", x: starts, customdata: rows.map(({ period }) => period) };
  const size = { hour: HOUR_MS, day: 24 * HOUR_MS, week: 168 * HOUR_MS, month: "M1" }[interval];
  const placed = { ...trace, xperiod: size, xperiod0: starts[0], xperiodalignment: "middle" };
  const covered = { ...placed, y: rows.map(() => 1), yaxis: "y", marker: { color: "#edf2f5" }, hoverinfo: "skip" };
  const trucks = { ...placed, y: rows.map(({ count }) => count), yaxis: "y2", marker: { color: "#1f6f8b" }, hovertemplate: "%{x}: %{y} trucks<extra></extra>" };
  const layout = { bargap: 0.08, barmode: "overlay", hovermode: "x", yaxis: { visible: false, range: [0, 1] }, yaxis2: { overlaying: "y", rangemode: "tozero", tickmode: "auto" } };
  const open = (period) => {
    const to = periodEnd(period, interval);
    const from = hour ? period : period.slice(0, 10);
    go("sightings", { ...filters, from: !hour && filters.from > from ? filters.from : from, to: !hour && filters.to && filters.to < to ? filters.to : to });
  };
  return chart(`Trucks by ${interval}`, [covered, trucks], layout, open, signal);
}

export async function overviewPage({ interval = "day", ...values }, session, signal) {
  const counts = async (more) => (await get("reports/counts", { ...values, ...more })).items;
  const [fields, periods, companies, loads, bodies, cameras, titles] = await Promise.all([
    placeFields(values),
    counts({ interval }),
    ...["company", "sctg", "body", "camera"].map((group_by) => counts({ group_by })),
    everything("sctg"),
  ]);
  const filters = { ...values, counted: true };
  const sightings = (more) => address("sightings", { ...filters, ...more });
  const total = periods.reduce((sum, { count }) => sum + count, 0);
  const unknown = (rows, key) => percent((rows.find((row) => row[key] === null)?.count ?? 0) / total);
  const tile = (figure, label, more) => h("a", { class: "card", href: sightings(more) }, h("b", {}, figure), label);
  const known = (rows, key) => rows.filter((row) => row[key] !== null);
  const head = [
    h("h1", {}, "Overview"),
    section(null, form("Show", (chosen) => go("overview", chosen), fields, choice("By", "interval", ["hour", "day", "week", "month"], interval))),
  ];
  if (!total) {
    const advice = Object.keys(values).length
      ? soft("Nothing matches these filters.")
      : soft("Drop a photo or clip on the ", link("Sightings", "sightings"), " page, send an archive with haulsight send, or follow a camera with haulsight watch.");
    return [head, section("No trucks yet", advice)];
  }
  return [
    head,
    h("div", { class: "tiles" },
      tile(number(total), "trucks"),
      tile(number(known(companies, "company").length), "companies named"),
      tile(unknown(companies, "company"), "with an unknown company", { without: "company" }),
      tile(unknown(loads, "sctg"), "with an unknown commodity", { without: "sctg" })),
    section("Trucks over time", timeChart(periods, interval, filters, signal), h("small", {}, "Shaded periods had uploads. Blank ones had none, so their traffic is not known.")),
    h("div", { class: "columns" },
      bars("Commodity mix", known(loads, "sctg"), ({ sctg }) => titles.find(({ code }) => code === sctg).title, ({ sctg }) => sightings({ sctg })),
      bars("Top companies", known(companies, "company"), ({ company }) => company, ({ company }) => sightings({ company })),
      bars("Body types", known(bodies, "body"), ({ body }) => body.replace("_", " "), ({ body }) => sightings({ body })),
      bars("Cameras", known(cameras, "camera"), ({ camera }) => camera, ({ camera }) => sightings({ camera }))),
  ];
}
