import { realpathSync } from "node:fs";
import { formatList } from "../base/format.ts";
import { matcher } from "../base/globs.ts";
import { measuresCoverage, type TestsSpec, testsMeasure } from "./modes.ts";
import { readCoverage } from "./readers/coverage.ts";
import { byName, readJunit, type TestCase } from "./readers/junit.ts";
import { Report } from "./readers/report.ts";
import type { Coverage, EvalContext, Found, Reader } from "./types.ts";
import { Unreadable } from "./unreadable.ts";

type Figures = Record<string, number>;

/** Reads the JUnit and coverage reports that a test command writes. `paths` narrows the value, not the tests tracked. */
export function suiteReader(spec: TestsSpec, context: EvalContext): Reader {
  const [junit, lines] = [spec.junit, spec.coverage].map((name) => (name ? new Report(name, context) : undefined));
  const root = realpathSync(context.cwd);
  const wanted = spec.paths ? matcher(spec.paths) : (path: string) => !path.startsWith("../");

  async function read(): Promise<Found> {
    const cases = junit?.read().flatMap((text) => readJunit(text, junit.name, root));
    if (cases?.length === 0) throw new Unreadable("no_value", "ran no tests");
    const all = lines && readCoverage(lines.read(), lines.name, root);
    const coverage = all && Object.fromEntries(Object.entries(all).filter(([path]) => wanted(path)));
    const counted = spec.paths && !measuresCoverage(spec) ? cases?.filter((test) => test.places.some(wanted)) : cases;

    const measure = testsMeasure(spec);
    const { [measure]: value, ...extras } = { ...testFigures(counted ?? []), ...coverageFigures(coverage ?? {}) };
    if (value !== undefined) return { value, extras, tests: cases && byName(cases), coverage };
    const named = measuresCoverage(spec) ? Object.keys(all ?? {}) : (cases ?? []).map((test) => String(test.places[0]));
    const where = `${spec.paths?.join(", ") ?? "the checkout"}. Its report names ${formatList([...new Set(named)], 3)}`;
    throw new Unreadable("no_value", `found nothing to count for "${measure}" in ${where}`);
  }

  return { reports: [junit, lines].filter((report) => report !== undefined), read };
}

/** A skipped test counts against the pass rate, so skipping one that fails gains nothing. */
function testFigures(cases: TestCase[]): Figures {
  if (cases.length === 0) return {};
  const count = (outcome: TestCase["outcome"]): number => cases.filter((test) => test.outcome === outcome).length;
  const passed = count("passed");
  return { passed, failed: count("failed"), skipped: count("skipped"), pass_rate: (100 * passed) / cases.length };
}

function coverageFigures(coverage: Coverage): Figures {
  const total = (part: (file: Coverage[string]) => number): number =>
    Object.values(coverage).reduce((sum, file) => sum + part(file), 0);
  const lines = total((file) => file.covered.length + file.missed.length);
  const branches = total((file) => file.branches);
  return {
    ...(lines > 0 && { line_coverage: (100 * total((file) => file.covered.length)) / lines }),
    ...(branches > 0 && { branch_coverage: (100 * total((file) => file.taken.length)) / branches }),
  };
}
