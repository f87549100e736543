import { InvalidArgumentError } from 'commander';

export function parsePositive(text: string): number {
  if (!(Number(text) > 0 && Number(text) < 1e6)) throw new InvalidArgumentError('Expected a positive number.');
  return Number(text);
}

export const parseCount = (text: string): number => Math.ceil(parsePositive(text));

export function parseShard(text: string): { index: number; count: number } {
  const [index, count] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [0, 0];
  if (index < 1 || index > count) throw new InvalidArgumentError('Expected I/N, with I from 1 to N.');
  return { index, count };
}
