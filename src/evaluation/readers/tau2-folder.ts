import { basename, dirname, join } from "node:path";
import { fieldsOf } from "../../conversation/chat-builder.js";
import type { FileRecord } from "./document.js";
import { readRecords } from "./records.js";

/** A file's records. Where it is the index of tau2 results that were saved as a folder, those of its simulations. */
export async function* readResults(path: string): AsyncGenerator<FileRecord> {
  for await (const record of readRecords(path)) {
    const header = fieldsOf("value" in record && record.value);
    if (!Array.isArray(header.simulation_index)) yield record;
    else {
      for (const entry of header.simulation_index) {
        const file = join(dirname(path), "simulations", basename(`${fieldsOf(entry).id}.json`));
        for await (const simulation of readRecords(file)) yield { ...simulation, header };
      }
    }
  }
}
