// Calling the gateway. Paths are relative, so the dashboard also works under a proxy's prefix.

export class Problem extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export function query(values) {
  const filled = Object.entries(values).filter(([, value]) => value != null && value !== "");
  return filled.length ? `?${new URLSearchParams(filled)}` : "";
}

export async function call(method, path, body, headers = {}) {
  const json = body !== undefined && !(body instanceof FormData);
  const answer = await fetch(`v1/${path}`, {
    method,
    body: json ? JSON.stringify(body) : body,
    headers: { "X-Requested-With": "dashboard", ...(json && { "Content-Type": "application/json" }), ...headers },
  });
  const content = answer.headers.get("Content-Type")?.includes("json") && answer.status !== 204 ? await answer.json() : null;
  if (!answer.ok) throw new Problem(answer.status, content?.detail ?? answer.statusText);
  return content;
}

export const get = (path, values = {}) => call("GET", path + query(values));

export async function everything(path, values = {}) {
  const page = await get(path, { limit: 1000, ...values });
  const later = page.next_cursor ? await everything(path, { ...values, cursor: page.next_cursor }) : [];
  return [...page.items, ...later];
}

export function upload(path, fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value) body.append(name, value);
  return call("POST", path, body);
}
