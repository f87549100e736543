import { CompileError } from '@tepui/core';
import {
  Builder,
  createVariable,
  definePass,
  features,
  forEachInstr,
  type CallInstr,
  type NirFunction,
  type Value,
} from '@tepui/nir';
import { callbacksOf, Cloner } from '@tepui/nir/unstable';

/**
 * The inlined shader may have `instructionsForEach` times the instructions of the original, plus this many. A chain of
 * functions that each call the next twice grows exponentially, and would otherwise exhaust memory.
 */
const spareInstructions = 500_000;
const instructionsForEach = 16;

/** Leaves only the entry point and any callbacks, for hardware without a call stack and for optimisation across calls. */
export const inlineFunctions = definePass({
  name: 'inline-functions',
  summary: 'Replaces every call by the body of its callee.',
  looksFor: [({ functions }) => functions.length > 1],
  rejects: [features.returns, features.initializers],
  removes: [features.calls],
  run(shader) {
    if (shader.functions.length === 1) return false;
    const outlines = new Map(shader.functions.map((fn) => [fn, outline(fn)]));
    const outlineOf = (fn: NirFunction) => outlines.get(fn) ?? outline(fn);
    const written = [...outlines.values()].reduce((sum, { size }) => sum + size, 0);
    const roots = [shader.entry, ...callbacksOf(shader)];
    if (roots.length === outlines.size && roots.every((fn) => outlineOf(fn).calls.length === 0)) return false;
    for (const root of roots) checkInlinedSize(root, outlineOf, instructionsForEach * written + spareInstructions);

    for (const root of roots) {
      // In source order, so that splitting a block at a call moves each instruction once.
      const b = new Builder(root);
      const pending = outlineOf(root).calls.toReversed();
      for (let call = pending.pop(); call; call = pending.pop()) {
        for (const nested of inline(b, call, outlineOf(call.data)).reverse()) pending.push(nested);
      }
      outlines.delete(root);
    }
    // A callback goes if only a function that nothing called named it.
    shader.functions = roots;
    shader.functions = [shader.entry, ...callbacksOf(shader)];
    return true;
  },
});

interface Outline {
  readonly size: number;
  readonly calls: readonly CallInstr[];
  /** The derefs of parameters, each with the parameter's position. */
  readonly parameterUses: ReadonlyMap<Value, number>;
}

function outline(fn: NirFunction): Outline {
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
}

function checkInlinedSize(entry: NirFunction, outlineOf: (fn: NirFunction) => Outline, maxInstructions: number): void {
  const sizes = new Map<NirFunction, number>();
  const entered = new Set([entry]);
  const path = [{ fn: entry, visited: 0, size: outlineOf(entry).size }];
  for (let frame = path.at(-1); frame; frame = path.at(-1)) {
    const call = outlineOf(frame.fn).calls.at(frame.visited);
    if (!call) {
      sizes.set(frame.fn, frame.size);
      path.pop();
      continue;
    }
    const size = sizes.get(call.data);
    if (size === undefined) {
      if (entered.has(call.data)) throw CompileError.of('invalid', `'${call.data.name}' is recursive`, call.location);
      entered.add(call.data);
      path.push({ fn: call.data, visited: 0, size: outlineOf(call.data).size });
      continue;
    }
    frame.visited++;
    frame.size += size;
    if (frame.size > maxInstructions) {
      throw CompileError.of('limit', `inlining makes more than ${maxInstructions} instructions`, call.location);
    }
  }
}

/** Returns the calls in the copy. */
function inline(b: Builder, call: CallInstr, { calls, parameterUses }: Outline): CallInstr[] {
  const cloner = new Cloner(b.before(call));
  for (const local of call.data.locals)
    cloner.variables.set(local, b.fn.addLocal(createVariable(local.name, local.type, local.mode, local)));
  for (const [deref, position] of parameterUses) cloner.values.set(deref, call.src(position));
  cloner.list(call.data.body);
  call.remove();
  return calls.map((nested) => cloner.value(nested)).filter((copy) => copy.kind === 'call');
}
