import type { TestOutcomes } from "../types.ts";
import { Unreadable } from "../unreadable.ts";
import { children, type Element, parseXml } from "./xml.ts";

type Outcome = TestOutcomes[string];

export interface TestCase {
  name: string;
  outcome: Outcome;
  /** Where the test lives, as far as the report says. */
  places: string[];
}

/** `root` is cut from names, since a runner may name a test after its file, and checkouts differ. */
export function readJunit(text: string, name: string, root: string): TestCase[] {
  const document = parseXml(text, name);
  const tops = children(document, "testsuites");
  if (tops.length + children(document, "testsuite").length === 0) {
    throw new Unreadable("bad_report", `wrote ${name}, which is not JUnit XML: it has no <testsuites> or <testsuite>`);
  }
  const local = (words = ""): string => words.replaceAll(`${root}/`, "").trim();

  function casesIn(suite: Element, path: string[]): TestCase[] {
    const own = children(suite, "testcase").map((test) => {
      const [title, group] = [local(test.$?.name), local(test.$?.classname)];
      // node:test gives every test the class "test" and nests suites; jest-junit repeats the name as the class.
      const prefix = group === "test" || group === "" ? path : group === title ? [] : [group];
      // pytest's class is a dotted module, then any class within it.
      const module = group.replaceAll(".", "/");
      const places = [local(test.$?.file), group, module, `${module.replace(/(\/[A-Z]\w*)+$/, "")}.py`];
      return { name: [...prefix, title].join(" > "), outcome: outcomeOf(test), places: places.filter(Boolean) };
    });
    return [
      ...own,
      ...children(suite, "testsuite").flatMap((inner) => casesIn(inner, [...path, local(inner.$?.name)])),
    ];
  }
  return [document, ...tops].flatMap((top) => casesIn(top, []));
}

/** A failing "todo" of node:test has both marks, and does not fail the run. */
function outcomeOf(test: Element): Outcome {
  if ("skipped" in test) return "skipped";
  return "failure" in test || "error" in test ? "failed" : "passed";
}

const ORDER: Outcome[] = ["passed", "failed", "skipped"];

/** Tests that share a name are numbered by outcome, since the order in which files report is not fixed. */
export function byName(cases: TestCase[]): TestOutcomes {
  const seen = new Map<string, number>();
  const ordered = cases.toSorted((a, b) => ORDER.indexOf(a.outcome) - ORDER.indexOf(b.outcome));
  return Object.fromEntries(
    ordered.map(({ name, outcome }) => {
      const count = (seen.get(name) ?? 0) + 1;
      seen.set(name, count);
      return [count === 1 ? name : `${name} #${count}`, outcome];
    }),
  );
}
