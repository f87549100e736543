/** A fragment shader's outputs, and the messages that end its thread by writing them. */
import { Effect } from '@tepui/gpu-isa-backend/machine';
import type { Intrinsic } from '@tepui/nir';
import { PortMessage, TargetMode, Unit } from '../isa/messages.js';
import type { Instr } from '../operation.js';
import type { FragmentInterface } from './fragment-payload.js';
import { isUndefined, undefinedRef, type Ref, type Refs } from './refs.js';
import type { Register } from './registers.js';
import type { Selection } from './selection.js';
import { offsetOf, storesOutputsAtEnd } from './slots.js';

/** A colour goes by its location. */
type Output = number | 'second-color' | 'depth';

export class RenderTargets {
  private readonly outputs = new Map<Output, Register>();
  private readonly areLocal: boolean;

  constructor(
    private readonly s: Selection,
    private readonly layout: FragmentInterface,
  ) {
    this.areLocal = storesOutputsAtEnd(s.shader);
  }

  store(instr: Intrinsic<'store_output'>): undefined {
    const { s } = this;
    const { builtin, location, index, component, writeMask } = instr.data;
    if (builtin !== 'none' && builtin !== 'frag_depth') throw s.lacks(`output ${builtin}`, instr);
    const value = s.refs(instr.src(0));
    // `gl_FragData` is copied out whole, and a target that the shader leaves alone needs no message.
    if (value.every(isUndefined)) return;
    const output = builtin === 'frag_depth' ? 'depth' : index === 1 ? 'second-color' : location + offsetOf(instr);
    const register = this.outputs.get(output) ?? s.registers.declare(4, this.areLocal);
    this.outputs.set(output, register);
    s.registers.store(register, value, writeMask, component);
  }

  /** One message for each colour, or one to no target if there is none. Returns the last. */
  write(): Instr | undefined {
    const { e } = this.s;
    const { dualSource, writesDepth, discards } = this.layout;
    const locations = [...this.outputs.keys()].filter((output) => typeof output === 'number').sort((a, b) => a - b);
    const targetMode = TargetMode[dualSource ? 'dualSource' : e.mode === 'simd16' ? 'simd16' : 'simd8'];
    const others = [
      ...(dualSource ? this.contents('second-color') : []),
      ...(writesDepth ? [this.contents('depth')[0]] : []),
    ];
    const writes = (locations.length > 0 ? locations : [0]).map((location, i) => {
      const end = i >= locations.length - 1;
      const surface = e.tables.surfaces.indexOf(
        locations.length > 0 ? { kind: 'render-target', location } : { kind: 'null-target' },
      );
      return e.send(
        {
          unit: Unit.render,
          descriptor: { surface, portMessage: PortMessage.targetWrite, targetMode, lastTarget: end, end },
          header: discards || location > 0 ? { kind: 'target', index: location, hasLiveMask: discards } : undefined,
          operands: [...this.contents(location), ...others].map((one) => e.gather([one])),
          results: 0,
          effects: Effect.barrier,
        },
        'sendc',
      );
    });
    return writes.at(-1);
  }

  private contents(output: Output): Refs {
    const register = this.outputs.get(output);
    return register ? this.s.registers.load(register) : Array<Ref>(4).fill(undefinedRef);
  }
}
