const token = new URLSearchParams(location.search).get("token");

export function request(path: string, init: RequestInit = {}): Promise<Response> {
  return fetch(path, { ...init, headers: { ...init.headers, Authorization: `Bearer ${token}` } });
}

/** The view that the address names after its `#`. */
export function currentRoute(): { path: string; query: URLSearchParams } {
  const [path = "", query] = location.hash.replace(/^#\/?/, "").split("?");
  return { path, query: new URLSearchParams(query) };
}

export function element(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}
