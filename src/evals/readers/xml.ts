import { XMLParser, XMLValidator } from "fast-xml-parser";
import { oneLine } from "../../base/format.ts";
import { DEEPEST } from "../../syntax/nesting.ts";
import { Unreadable } from "../unreadable.ts";
import { plain } from "./lines.ts";

export interface Element {
  /** Attributes. */
  $?: Record<string, string | undefined>;
  "#text"?: string;
}

const parser = new XMLParser({
  ignoreAttributes: false,
  attributesGroupName: "$",
  attributeNamePrefix: "",
  parseTagValue: false,
  htmlEntities: true,
  maxNestedTags: DEEPEST,
  // A failure's text can be long, and is never read.
  stopNodes: ["*.failure", "*.error", "*.system-out", "*.system-err"],
  isArray: (name, _path, _isLeaf, isAttribute) => !isAttribute && name !== "$",
});

/** The parser takes a file that was cut short for a whole one, so the text is validated first. */
export function parseXml(written: string, name: string): Element {
  const text = plain(written).trim();
  const fault = (cause: string): Unreadable =>
    new Unreadable("bad_report", `wrote ${name}, which is cut short or not XML: ${oneLine(cause, 120)}`);
  const valid = XMLValidator.validate(text);
  if (valid !== true) throw fault(valid.err.msg);
  try {
    return parser.parse(text);
  } catch (error) {
    const { message } = error as Error;
    if (!message.includes("nested tags")) throw fault(message);
    throw new Unreadable("too_large", `wrote ${name}, which is nested more than ${DEEPEST} levels deep, the limit`);
  }
}

/** The parser gives an element with no attribute and no child as its bare text. */
export function children(parent: Element, tag: string): Element[] {
  const found = (parent as Record<string, (Element | string)[] | undefined>)[tag] ?? [];
  return found.map((child) => (typeof child === "string" ? { "#text": child } : child));
}

/** The elements at the end of a path of tags. */
export function descend(parent: Element, ...tags: string[]): Element[] {
  return tags.reduce((level, tag) => level.flatMap((element) => children(element, tag)), [parent]);
}
