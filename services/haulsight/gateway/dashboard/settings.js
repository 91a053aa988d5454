// Keys, retention and webhooks.

import { call, everything, get } from "./api.js";
import { choice, field, form, h, notice, refresh, removal, section, soft, split, table, when } from "./dom.js";

// A new secret outlives one redraw of its page, and is then forgotten.
let secret;
function showOnce(label) {
  const shown = secret && section(`${label}, shown only this once`, h("code", {}, secret));
  secret = undefined;
  return shown;
}

export async function keysPage(_, session) {
  const keys = await everything("keys");
  const create = async (body) => {
    secret = (await call("POST", "keys", body)).key;
    refresh();
  };
  const row = ({ id, name, role, prefix, created_at, revoked_at }) => [
    name,
    role,
    h("code", {}, `${prefix}…`),
    when(created_at, session.time_zone),
    revoked_at ? "revoked" : removal("Revoke", `Revoke ${name || prefix}?`, () => call("DELETE", `keys/${id}`)),
  ];
  return [
    h("h1", {}, "Keys"),
    showOnce("The new key"),
    section(null, table(["Name", "Role", "Starts with", "Created", ""], keys.map(row))),
    section("Add a key", form("Create", create, field("Whose it is", "name"), choice("Role", "role", ["read", "ingest", "admin"]))),
  ];
}

async function webhook({ id, url, jobs, companies }, session) {
  const { items } = await get(`webhooks/${id}/deliveries`, { limit: 10 });
  const rows = items.map((each) => [when(each.created_at, session.time_zone), each.event, each.status, each.attempts, each.outcome]);
  return section(url,
    soft(`Sends ${[...(jobs ? ["finished jobs"] : []), ...companies].join(", ") || "nothing"}.`),
    rows.length > 0 && table(["Time", "Event", "Status", "Attempts", "Outcome"], rows),
    removal("Delete", `Delete the webhook to ${url}?`, () => call("DELETE", `webhooks/${id}`)));
}

export async function settingsPage(_, session) {
  const [retention, hooks] = await Promise.all([get("retention"), everything("webhooks")]);
  const keep = async ({ uploads, evidence }) => {
    if ((uploads || evidence) && !confirm("Older files will be deleted for good. Go on?")) return;
    await call("PUT", "retention", { uploads: uploads || null, evidence: evidence || null });
    notice("Saved");
  };
  const add = async ({ url, jobs, companies }) => {
    secret = (await call("POST", "webhooks", { url, jobs: jobs === "yes", companies: split(companies) })).secret;
    refresh();
  };
  const days = (label, name) => field(label, name, retention[name], { type: "number", min: 1, placeholder: "for ever" });
  return [
    h("h1", {}, "Settings"),
    section("Retention", form("Save", keep, days("Days to keep uploads", "uploads"), days("Days to keep evidence pictures", "evidence")), soft("Counts and what was read are always kept.")),
    showOnce("The webhook's signing secret"),
    section("Add a webhook", form("Add", add, field("URL", "url", "", { type: "url", required: true }), choice("Finished jobs", "jobs", ["yes", "no"]), field("Watched companies, with semicolons", "companies"))),
    await Promise.all(hooks.map((each) => webhook(each, session))),
  ];
}
