/** Holds our listing against that of `intel-gen4disasm`, from `intel-gpu-tools`. */
import { decodeProgram, encode, printInstruction } from '@tepui/gpu-isa-backend/unstable/i965';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

type Instruction = Parameters<typeof encode>[0];

/**
 * It does not know these opcodes, so it is shown each with that of another which has the same form. The suite
 * `i965-mesa-code` checks that Mesa's code has each of them.
 */
export const standIns: Partial<Record<Instruction['opcode'], Instruction['opcode']>> = {
  lrp: 'mad',
  bfe: 'mad',
  bfi2: 'mad',
  bfi1: 'and',
};

type Edit = readonly [RegExp, string | ((...match: string[]) => string)];

/** It prints six digits of a float. */
const sixDigits: Edit = [
  /(?<= )(-?[\d.]+(?:e[-+]\d+)?)F /g,
  (_, digits) => `${Math.fround(Number(digits)).toPrecision(6)}F `,
];

/** Its spellings, as ours. */
const ofTheirs: readonly Edit[] = [
  [/ WE_normal|;$/g, ''],
  // It takes the one bit of a three-source operand's region for a width.
  [/<4,1,1>(\w+)(\.[xyzw]+)?/g, (_, type, swizzle = '') => `<4,4,1>${swizzle}${type}`],
  // It prints the UIP first.
  [/^(.*\b(?:if|break|cont|halt)\(\d+\)) (-?\d+) (-?\d+) /, '$1 $3 $2 '],
  [/^(.*\b(?:if|else|endif|while|break|cont|halt)\(\d+\)(?: -?\d+\b)+) .*?\{/, '$1 {'],
  [/ sampler \((\d+), (\d+), (\d+), (\d+)\)/, ' sampler:$1:$2:$3:$4'],
  [/ (urb|render|data) .* mlen/, ' $1 mlen'],
  [/\binfF/, 'InfinityF'],
  sixDigits,
];

/** What it does not show: the regions and types of three sources, a vector of floats, and most descriptors' fields. */
const ofOurs: readonly Edit[] = [
  [/^mad.*/, (line) => line.replaceAll('<0,1,0>', '<4,4,1>').replace(/U?D /g, 'F ')],
  [/\[.*\]VF/, 'Vector Float'],
  [
    / sampler \((0x\w+)\)/,
    (_, hex) => ` sampler:${[+hex & 255, (+hex >> 8) & 15, (+hex >> 12) & 31, (+hex >> 17) & 3].join(':')}`,
  ],
  [/ \(0x\w+\)/, ''],
  sixDigits,
];

const edited = (line: string, edits: readonly Edit[]): string =>
  edits.reduce(
    (text, [pattern, to]) => (typeof to === 'string' ? text.replace(pattern, to) : text.replace(pattern, to)),
    line,
  );

/** The first instruction of these kernels that it reads otherwise than we print it. */
export function firstDisagreement(kernels: readonly Uint8Array[], scratch: string): string | undefined {
  const placed = kernels.flatMap(decodeProgram).map(({ instr, words }) => {
    const opcode = standIns[instr.opcode];
    return opcode ? { instr: { ...instr, opcode }, words: encode({ ...instr, opcode }) } : { instr, words };
  });
  const hex = (word: number) => `0x${(word >>> 0).toString(16).padStart(8, '0')}`;
  const file = join(scratch, 'words');
  writeFileSync(file, placed.map(({ words }) => `{ ${Array.from(words, hex).join(', ')} },\n`).join(''));
  const output = execFileSync('intel-gen4disasm', ['-g', '7', file], { encoding: 'utf8', maxBuffer: 2 ** 28 });
  const lines = output.split(/(?<=;)\n/).map((line) => line.replace(/\s+/g, ' ').trim());
  for (const [i, { instr }] of placed.entries()) {
    const [ours, theirs] = [edited(printInstruction(instr), ofOurs), edited(lines.at(i) ?? '', ofTheirs)];
    if (ours !== theirs) return `we print ${ours}\nit prints ${theirs}`;
  }
  return undefined;
}
