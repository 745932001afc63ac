import { counted } from "../../../text.js";
import { useReport } from "./context.js";
import { Curve, hasBothLabels } from "./curve.js";
import { RatesTable } from "./rates-table.js";
import { ThresholdSlider } from "./threshold.js";

export function Controls() {
  const { controls, addedByJudge } = useReport().figures;
  const rows = [
    {
      name: "This gate",
      about: "Every check that ran",
      rates: controls.gate,
      filters: { kind: "writes" },
    },
    {
      name: "Code only",
      about: "Dates, sums and records, with no model",
      rates: controls.codeOnly ?? "Not measured: no code ran.",
    },
    {
      name: "Judge only",
      about: "A model that reads the conversation",
      rates: controls.judgeOnly ?? "Not measured: no judge was asked.",
    },
    {
      name: "Random flags",
      about: `Given blindly, as often as the gate flags ${controls.gate.right.total > 0 ? "right writes" : "in an average task"}`,
      rates: controls.random,
    },
  ];
  return (
    <section id="controls">
      <h2>Does it beat the simpler choices?</h2>
      <p>
        Random flags hit right and wrong writes alike, so a gate has to tell them apart. A judge has to add to what code
        catches.
        {addedByJudge && hasBothLabels(addedByJudge) && (
          <b>
            {" "}
            Beyond code, the judge catches {counted(addedByJudge.wrong.flagged, "more wrong write")}, and flags{" "}
            {counted(addedByJudge.right.flagged, "more right one")}.
          </b>
        )}
      </p>
      <RatesTable heading="Checks" rows={rows} />
    </section>
  );
}

export function TradeOff() {
  const { stops, figures, summary } = useReport();
  const isLabelled = hasBothLabels(figures.controls.gate);
  const isSwept = stops.length > 1;
  if (!isLabelled && !isSwept) return null;
  return (
    <section id="trade-off">
      <h2>{isLabelled ? "Catches against false flags" : "Flags at each threshold"}</h2>
      <div class="beside">
        <Curve />
        <div>
          <p>
            {isLabelled
              ? "The best place is the top left corner: every wrong write caught, and no right one held up. Flags given blindly fall on the dashed line."
              : "Without both right and wrong labels, the chart can show how much is flagged, but not whether it should be."}
          </p>
          <ThresholdSlider />
          <p class="muted">
            {isSwept
              ? `The slider decides every write again from the judge's recorded answers, throughout this report. The bundle has ${summary.isCalibrated ? "a" : "no"} calibration for this judge. A threshold that is picked on these episodes will look better here than on new ones.`
              : "There is no threshold to move, because no judge answered on a write. Code either finds a violation or does not."}
          </p>
        </div>
      </div>
    </section>
  );
}
