import { randomLcg } from "d3-random";
import { expect, test } from "vitest";
import { bootstrap, meanDifference, rate } from "../../src/evaluation/statistics.js";

const times = (length, make) => Array.from({ length }, (_, index) => make(index));

test("independent calls get the normal interval", () => {
  const { value, interval } = rate(times(400, (i) => ({ hits: i % 2, total: 1 })));
  expect([value, interval.low, interval.high]).toEqual([0.5, expect.closeTo(0.451, 2), expect.closeTo(0.549, 2)]);
});

test("so do very many tasks of a few kinds", () => {
  const tallies = times(30_000, (i) => ({ hits: i % 3, total: 2 }));
  const halfWidth = (1.96 * Math.sqrt(1 / 6)) / Math.sqrt(tallies.length);
  const { low, high } = rate(tallies).interval;
  expect([(0.5 - low) / halfWidth, (high - 0.5) / halfWidth]).toEqual([expect.closeTo(1, 0.6), expect.closeTo(1, 0.6)]);
});

test("more calls from the same tasks do not narrow an interval, and order changes nothing", () => {
  const tasks = (total) => times(40, (i) => ({ hits: i % 3 ? total : 0, total }));
  expect(rate(tasks(50).reverse())).toEqual(rate(tasks(1)));
});

test("0 of n gets Clopper-Pearson's bound, and one task says almost nothing", () => {
  expect(rate(times(10, () => ({ hits: 0, total: 3 }))).interval).toEqual({ low: 0, high: expect.closeTo(0.3085, 4) });
  expect(rate([{ hits: 5, total: 10 }]).interval.low).toBeLessThan(0.02);
  expect(meanDifference([1, 1, 0.5]).interval.low).toBeLessThan(0);
  expect(meanDifference(times(50, () => 0)).interval.high).toBeCloseTo(0.0711, 4);
  expect([
    rate([{ hits: 0, total: 0 }]),
    meanDifference([]),
    bootstrap(Uint32Array.of(1), ([x]) => x).interval,
  ]).toEqual([null, null, null]);
});

test("about 95 intervals in 100 hold the true rate of clustered calls", () => {
  const random = randomLcg(7);
  const task = () => {
    const chance = random() ** 3;
    return { hits: times(6, random).filter((draw) => draw < chance).length, total: 6 };
  };
  const covering = times(200, () => rate(times(50, task)).interval).filter(
    ({ low, high }) => low < 0.25 && high > 0.25,
  );
  expect(covering.length).toBeGreaterThan(180);
  expect(covering.length).toBeLessThan(200);
});
