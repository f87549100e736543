/** Instructions that pass through NIR as they are, and debug printing. */
import { Access, isNumeric } from '@tepui/core';
import { intrinsics } from '@tepui/nir';
import { buildVerbatim, type VerbatimOperand } from '@tepui/nir/unstable';
import type { Op } from '@tepui/spirv';
import { pointerTo, type Datum, type Pointer } from '../function/data.js';
import type { Frame } from '../function/frame.js';
import { deref, loadFromSnapshot, pointerOperand, store, temporary } from '../function/pointers.js';
import { idOperands } from '../module/operand-kinds.js';

/** Operand `index`, with the `Access` bits of what it refers to. */
function operandOf(f: Frame, index: number): [VerbatimOperand, number] {
  const { type, datum } = f.operand(index);
  const { plain } = type;
  const through = (word: string, ...pointers: Pointer[]): [VerbatimOperand, number] => [
    [word, ...pointers.map((pointer) => deref(f, pointer))],
    pointers.reduce((all, { access }) => all | (access & Access.nonUniform), 0),
  ];
  if (isNumeric(plain) && plain.columns === 1) return [[plain.class, f.value(index)], 0];
  if (datum.kind === 'texel') {
    const [operand, access] = through('texel', datum.image);
    return [[...operand, f.available(datum.coordinate), f.available(datum.sample)], access];
  }
  if (datum.kind === 'handle') {
    if (plain.kind !== 'image') return through('object', datum.sampler);
    return plain.usage === 'combined' ? through('sampled', datum.image, datum.sampler) : through('image', datum.image);
  }
  if (type.pointer) return through('pointer', pointerOperand(f, index));
  if (datum.kind === 'snapshot') return through('object', datum.pointer);
  const copy = temporary(f, 'operand', type);
  store(f, copy, datum);
  return through('object', copy);
}

/** `instructionSet` is that of an `OpExtInst`. */
export function verbatimInstruction(f: Frame, op: Op, instructionSet?: string): Datum | undefined {
  const { source } = f;
  const { current } = source;
  if (!f.module.verbatim || !current) {
    return source.unsupported(instructionSet ? `the instruction set ${instructionSet}` : `Op${op} in a function`);
  }
  const type = current.type ? f.resultType : undefined;
  if (type?.pointer ?? type?.hasOpaque)
    source.unsupported(`Op${op} with a pointer, an image or a sampler as its result`);
  const first = instructionSet ? 2 : 0;
  const operands = idOperands(source, current)
    .slice(first)
    .map((isId, i): [VerbatimOperand, number] =>
      isId ? operandOf(f, first + i) : [[String(source.word(first + i))], 0],
    );
  const opcode = instructionSet ? String(source.word(1)) : op;
  const access = operands.reduce((all, [, bits]) => all | bits, 0);
  const given = operands.map(([operand]) => operand);
  const result = buildVerbatim(f.b, { instructionSet, opcode, access }, given, type?.plain ?? { kind: 'void' });
  if (result?.kind !== 'deref' || !result.data.variable || !type) return result;
  return loadFromSnapshot(f, pointerTo(result.data.variable, type));
}

export function debugPrintf(f: Frame): void {
  const { source } = f;
  const text = f.module.strings.get(source.word(2)) ?? source.invalid('the format must be a string');
  const types = source.operands.slice(3).map((id) => f.byId(id).type.plain);
  const values = types.map((type, i) => {
    if (type.kind === 'pointer') return f.leaf(f.operand(3 + i).datum, f.operand(3 + i).type);
    return isNumeric(type) && type.columns === 1 ? f.value(3 + i) : source.unsupported('printing an aggregate');
  });
  const operands = types.map((type) => (isNumeric(type) ? type.class : 'uint')).join(' ');
  f.b.intrinsic(intrinsics.debug_printf, values, { text, operands });
}
