import { CompileError, layOut, locationCount, type Type } from '@tepui/core';
import { definePass, derefPath, features, rewriteIntrinsics, sought } from '@tepui/nir';
import type { Shader, Variable } from '@tepui/nir';
import { accessedDeref } from '../../shared/deref-access.js';
import { refuseSpecSized } from '../../shared/spec-sizes.js';
import { IoAccess, type IoMode } from './io-access.js';

/** For `lowerIo`. */
export interface IoOptions {
  readonly modes: readonly IoMode[];
  /** For shared variables it must give a scalar a size of its own, since atomics address single components. */
  readonly typeSize: (type: Type, mode: IoMode) => number;
  /** A variable's `base`. Where this gives none, variables are placed one after another, in order of first use. */
  readonly driverLocation: (variable: Variable) => number | undefined;
  /** Whether fragment inputs name their barycentrics, in `load_interpolated_input`. */
  readonly interpolatedInputs: boolean;
  /** Accesses what passes between stages a component at a time, as `lower-io-to-scalar{varyingsOnly}` would leave it. */
  readonly scalarVaryings: boolean;
}

const defaults: IoOptions = {
  modes: ['input', 'output'],
  typeSize: (type, mode) => (mode === 'shared' ? layOut(type, 'scalar').size : locationCount(type)),
  driverLocation: ({ mode, location }) => (mode === 'input' || mode === 'output' ? (location ?? 0) : undefined),
  interpolatedInputs: true,
  scalarVaryings: false,
};

/**
 * Turns accesses to inputs, outputs, uniforms and shared variables into intrinsics on a base and an offset, measured
 * by the driver's own type-size function: in slots for one kind of hardware, in words or bytes for another.
 */
export const lowerIo = definePass({
  name: 'lower-io',
  summary: "Turns input, output, uniform and shared accesses into intrinsics, in the driver's own units.",
  defaults,
  choices: { modes: ['input', 'output', 'uniform', 'shared'] },
  looksFor: ({ modes }) => [sought.variables(...modes)],
  rejects: [features.calls, features.copies],
  removes: ({ modes }) => modes.map((mode) => features.derefs[mode]),
  introduces: [features.vectorAlu, features.vecs],
  run(shader, options) {
    const bases = new Bases(shader, options);
    return rewriteIntrinsics(shader, (b, instr) => {
      const deref = accessedDeref(instr);
      const variable = deref?.data.variable;
      const mode = options.modes.find((candidate) => candidate === variable?.mode);
      if (!deref || !variable || !mode) return undefined;
      refuseSpecSized('lower-io', `'${variable.name}'`, variable.type, instr.location);
      if (variable.sharedBlock) {
        const message = `'lower-io' cannot keep the layout of the shared block '${variable.name}'`;
        throw CompileError.of('unsupported', message, instr.location, "'lower-explicit-io' can");
      }
      const sizeOf = (type: Type) => options.typeSize(type, mode);
      const isSplit = options.scalarVaryings && isVarying(shader, variable);
      const access = new IoAccess(b, instr, variable, sizeOf, bases.of(variable, mode), isSplit);
      return access.lower(derefPath(deref), options.interpolatedInputs);
    });
  },
});

function isVarying({ stage }: Shader, { mode, builtin }: Variable): boolean {
  if (builtin !== undefined) return false;
  return mode === 'input' ? stage !== 'vertex' : mode === 'output' && stage !== 'fragment';
}

class Bases {
  private readonly assigned = new Map<Variable, number>();
  private readonly ends: Record<IoMode, number>;

  constructor(
    private readonly shader: Shader,
    private readonly options: IoOptions,
  ) {
    this.ends = { input: 0, output: 0, uniform: 0, shared: shader.info.sharedSize ?? 0 };
  }

  of(variable: Variable, mode: IoMode): number {
    const base = this.assigned.get(variable) ?? this.options.driverLocation(variable) ?? this.ends[mode];
    this.assigned.set(variable, base);
    variable.driverLocation = base;
    this.ends[mode] = Math.max(this.ends[mode], base + this.options.typeSize(variable.type, mode));
    if (mode === 'shared') this.shader.info.sharedSize = this.ends.shared;
    return base;
  }
}
