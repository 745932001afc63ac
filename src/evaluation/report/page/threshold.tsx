import { useReport } from "./context.js";
import { certainty } from "./words.js";

export function ThresholdSlider() {
  const { stops, stop, ownStop, figures, summary, change } = useReport();
  if (stops.length < 2) return null;
  const moveTo = (to: number): void => change({ threshold: to === ownStop ? "" : String(stops[to]?.threshold) });
  return (
    <div class="slider">
      <label for="threshold">
        The judge must be <b>{certainty(figures.threshold)}</b> sure to object
        <small>Threshold {figures.threshold}</small>
      </label>
      <input
        id="threshold"
        type="range"
        min={0}
        max={stops.length - 1}
        value={stop}
        aria-valuetext={`${certainty(figures.threshold)} sure`}
        onInput={({ currentTarget }) => moveTo(currentTarget.valueAsNumber)}
      />
      <p class="ends">
        <span>Flags less</span>
        <button type="button" disabled={stop === ownStop} onClick={() => moveTo(ownStop)}>
          {stop === ownStop ? "As replayed" : `Back to ${certainty(summary.threshold)}`}
        </button>
        <span>Flags more</span>
      </p>
    </div>
  );
}
