import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";

const PAPER = {
  ink: "#1b1f24",
  muted: "#5c6570",
  card: "#ffffff",
  accent: "#3b5bdb",
  baseline: "#1b1f24",
  keep: "#087f5b",
  discard: "#8a939e",
  inconclusive: "#b26a00",
  crash: "#c92a2a",
  rejected: "#9c36b5",
  revert: "#3b5bdb",
};

export type Palette = typeof PAPER;

/** A page's style sheet gives the colours, light or dark. An image has none, and is drawn for white paper. */
export function paletteFor(medium: "page" | "image"): Palette {
  const names = Object.keys(PAPER);
  return medium === "image" ? PAPER : (Object.fromEntries(names.map((name) => [name, `var(--${name})`])) as Palette);
}

export function drawSvg(options: Plot.PlotOptions): string {
  const svg = Plot.plot({ ...options, document: parseHTML("<html></html>").document });
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  svg.setAttribute("role", "img");
  // The tables beside a chart lead to the same places, without a tab stop for every mark.
  for (const link of svg.querySelectorAll("a")) link.setAttribute("tabindex", "-1");
  return svg.outerHTML;
}

/** An axis label that stays short: 1.2M, 450, 0.003. */
export function formatTick(value: number): string {
  if (value !== 0 && (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e15)) return value.toExponential(1);
  const notation = Math.abs(value) >= 1e4 ? "compact" : "standard";
  return value.toLocaleString("en", { notation, maximumSignificantDigits: 5 });
}
