import { render } from "../../base/render.ts";

const PAGE_SIZE = 30;

/** One page of a list, newest first, with the links to its neighbours. `address` ends where `page=` may follow. */
export function pageOf<T>(oldestFirst: T[], asked: string | undefined, address: string): { items: T[]; pager: string } {
  const pages = Math.max(1, Math.ceil(oldestFirst.length / PAGE_SIZE));
  const page = Math.min(pages, Math.max(1, Math.floor(Number(asked)) || 1));
  const end = oldestFirst.length - (page - 1) * PAGE_SIZE;
  const items = oldestFirst.slice(Math.max(0, end - PAGE_SIZE), end).reverse();
  const links = { address, page, pages, newer: page > 1 && page - 1, older: page < pages && page + 1 };
  return { items, pager: pages > 1 ? render("dashboard/pager.html.hbs", links) : "" };
}
