import { oneLine } from "../../base/format.ts";
import { Unreadable } from "../unreadable.ts";

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** A finite decimal number, or undefined. `Number` alone would take "" for 0 and "0x10" for 16. */
export function parseNumber(written: string): number | undefined {
  const value = DECIMAL.test(written) ? Number(written) : Number.NaN;
  return Number.isFinite(value) ? value : undefined;
}

export function requireNumber(written: string): number {
  const value = parseNumber(written.trim());
  if (value !== undefined) return value;
  const cure = /\d,\d/.test(written) ? ". Write it with a decimal point and no thousands separator" : "";
  throw new Unreadable("not_finite", `gave "${oneLine(written, 60)}", which is not a finite number${cure}`);
}
