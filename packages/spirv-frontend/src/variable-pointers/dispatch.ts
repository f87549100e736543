/** Translates an instruction that goes through a variable pointer, once for each home that the pointer may have. */
import { Access } from '@tepui/core';
import { enumValue, type Op } from '@tepui/spirv';
import { isValue, type Datum, type Pointer } from '../function/data.js';
import type { Frame, Handler } from '../function/frame.js';
import { load, store, temporary } from '../function/pointers.js';
import { isVariablePointer, type SpirvType } from '../module/types.js';
import { decodePointer } from './encoding.js';
import type { Home } from './homes.js';

/**
 * Calls `build` with the access chain that the operand `index` stands for. If there are several, it branches to each, and
 * gathers their results, of the type `result`. A null pointer may take any branch.
 */
export function withPointer(
  f: Frame,
  index: number,
  result: SpirvType | undefined,
  build: (pointer: Pointer) => Datum | undefined,
): Datum | undefined {
  const { b } = f;
  const { type, datum } = f.operand(index);
  if (datum.kind === 'pointer') return build(datum);
  const words = f.leaf(datum, type);
  const homes = f.translation.homes?.of(f.source.word(index), type) ?? [];
  // What was said of an index into descriptors does not travel with the pointer.
  const mayDiverge = ({ variable }: Home) =>
    variable.mode === 'ssbo' && variable.type.kind === 'array' && f.module.capabilities.has('ShaderNonUniform');
  const buildAt = (home: Home) => build(decodePointer(b, words, home, mayDiverge(home) ? Access.nonUniform : 0));
  if (homes.length === 1) return buildAt(homes[0]);

  const gathered = result && temporary(f, 'reached', result);
  const choose = (candidates: readonly Home[]): void => {
    if (candidates.length === 1) {
      const datum = buildAt(candidates[0]);
      if (gathered && datum) store(f, gathered, datum);
      return;
    }
    const half = candidates.length >> 1;
    const branch = (some: readonly Home[]) => () => {
      const { list } = b.block;
      f.openLists.add(list);
      choose(some);
      f.openLists.delete(list);
    };
    const isLow = b.ult(b.channel(words, 0), b.int(candidates[half].tag));
    b.ifThen(isLow, branch(candidates.slice(0, half)), branch(candidates.slice(half)));
  };
  if (homes.length > 0) choose(homes);
  return gathered && load(f, gathered);
}

const writingSecond = [enumValue('GlslStd450', 'Modf'), enumValue('GlslStd450', 'Frexp')];

/** The operands that an instruction reads or writes through, or steps on from. */
function pointerOperands(f: Frame, op: Op): number[] {
  if (op === 'CopyMemory') return [0, 1];
  if (op === 'ExtInst') return writingSecond.includes(f.source.operands[1]) ? [3] : [];
  return /^(Load|Store|ArrayLength)$|^Atomic|AccessChain|^CooperativeMatrix(Load|Store)/.test(op) ? [0] : [];
}

export function throughVariablePointers(f: Frame, op: Op, handler: Handler): Datum | undefined {
  const { source, module } = f;
  const index = pointerOperands(f, op).find((i) => {
    const defined = f.defined(source.operands[i]);
    const type = defined?.type ?? module.constants.find(source.operands[i])?.type;
    return type && isVariablePointer(type) && (!defined || isValue(defined.datum));
  });
  if (index === undefined) return handler(f, op);
  const id = source.word(index);
  const { type, datum } = f.operand(index);
  return withPointer(f, index, source.current?.type ? f.resultType : undefined, (pointer) => {
    f.define(id, type, pointer);
    const built = throughVariablePointers(f, op, handler);
    f.define(id, type, datum);
    f.translation.checkGrowth(f.b.fn);
    return built;
  });
}
