import type { Constant } from './features/specialization.js';

const Op = { SpecConstantTrue: 48, SpecConstantFalse: 49, SpecConstant: 50, Decorate: 71 };
const specId = 1;
const headerWords = 5;

/** A copy of a SPIR-V module with new defaults, which is all that a driver's specialization does to it. */
export function withConstants(module: Uint8Array, constants: readonly Constant[]): Uint8Array {
  const words = new Uint32Array(Uint8Array.from(module).buffer);
  const byResult = new Map<number, Constant | undefined>();
  for (let at = headerWords; at < words.length; at += words[at] >>> 16) {
    const opcode = words[at] & 0xffff;
    if (opcode === Op.Decorate && words[at + 2] === specId) {
      const chosen = constants.find(({ id }) => id === words[at + 3]);
      byResult.set(words[at + 1], chosen);
    }
    const constant = opcode >= Op.SpecConstantTrue && opcode <= Op.SpecConstant && byResult.get(words[at + 2]);
    if (!constant) continue;
    if (constant.base === 'bool') words[at] += (constant.value ? Op.SpecConstantTrue : Op.SpecConstantFalse) - opcode;
    else (constant.base === 'float' ? new Float32Array(words.buffer) : words)[at + 3] = constant.value;
  }
  return new Uint8Array(words.buffer);
}
