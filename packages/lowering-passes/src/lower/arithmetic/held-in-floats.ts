/**
 * What `lower-bool-to-float` and `lower-int-to-float` share: arithmetic on one kind of value is redone on floats that
 * stand for those values. Each new result is converted back for its users, and a user that is rewritten in turn reads
 * the float behind that conversion. So the conversions that stay live are those at loads, stores and branches.
 */
import { addPhiSource, Builder, chaseChannel, componentsRead, forEachInstr, phiBlock } from '@tepui/nir';
import { swizzleChannel } from '@tepui/nir';
import type { AluInstr, Channel, NirFunction, PhiInstr, Value } from '@tepui/nir';
import type { Expansion } from './expansion.js';

/** How floats stand for one kind of value. */
export interface FloatEncoding {
  /** From the float to the value. */
  decode(b: Builder, float: Value): Value;
  /** Whether an instruction is such a conversion. Its source need not be a float that `encode` would give. */
  isDecoding(instr: AluInstr): boolean;
  /** From the value to the float. */
  encode(b: Builder, value: Value): Value;
  /** `encode` after `decode`, without leaving floats. */
  normalize(b: Builder, float: Value): Value;
  /** Whether a phi merges values of this kind. */
  holdsPhi(phi: PhiInstr): boolean;
  /** Whether an ALU instruction's source is of this kind, or with no `index` its result. */
  holds(instr: AluInstr, index?: number): boolean;
  /** What the instruction becomes, given floats for the sources of this kind. */
  expansionOf(instr: AluInstr): Expansion | undefined;
}

/** Whether any channel that the first source reads comes from an instruction that passes the test. */
export function readsFrom(instr: AluInstr, test: (value: Value) => boolean): boolean {
  return channelsRead(instr, 0).some(({ value }) => test(value));
}

function channelsRead(instr: AluInstr, index: number): Channel[] {
  return Array.from({ length: componentsRead(instr, index) }, (_, channel) =>
    chaseChannel(instr.src(index), swizzleChannel(instr.swizzle(index), channel)),
  );
}

export function holdInFloats(fn: NirFunction, encoding: FloatEncoding): boolean {
  const { version } = fn;
  const b = new Builder(fn);
  const floats = new Map<Value, Value>();
  const phis = new Map<PhiInstr, PhiInstr>();
  const decoded = (float: Value) => {
    const value = encoding.decode(b, float);
    floats.set(value, float);
    return value;
  };
  const floatOf = ({ value, channel }: Channel) => {
    const known = floats.get(value);
    if (known) return b.channel(known, channel);
    if (value.kind !== 'alu' || !encoding.isDecoding(value)) return encoding.encode(b, b.channel(value, channel));
    return encoding.normalize(b, b.channel(value.src(0), swizzleChannel(value.swizzle(0), channel)));
  };

  forEachInstr(fn, (instr) => {
    if (instr.kind === 'phi' && encoding.holdsPhi(instr)) {
      const float = b.after(instr).phi(instr.components, 32, instr.block);
      phis.set(instr, float);
      instr.replaceWith(b.vec(b.channels(float).map(decoded)));
    } else if (instr.kind === 'alu') {
      const expand = encoding.expansionOf(instr);
      if (!expand) return;
      b.before(instr);
      const operands = instr.op.sources.map((_, i) =>
        encoding.holds(instr, i) ? b.vec(channelsRead(instr, i).map(floatOf)) : b.aluSource(instr, i),
      );
      const result = expand(b, ...operands);
      instr.replaceWith(encoding.holds(instr) ? decoded(result) : result);
    }
  });
  // A loop's phi takes values that come after it, so the sources are added last.
  for (const [phi, float] of phis) {
    phi.sources().forEach((source, i) => {
      b.atEnd(phiBlock(phi, i));
      const channels = Array.from({ length: phi.components }, (_, channel) => chaseChannel(source, channel));
      addPhiSource(float, phiBlock(phi, i), b.vec(channels.map(floatOf)));
    });
  }
  return fn.version !== version;
}
