// A check that objects to much of what agents ordinarily do is more likely misread by the judge than broken by them.
import type { Bundle } from "../../bundle/bundle.js";
import type { CalibratedQuestion, CalibratedStep } from "../../bundle/calibration.js";
import { BUILT_IN } from "../../gate/checks/built-in-questions.js";
import { type Sample, shortfallOf, type WriteSample } from "./samples.js";

const MAX_QUESTION_SHARE = 0.1;
const MAX_STEP_SHARE = 0.05;

export interface Filtered<Entry> {
  entries: Entry[];
  /** What had too few calls to conclude from, and so gets no entry. */
  undecided: string[];
}

const blaming = (samples: readonly Sample[], id: string): number =>
  samples.filter(({ blamed }) => blamed.includes(id)).length;

/** To flag a wrong or a rejected call is what a question is for, so those do not count. */
export function filterQuestions(bundle: Bundle, samples: readonly WriteSample[]): Filtered<CalibratedQuestion> {
  const filtered: Filtered<CalibratedQuestion> = { entries: [], undecided: [] };
  for (const tool of new Set([...bundle.writes.keys(), ...samples.map(({ tool }) => tool).sort()])) {
    const own = samples.filter((sample) => sample.tool === tool && !["wrong", "rejected"].includes(sample.label));
    const shortfall = shortfallOf(own, "calls");
    if (shortfall) {
      filtered.undecided.push(`The questions of ${tool}: ${shortfall}.`);
      continue;
    }
    for (const { id, text, badIf } of [...(bundle.writes.get(tool)?.questions ?? []), ...BUILT_IN]) {
      if (!own[0]?.answers.some((answer) => answer.id === id)) continue;
      const [calls, flags] = [own.length, blaming(own, id)];
      filtered.entries.push({ tool, id, text, badIf, calls, flags, dropped: flags / calls > MAX_QUESTION_SHARE });
    }
  }
  return filtered;
}

export function filterSteps({ checklist }: Bundle, samples: readonly Sample[]): Filtered<CalibratedStep> {
  if (!checklist) return { entries: [], undecided: [] };
  const shortfall = shortfallOf(samples, "solved episodes with a hand-off");
  if (shortfall) return { entries: [], undecided: [`The checklist: ${shortfall}.`] };
  const entries = checklist.steps.map(({ id, settled }) => {
    const [handoffs, open] = [samples.length, blaming(samples, id)];
    return { id, text: settled, handoffs, open, dropped: open / handoffs > MAX_STEP_SHARE };
  });
  return { entries, undecided: [] };
}
