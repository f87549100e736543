/** `debug_printf`, with the conversions that Vulkan's validation layers know. */
import type { Intrinsic } from '../ops/intrinsics.js';
import type { NumberClass } from '@tepui/core';
import { decodeScalar } from '../ops/scalars.js';
import { operandWords } from '../ops/verbatim.js';
import type { Step } from './host.js';
import type { Site } from './intrinsics.js';

/** What one invocation prints. */
export interface DebugMessage {
  readonly text: string;
  readonly format: string;
  /** The components of each argument. */
  readonly values: readonly (readonly (number | bigint | boolean)[])[];
  readonly lane: number;
}

type Scalar = DebugMessage['values'][number][number];

/** Flags, width, precision, the size of a vector, `l` for 64 bits, and the conversion. `%ul` is another `%lu`. */
const conversion = /%([-+0]*)(\d{0,3})(?:\.(\d{1,2}))?(?:v[234])?(l?)(ul|[diuxXofFeEgG%])/g;

function floatText(value: number, letter: string, precision: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
  if (value < 0 || Object.is(value, -0)) return `-${floatText(-value, letter, precision)}`;
  if (letter === 'e') return value.toExponential(precision).replace(/(?<=[+-])\d$/, '0$&');
  if (letter === 'f')
    return value < 1e21 ? value.toFixed(precision) : `${BigInt(value)}${(0).toFixed(precision).slice(1)}`;
  const digits = Math.max(precision, 1) - 1;
  const exponent = Number(value.toExponential(digits).split('e')[1]);
  const isFixed = exponent >= -4 && exponent <= digits;
  const text = isFixed ? floatText(value, 'f', digits - exponent) : floatText(value, 'e', digits);
  return text.includes('.') ? text.replace(/\.?0*(?=e|$)/, '') : text;
}

function scalarText(value: Scalar, letter: string, precision: number, bitSize: number): string {
  if ('feg'.includes(letter)) return floatText(Number(value), letter, precision);
  const whole = typeof value === 'number' ? BigInt(Number.isFinite(value) ? Math.trunc(value) : 0) : BigInt(value);
  if (letter === 'd' || letter === 'i') return String(BigInt.asIntN(bitSize, whole));
  return BigInt.asUintN(bitSize, whole).toString(letter === 'x' ? 16 : letter === 'o' ? 8 : 10);
}

function formatted(format: string, values: DebugMessage['values']): string {
  let next = 0;
  return format.replace(conversion, (whole, ...parts: (string | undefined)[]) => {
    const [flags = '', width, precision = '6', long, letter = ''] = parts;
    const components = letter === '%' ? undefined : values.at(next++);
    if (!components) return letter === '%' ? letter : whole;
    const bitSize = long || letter === 'ul' ? 64 : 32;
    const texts = components.map((value) => {
      const digits = scalarText(value, letter[0].toLowerCase(), Number(precision), bitSize);
      const sign = digits.startsWith('-') ? '-' : flags.includes('+') ? '+' : '';
      const text = sign + digits.replace(/^-/, '').padStart(flags === '0' ? Number(width) - sign.length : 0, '0');
      const padded = flags.includes('-') ? text.padEnd(Number(width)) : text.padStart(Number(width));
      return /[A-Z]/.test(letter) ? padded.toUpperCase() : padded;
    });
    return texts.join(', ');
  });
}

export function debugPrintf(site: Site, instr: Intrinsic<'debug_printf'>): Step {
  const { host, helpers } = site.machine;
  const format = instr.data.text;
  const columns = [...site.source('operands')];
  const operands = operandWords(instr.data).map((type, i) => ({
    type: type as NumberClass,
    components: columns.splice(0, instr.src(i).components),
  }));
  return ({ list, count }) => {
    if (!host.debugPrintf) return;
    for (const lane of list.subarray(0, count)) {
      if (helpers[lane]) continue;
      const values = operands.map(({ type, components }) =>
        components.map((column) => decodeScalar(column.bits(lane), type, column.bitSize)),
      );
      host.debugPrintf({ text: formatted(format, values), format, values, lane });
    }
  };
}
