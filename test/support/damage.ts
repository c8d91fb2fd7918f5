import fc from "fast-check";
import { DeeploopError } from "../../src/base/errors.ts";

const SCRAPS = [
  ...["", "\n", "\r", "\t", " ", "\0", "\uFEFF", "\u2028", "\x1b[31m", '"', "'", "\\", ",", ";", "|", ":", "#", "="],
  ...["{", "}", "[", "]", "(", ")", "<", ">", "/>", "&", "&#0;", "*", "-", "é", "😀", "__proto__", "constructor"],
  ...["0", "-1", "1e308", "-1e308", "1e999", "NaN", "null", "1,234", "99999999999999999999"],
];

/** One of the samples, with a few stretches cut out, doubled or replaced. */
export function damaged(samples, more = []) {
  const scrap = fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...SCRAPS, ...more) }, fc.string(), fc.constant(null));
  const edit = fc.tuple(fc.noBias(fc.nat(1e6)), fc.oneof(fc.nat(3), fc.nat(200)), scrap);
  return fc.tuple(fc.constantFrom(...samples), fc.array(edit, { maxLength: 4 })).map(([sample, edits]) =>
    edits.reduce((text, [place, length, put]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + (put ?? text.slice(at, at + length).repeat(2)) + text.slice(at + length);
    }, sample),
  );
}

/** Any JSON, with the objects that `String` cannot convert. */
const odd = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom({ toString: 1 }, [{ toString: 1 }], ...SCRAPS));

/** The value with one of its parts, at any depth, replaced by something of another shape. */
export function misshapen(value) {
  if (typeof value !== "object" || value === null || Object.keys(value).length === 0) return odd;
  const inner = Object.keys(value).map((key) =>
    misshapen(value[key]).map((part) => Object.assign(structuredClone(value), { [key]: part })),
  );
  return fc.oneof(odd, ...inner);
}

/** What `read` gives, or undefined if it refuses its input with a `kind` of error that names `subject`. */
export async function resultOrRefusal(read, subject, kind = DeeploopError) {
  try {
    return await read();
  } catch (error) {
    if (error instanceof kind && error.message.includes(subject)) return undefined;
    throw error;
  }
}
