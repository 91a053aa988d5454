// Building pages. Text only ever becomes a text node, so nothing read off a truck can be markup.

import { get, query } from "./api.js";

export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), reporting(value));
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...nodes(children));
  return element;
}

export const nodes = (children) => children.flat(Infinity).filter((child) => child != null && child !== false);

let fading;
export function notice(text, fault = false) {
  const element = document.getElementById("notice");
  element.textContent = text;
  element.className = fault ? "fault" : "";
  clearTimeout(fading);
  fading = setTimeout(() => (element.textContent = ""), fault ? 20000 : 5000);
}

export const reporting = (action) => async (event) => {
  try {
    await action(event);
  } catch (error) {
    if (error.status === 401) refresh();
    notice(error.message, true);
  }
};

export const refresh = () => dispatchEvent(new Event("hashchange"));
export const address = (page, values = {}) => `#/${page}${query(values)}`;
export const go = (page, values) => (location.hash === address(page, values) ? refresh() : (location.hash = address(page, values)));
export const link = (text, page, values) => h("a", { href: address(page, values) }, text);
export const section = (title, ...children) => h("section", {}, title && h("h2", {}, title), children);
export const soft = (...children) => h("p", { class: "soft" }, children);
export const button = (text, onclick) => h("button", { type: "button", onclick }, text);
export const picture = (path, alt) => h("img", { src: path.replace(/^\//, ""), alt, loading: "lazy" });

export const removal = (text, question, action) =>
  button(text, async () => {
    if (!confirm(question)) return;
    await action();
    refresh();
  });

export const field = (label, name, value, properties = {}) => h("label", {}, label, h("input", { name, value, ...properties }));

export function choice(label, name, options, chosen) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option.replace("_", " ")]));
  const listed = pairs.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("label", {}, label, h("select", { name }, listed));
}

let lists = 0;
export function suggesting(label, name, value, path, describe, properties = {}) {
  const list = h("datalist", { id: `suggestions-${lists++}` });
  const oninput = async ({ target }) => {
    const { items } = await get(path, { q: target.value, limit: 12 });
    list.replaceChildren(...items.map(describe).map(([value, text]) => h("option", { value }, text)));
  };
  const element = field(label, name, value, { list: list.id, autocomplete: "off", oninput, ...properties });
  element.append(list);
  return element;
}

export const classField = (label, name, value, properties) => suggesting(label, name, value, "logos", (each) => [each.name], properties);
export const naicsField = (value) => suggesting("NAICS code or words", "naics", value, "naics", (each) => [each.code, each.title]);
export const roleChoice = (role) => choice("Role", "role", [["", "not known"], "shipper", "carrier", "lessor"], role);

export function form(text, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    return submit(Object.fromEntries(new FormData(event.target)), event.submitter);
  };
  return h("form", { onsubmit }, children, h("button", {}, text));
}

export const tableRow = (cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell)));

export function table(headings, rows) {
  return h("table", {}, h("thead", {}, h("tr", {}, headings.map((each) => h("th", {}, each)))), h("tbody", {}, rows.map(tableRow)));
}

// Fills `holder` with the first page of a list, and returns the button that fetches the next.
export async function paged(holder, path, values, draw) {
  let cursor;
  const load = async () => {
    const page = await get(path, { ...values, cursor });
    holder.append(...page.items.map(draw));
    cursor = page.next_cursor;
    more.hidden = !cursor;
  };
  const more = button("Show more", load);
  await load();
  return more;
}

export const number = (value) => value.toLocaleString("en-US");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const split = (text) => text.split(";").map((part) => part.trim()).filter(Boolean);

export function when(time, timeZone) {
  return time ? new Date(time).toLocaleString("en-US", { dateStyle: "medium", timeStyle: "short", timeZone }) : "never";
}
