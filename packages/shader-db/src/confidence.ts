/** A confidence interval. */
export interface Interval {
  readonly low: number;
  readonly high: number;
}

/** The 97.5th percentile of Student's t, for 1 to 10 degrees of freedom. */
const smallSamples = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228];

/** Past the table, the Cornish-Fisher series around the normal percentile is good to three decimals. */
const studentT = (freedom: number): number =>
  smallSamples.at(freedom - 1) ?? 1.95996 + 2.37227 / freedom + 2.8225 / freedom ** 2 + 2.5559 / freedom ** 3;

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** The 95% confidence interval of the mean. One value has none. */
export function meanInterval(values: readonly number[]): Interval | null {
  const count = values.length;
  if (count < 2) return null;
  const mean = sum(values) / count;
  const variance = sum(values.map((value) => (value - mean) ** 2)) / (count - 1);
  const margin = studentT(count - 1) * Math.sqrt(variance / count);
  return { low: mean - margin, high: mean + margin };
}
