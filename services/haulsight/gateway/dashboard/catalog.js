// The catalog: classes, imports, NAICS and the map of the galleries.

import { call, everything, get, query, upload } from "./api.js";
import { chart, plainText } from "./charts.js";
import { choice, field, form, go, h, link, naicsField, notice, number, paged, refresh, roleChoice, section, soft, table, tableRow } from "./dom.js";

function summary(report) {
  const describe = ([what, value]) => `${number(typeof value === "number" ? value : Object.keys(value).length)} ${what}`;
  const splits = Object.entries(report.split ?? {}).map(([code, now]) => `${code} was split into ${now.join(", ")}`);
  return [Object.entries(report).map(describe).join(", "), ...splits].join("\n");
}

function imports() {
  const outcome = h("p", { style: "white-space: pre-wrap" });
  const send = async ({ kind, file }, pressed) => {
    const dry_run = pressed.name === "check";
    outcome.textContent = "Reading…";
    try {
      const report = await upload(`imports/${kind}${query({ dry_run })}`, { file });
      outcome.textContent = `${dry_run ? "Checked, and nothing was changed" : "Imported"}: ${summary(report)}`;
      if (!dry_run && kind === "classes") {
        notice(outcome.textContent);
        refresh();
      }
    } catch (error) {
      outcome.textContent = `Nothing was imported.\n${error.message}`;
    }
  };
  const kinds = [["classes", "class list"], ["naics", "NAICS workbook"], ["fmcsa", "FMCSA census"]];
  return section("Import and export",
    form("Import", send, choice("Kind", "kind", kinds), field("CSV or XLSX file", "file", null, { type: "file", required: true }), h("button", { name: "check" }, "Check only")),
    outcome,
    soft("Export the classes as ", h("a", { href: "v1/exports/classes.csv" }, "CSV"), " or ", h("a", { href: "v1/exports/classes.xlsx" }, "XLSX"), "."));
}

function industries() {
  const found = h("div");
  const search = async ({ q }) => {
    const [{ items }, loads] = await Promise.all([get("naics", { q, limit: 15 }), everything("sctg")]);
    const options = [["", "does not tell the load"], ...loads.map(({ code, title }) => [code, `${code} ${title}`])];
    const row = ({ code, title, sctg }) => {
      const commodity = choice("", "sctg", options, sctg);
      const onchange = ({ target }) => call("PUT", `naics/${code}/sctg`, { sctg: target.value || null }).then(() => notice("Saved, for past sightings too"));
      return [h("span", { style: "white-space: nowrap" }, code), title, h("div", { onchange }, commodity)];
    };
    found.replaceChildren(items.length ? table(["Code", "Industry", "Commodity"], items.map(row)) : soft("No industry matches."));
  };
  return section("NAICS", form("Search", search, field("Code or words", "q")), found);
}

async function galleryMap(signal) {
  const { items } = await get("gallery-map");
  if (!items.length) return section("Gallery map", soft("No class has pictures yet."));
  const confused = items.filter((each) => each.confused_with);
  const pairs = new Set(confused.map((each) => [each.name, each.confused_with].sort().join(" and ")));
  const names = [...new Set(items.map(({ name }) => name))];
  const trace = {
    mode: "markers",
    x: items.map(({ x }) => x),
    y: items.map(({ y }) => y),
    text: items.map(({ name, confused_with }) => plainText(confused_with ? `${name}, resembles ${confused_with}` : name)),
    customdata: items.map(({ name }) => name),
    hoverinfo: "text",
    marker: {
      size: 11,
      color: items.map(({ name }) => `hsl(${(137 * names.indexOf(name) + 200) % 360}, 60%, 45%)`),
      symbol: items.map((each) => (each.confused_with ? "x" : "circle")),
    },
  };
  const layout = { xaxis: { visible: false }, yaxis: { visible: false }, margin: { t: 8, r: 8, b: 8, l: 8 } };
  return section("Gallery map",
    chart("Gallery pictures by likeness", [trace], layout, (q) => go("catalog", { q }), signal),
    soft(pairs.size ? `Crosses resemble another class: ${[...pairs].slice(0, 10).join("; ")}.` : "Each dot is a picture, coloured by class. None resembles another class."));
}

export async function catalogPage({ q }, session, signal) {
  const classes = table(["Name", "Aliases", "NAICS", "Role"], []);
  const row = ({ id, name, aliases, naics, role }) => tableRow([link(name, "class", { id }), aliases.join("; "), naics, role]);
  const [more, map] = await Promise.all([paged(classes.tBodies[0], "logos", { q, limit: 12 }, row), galleryMap(signal)]);
  const add = async ({ name, naics, role }) => go("class", { id: (await call("POST", "logos", { name, naics: naics || null, role: role || null })).id });
  return [
    h("h1", {}, "Catalog"),
    section("Classes", form("Search", (chosen) => go("catalog", chosen), field("Name contains", "q", q)), classes, more),
    section("Add a class", form("Add", add, field("Name", "name", "", { required: true }), naicsField(), roleChoice())),
    h("div", { class: "columns" }, map, imports()),
    industries(),
  ];
}
