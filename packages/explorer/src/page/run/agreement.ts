import type { Output } from '../../worker/report.js';

const counted = (count: number, noun: string) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** Says how far the runs of two sides differ. */
export function agreement(a: Output, b: Output): string {
  const [first, second] = [a.picture?.pixels ?? [], b.picture?.pixels ?? []];
  let [pixels, most] = [0, 0];
  for (let at = 0; at < Math.min(first.length, second.length); at += 4) {
    const distance = Math.max(...[0, 1, 2].map((channel) => Math.abs(first[at + channel] - second[at + channel])));
    if (distance > 0) [pixels, most] = [pixels + 1, Math.max(most, distance)];
  }
  const numbers = Object.entries(a.buffers).flatMap(([key, cells = []]) =>
    cells.filter(({ text }, index) => text !== b.buffers[key]?.at(index)?.text),
  ).length;
  const differences = [
    ...(first.length === second.length ? [] : ['their pictures']),
    ...(pixels > 0 ? [`${counted(pixels, 'pixel')}, by up to ${most} of 255`] : []),
    ...(numbers > 0 ? [counted(numbers, 'number')] : []),
  ];
  return differences.length > 0
    ? `A and B differ in ${differences.join(', and in ')}.`
    : 'A and B give the same result.';
}
