import { getBorderCharacters, table } from "table";
import { printable } from "../text.js";

/**
 * Lays out rows, the headings first, with no newline at the end. The first `textColumns` columns are aligned left, and
 * the figures after them right. A short row is filled with empty cells.
 */
export function formatTable(rows: readonly (readonly (string | number)[])[], textColumns = 1): string {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  if (width === 0) return "";
  const cells = rows.map((row) => Array.from({ length: width }, (_, column) => printable(String(row[column] ?? ""))));
  const text = table(cells, {
    border: getBorderCharacters("void"),
    drawHorizontalLine: () => false,
    columnDefault: { alignment: "right", paddingLeft: 0, paddingRight: 2 },
    columns: Array.from({ length: Math.min(textColumns, width) }, () => ({ alignment: "left" })),
  });
  return text.replace(/ +$/gm, "").trimEnd();
}
