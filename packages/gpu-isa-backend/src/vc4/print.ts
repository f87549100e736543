/** The code as text after each phase, for `--print-after`, the explorer and tests. docs/vc4.md explains the notation. */
import { Kind } from '@tepui/gpu-isa-backend/machine';
import type { Uniform } from './abi.js';
import { disassemble } from './isa/disassemble.js';
import { encode } from './isa/encoding.js';
import { conditions, nameOf, packModes, unpackModes } from './isa/tables.js';
import { branchesOf, noValue, valuesRead, type Instr, type Program, type Source } from './operation.js';
import type { Issued } from './schedule/bundle.js';

const indented = (lines: readonly string[]) => lines.map((line) => `  ${line}\n`).join('');
const tokenText = (token: number) => `^${token}`;

/** Before scheduling. */
export function printProgram(program: Program): string {
  const branches = branchesOf(program);
  const switches = new Set(program.switches);
  const blocks = program.fn.blocks.map(({ index, phis, instrs }) => {
    const lines = [...phis, ...instrs].map(instrText);
    const branch = branches.get(index);
    if (branch) {
      const { to, lanes, condition } = branch;
      lines.push(`${to > index ? 'skip to' : 'repeat'} b${to} if ${lanes} ${nameOf(conditions, condition)}`);
    }
    if (switches.has(index)) lines.push('switch threads');
    return `b${index}:\n${indented(lines)}`;
  });
  return blocks.join('');
}

function instrText({ kind, data, defs, uses }: Instr): string {
  if (kind === Kind.phi) return `${sourceText(defs[0])} = phi ${uses.map(sourceText).join(', ')}`;
  const { result, port, condition, background, config } = data;
  const destinations = [
    ...(result === noValue ? [] : [sourceText(result) + packModes[data.pack]]),
    ...(port ? [port] : []),
    ...defs.filter((def) => def !== result).map(tokenText),
  ];
  const mnemonic = [
    data.opcode,
    ...(condition === conditions.always ? [] : [nameOf(conditions, condition)]),
    ...(data.setsFlags ? ['setf'] : []),
  ];
  const parts = [
    destinations.length > 0 && `${destinations.join(', ')} =`,
    mnemonic.join('.'),
    data.sources.map(sourceText).join(', ') + unpackModes[data.unpack],
    data.rotation > 0 && `>> ${data.rotation}`,
    background !== undefined && `else ${sourceText(background)}`,
    config && `with ${uniformText(config)}`,
    ...uses.slice(valuesRead(data).length).map((token) => `after ${tokenText(token)}`),
  ];
  return parts.filter(Boolean).join(' ');
}

function sourceText(source: Source): string {
  if (typeof source === 'object') return uniformText(source);
  return typeof source === 'number' ? `%${source}` : source;
}

/** As in NIR's text, fields that are zero are left out. */
function uniformText(uniform: Uniform): string {
  if (uniform.kind === 'constant') return constantText(uniform.bits);
  const { kind, ...fields } = uniform;
  const given = Object.entries<number | boolean>(fields).filter(([, value]) => value);
  const settings = given.map(([name, value]) => (value === true ? name : `${name}=${value}`));
  return settings.length > 0 ? `${kind}{${settings.join(', ')}}` : kind;
}

/** Bits have no type, so they are shown as whatever is short: a small integer, a round float, or else hexadecimal. */
function constantText(bits: number): string {
  if (Math.abs(bits) <= 1024) return String(bits);
  const [float] = new Float32Array(Int32Array.of(bits).buffer);
  if (float === 0 || Math.abs(float) >= 1e6 || !Number.isInteger(float * 256)) return `0x${(bits >>> 0).toString(16)}`;
  return Number.isInteger(float) ? float.toFixed(1) : String(float);
}

/** After scheduling, when there are instructions but no branches yet. */
export function printBlocks(blocks: readonly (readonly Issued[])[]): string {
  return blocks.map((block, index) => `b${index}:\n${printCode(block)}`).join('');
}

/** Each instruction, with the word that it takes from the uniform stream. */
export function printCode(code: readonly Issued[]): string {
  const lines = disassemble(encode(code.map(({ instruction }) => instruction)));
  return indented(code.map(({ uniform }, i) => (uniform ? `${lines[i]}  // ${uniformText(uniform)}` : lines[i])));
}
