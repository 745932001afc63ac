import { findEntry } from "../../models/catalogue.js";
import type { Setup } from "../replay/result.js";
import type { Overview } from "./data.js";

/** Says who answered, so that no reader takes another model's figures for Kev's. */
export function judgeStatement({ judge }: Setup): Overview["judge"] {
  const notKev = (statement: string) => ({ isKev: false, statement });
  if (!judge)
    return notKev("No judge was used: no model read the conversations, and these figures say nothing about Kev.");
  const { model, validatedContext } = judge;
  if (model.endsWith("(random weights)"))
    return notKev(`The judge was ${model}. That is not Kev: its answers are noise, and so are its figures.`);
  // Only a file that was read with Kev's head has a validated length.
  if (validatedContext === undefined)
    return notKev(
      `The judge was ${model}, which is not known to be Kev. Its figures say nothing about any other model.`,
    );
  if (findEntry(model)) return { isKev: true, statement: `The judge was Kev (${model}).` };
  return notKev(`The judge was ${model}, a file in Kev's layout whose weights were not compared with a published Kev.`);
}
