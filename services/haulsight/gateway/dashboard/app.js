// Signing in, and showing the page that the address names.

import { call, get } from "./api.js";
import { cameraPage, camerasPage } from "./cameras.js";
import { catalogPage } from "./catalog.js";
import { discoveryPage } from "./discovery.js";
import { address, button, field, form, h, nodes, refresh, section, soft } from "./dom.js";
import { classPage } from "./logo.js";
import { overviewPage } from "./overview.js";
import { reviewPage } from "./review.js";
import { keysPage, settingsPage } from "./settings.js";
import { sightingPage } from "./sighting.js";
import { sightingsPage } from "./sightings.js";

const MENU = {
  overview: overviewPage,
  sightings: sightingsPage,
  discovery: discoveryPage,
  review: reviewPage,
  catalog: catalogPage,
  cameras: camerasPage,
  keys: keysPage,
  settings: settingsPage,
};
const PAGES = { ...MENU, sighting: sightingPage, class: classPage, camera: cameraPage };
const FOR_READERS = ["overview", "sightings", "cameras"];

const [header, main] = ["header", "main"].map((tag) => document.querySelector(tag));
let leaving = new AbortController();

function signInPage() {
  const signIn = async ({ key }) => {
    await call("POST", "session", undefined, { Authorization: `Bearer ${key.trim()}` });
    refresh();
  };
  const key = field("API key", "key", "", { type: "password", required: true, "data-focus": true });
  const hint = soft("The first start shows an admin key. To make another, run: haulsight keys create --role admin");
  return h("section", { class: "narrow" }, h("h1", {}, "Sign in"), form("Sign in", signIn, key), hint);
}

function menu(session, current) {
  const names = session.role === "admin" ? Object.keys(MENU) : FOR_READERS;
  const title = (name) => name[0].toUpperCase() + name.slice(1);
  return [
    names.map((name) => h("a", { href: address(name), "aria-current": name === current && "page" }, title(name))),
    session.demo && h("em", {}, "Generated traffic"),
    button("Sign out", () => call("DELETE", "session").then(refresh)),
  ];
}

async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [path, search] = location.hash.slice(2).split("?");
  const name = Object.hasOwn(PAGES, path) ? path : "overview";
  let content, top;
  try {
    const session = await get("session");
    top = menu(session, name);
    content = await PAGES[name](Object.fromEntries(new URLSearchParams(search)), session, signal);
  } catch (error) {
    content = error.status === 401 ? signInPage() : section("This page cannot be shown", soft(error.message));
  }
  if (signal.aborted) return;
  header.replaceChildren(...nodes([h("strong", {}, "haulsight"), top]));
  main.replaceChildren(...nodes([content]));
  main.querySelector("[data-focus]")?.focus({ preventScroll: true });
}

addEventListener("hashchange", show);
show();
