/**
 * NIR's registers, and outputs. Within a block a store only changes what a register's components refer to. At the
 * block's end those that outlive it are gathered, by masked moves in vec4, and become variables of the machine function.
 */
import { Variables } from '@tepui/gpu-isa-backend/machine';
import type { Operation } from '../operation.js';
import type { Emitter } from './emitter.js';
import { ref, undefinedRef, type Ref, type Refs } from './refs.js';

export interface Register {
  readonly components: number;
  /** One for each component, or in vec4 one for all. With none, it is never read in another block than it is written. */
  readonly variables: readonly number[];
}

export class Registers {
  private readonly variables: Variables<Operation>;
  private readonly stored = new Map<Register, (Ref | undefined)[]>();

  constructor(private readonly e: Emitter) {
    this.variables = new Variables(e.fn);
  }

  declare(components: number, isLocal: boolean): Register {
    const length = isLocal ? 0 : this.e.isVec4 ? 1 : components;
    return { components, variables: Array.from({ length }, () => this.variables.declare(0)) };
  }

  load(register: Register): Refs {
    const { block, isVec4 } = this.e;
    const earlier = (c: number): Ref => {
      const variable = register.variables.at(isVec4 ? 0 : c);
      return variable === undefined ? undefinedRef : ref('value', this.variables.read(block, variable), isVec4 ? c : 0);
    };
    return Array.from({ length: register.components }, (_, c) => this.stored.get(register)?.[c] ?? earlier(c));
  }

  /** `refs` go to the components from `first` on, and `mask` is counted from there too. */
  store(register: Register, refs: Refs, mask: number, first = 0): void {
    const contents = this.stored.get(register) ?? [];
    refs.forEach((one, c) => (mask >> c) & 1 && (contents[first + c] = one));
    this.stored.set(register, contents);
  }

  endBlock(): void {
    const { e } = this;
    for (const [register, contents] of this.stored) {
      register.variables.forEach((variable, c) => {
        const one = contents[c];
        const refs = e.isVec4 ? this.load(register) : one && [one];
        if (refs) this.variables.write(e.block, variable, e.gather(refs));
      });
    }
    this.stored.clear();
  }

  finish(): void {
    this.variables.finish();
  }
}
