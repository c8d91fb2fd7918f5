import { XMLParser, XMLValidator } from "fast-xml-parser";
import { oneLine } from "../../base/format.ts";
import { Unreadable } from "../unreadable.ts";
import { plain } from "./lines.ts";

export interface Element {
  /** Attributes. */
  $?: Record<string, string | undefined>;
}

const parser = new XMLParser({
  ignoreAttributes: false,
  attributesGroupName: "$",
  attributeNamePrefix: "",
  parseTagValue: false,
  htmlEntities: true,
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
    throw fault((error as Error).message);
  }
}

export function children<Child = Element>(parent: Element, tag: string): Child[] {
  return (parent as Record<string, Child[] | undefined>)[tag] ?? [];
}

/** The elements at the end of a path of tags. */
export function descend(parent: Element, ...tags: string[]): Element[] {
  return tags.reduce((level, tag) => level.flatMap((element) => children(element, tag)), [parent]);
}
