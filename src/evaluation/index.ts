// `kevgate/evaluation`. It is apart from `kevgate`, so that an agent in production loads none of it.
export type { Calibration } from "../bundle/calibration.js";
export { type CalibrateOptions, type CalibrationResult, calibrate, TooFewCallsError } from "./calibrate/calibrate.js";
export { type Episode, readEpisodes } from "./episode.js";
export type { Placed } from "./placed.js";
export { checkLimits, type LimitResult, type Limits } from "./replay/limits.js";
export { type ReplayOptions, replay } from "./replay/replay.js";
export type * from "./replay/result.js";
export { writeReport } from "./report/report.js";
export { type RunFiles, type ScoreOptions, type ScoreReport, score } from "./score/score.js";
