/** Replaces calls by the bodies of their callees, and knows beforehand how much code that makes. */
import { CompileError } from '@tepui/core';
import { Builder, createVariable, forEachInstr } from '@tepui/nir';
import type { CallInstr, NirFunction, Shader, Value } from '@tepui/nir';
import { Cloner, defineAnalysis } from '@tepui/nir/unstable';

/**
 * The inlined shader may have `instructionsForEach` times the instructions of the original, plus this many. A chain of
 * functions that each call the next twice grows exponentially, and would otherwise exhaust memory.
 */
const spareInstructions = 500_000;
const instructionsForEach = 16;

interface Outline {
  readonly size: number;
  readonly calls: readonly CallInstr[];
  /** The derefs of parameters, each with the parameter's position. */
  readonly parameterUses: ReadonlyMap<Value, number>;
}

const outline = defineAnalysis('instructions', (fn): Outline => {
  const calls: CallInstr[] = [];
  const parameterUses = new Map<Value, number>();
  let size = 0;
  forEachInstr(fn, (instr) => {
    size++;
    if (instr.kind === 'call') calls.push(instr);
    else if (instr.op === 'var' && instr.data.variable?.mode === 'param') {
      parameterUses.set(instr, fn.params.indexOf(instr.data.variable));
    }
  });
  return { size, calls, parameterUses };
});

export const callsIn = (fn: NirFunction): readonly CallInstr[] => outline(fn).calls;

/** The instructions of all its functions, as they are written. */
export const writtenSize = ({ functions }: Shader): number => functions.reduce((sum, fn) => sum + outline(fn).size, 0);

/**
 * For `root` and each function that it reaches, callees first, its size once its calls are inlined. Throws if that is
 * past the limit, or if a function is recursive.
 * @param written The shader's `writtenSize`.
 */
export function inlinedSizes(root: NirFunction, written: number): Map<NirFunction, number> {
  const maxInstructions = instructionsForEach * written + spareInstructions;
  const sizes = new Map<NirFunction, number>();
  const entered = new Set([root]);
  const path = [{ fn: root, visited: 0, size: outline(root).size }];
  for (let frame = path.at(-1); frame; frame = path.at(-1)) {
    const call = outline(frame.fn).calls.at(frame.visited);
    if (!call) {
      sizes.set(frame.fn, frame.size);
      path.pop();
      continue;
    }
    const size = sizes.get(call.data);
    if (size === undefined) {
      if (entered.has(call.data)) throw CompileError.of('invalid', `'${call.data.name}' is recursive`, call.location);
      entered.add(call.data);
      path.push({ fn: call.data, visited: 0, size: outline(call.data).size });
      continue;
    }
    frame.visited++;
    frame.size += size;
    if (frame.size > maxInstructions) {
      throw CompileError.of('limit', `inlining makes more than ${maxInstructions} instructions`, call.location);
    }
  }
  return sizes;
}

/** Leaves no call in `fn`. It goes in source order, so that splitting a block at a call moves each instruction once. */
export function inlineCalls(fn: NirFunction): void {
  const b = new Builder(fn);
  const pending = callsIn(fn).toReversed();
  for (let call = pending.pop(); call; call = pending.pop()) {
    for (const nested of inline(b, call).reverse()) pending.push(nested);
  }
}

/** Returns the calls in the copy. */
function inline(b: Builder, call: CallInstr): CallInstr[] {
  const { calls, parameterUses } = outline(call.data);
  const cloner = new Cloner(b.before(call));
  for (const local of call.data.locals)
    cloner.variables.set(local, b.fn.addLocal(createVariable(local.name, local.type, local.mode, local)));
  for (const [deref, position] of parameterUses) cloner.values.set(deref, call.src(position));
  cloner.list(call.data.body);
  call.remove();
  return calls.map((nested) => cloner.value(nested)).filter((copy) => copy.kind === 'call');
}
