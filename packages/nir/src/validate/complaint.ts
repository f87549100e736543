import type { Value } from '../ir/instr.js';

/** What is wrong, if anything is. */
export type Complaint = string | undefined;

export function shapeText({ bitSize, components }: Pick<Value, 'bitSize' | 'components'>): string {
  return `${bitSize}x${components}`;
}
