import { parseNumber } from "../evals/readers/number.ts";
import type { TableRow } from "./table.ts";

/** A column's numbers, row by row. Null where a cell holds none, such as "FAIL" or "-". */
export interface NumberColumn {
  values: (number | null)[];
  /** Why they cannot be trusted, which matters only if this column is the metric. */
  doubt?: string;
}

/** Digits with their separators, then perhaps a unit; less the marks of Markdown, a spreadsheet or an estimate. */
const WRITTEN = /^['*~≈$€£]*\s*([-+]?[.,]?\d(?:[\d.,]|[\s'’_](?=\d{3}\b))*(?:e[-+]?\d+)?)\s*([%\p{L}/€$]{0,8})\**$/iu;
const GROUPED = { ".": /^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/, ",": /^[-+]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d+)?$/ };

/** One column has one way of writing numbers, so a cell that can be read only one way settles the others. */
export function readNumbers(rows: TableRow[], column: number): NumberColumn {
  const cells = rows.map(({ line, cells }) => {
    const [, digits = "", unit = ""] = WRITTEN.exec((cells[column] ?? "").normalize("NFKC").replace("−", "-")) ?? [];
    return { line, digits: digits.replace(/[\s'’_]/g, ""), unit: unit.toLowerCase() };
  });
  const showsDecimal = (mark: "." | ","): (typeof cells)[number] | undefined => {
    const other = mark === "." ? "," : ".";
    return cells.find(({ digits }) => {
      const marked = digits.includes(mark) && !GROUPED[mark].test(digits);
      return marked || (GROUPED[other].test(digits) && digits.split(other).length > 2);
    });
  };
  const [point, comma] = [showsDecimal("."), showsDecimal(",")];
  const values = cells.map(({ digits }) => {
    const plain = comma && !point ? digits.replaceAll(".", "").replace(",", ".") : digits.replaceAll(",", "");
    return parseNumber(plain) ?? null;
  });

  const written = cells.filter(({ digits }) => digits);
  const shown = ({ line }: { line: number }): string => {
    return `"${rows.find((row) => row.line === line)?.cells[column]}" on line ${line}`;
  };
  if (point && comma) return { values, doubt: `mixes decimal marks: ${shown(point)} and ${shown(comma)}` };
  const open = point || comma ? undefined : written.find(({ digits }) => digits.includes(","));
  // Where every number has such a comma, either reading gives the same shares and the same stop.
  if (open && written.some(({ digits }) => !digits.includes(",") && Number(digits) !== 0 && Number(digits) < 100)) {
    return { values, doubt: `has ${shown(open)}, whose comma could mark thousands or decimals` };
  }
  const [unit, ...more] = written.filter((cell) => cell.unit);
  const clash = more.find((cell) => cell.unit !== unit?.unit);
  return unit && clash ? { values, doubt: `mixes units: ${shown(unit)} and ${shown(clash)}` } : { values };
}
