import type { SourceLocation, Type } from '@tepui/core';
import type { InterfaceBlock, Precision, ShaderFunction, Variable } from '../ir/index.js';

/** What a name stands for. Functions and block names are kept apart, in the unit. */
export type Meaning =
  | { readonly kind: 'variable'; readonly variable: Variable }
  /** A member of a uniform or buffer block that has no instance name. */
  | { readonly kind: 'member'; readonly variable: Variable; readonly field: number }
  /** The instance of an input or output block. */
  | { readonly kind: 'instance'; readonly block: InterfaceBlock }
  | { readonly kind: 'type'; readonly type: Type }
  | { readonly kind: 'subroutine-type'; readonly prototype: ShaderFunction }
  /** A default precision, under a name that no identifier has. */
  | { readonly kind: 'precision'; readonly precision: Precision };

export interface Binding {
  readonly meaning: Meaning;
  readonly location: SourceLocation;
  readonly depth: number;
  readonly shadowed: Binding | undefined;
}

/** Nested scopes in one map, so that a look-up does not depend on their depth. */
export class Scopes {
  private readonly bindings = new Map<string, Binding | undefined>();
  private readonly declared: string[] = [];
  private readonly starts: number[] = [];

  /** 0 in the global scope. */
  get depth(): number {
    return this.starts.length;
  }

  open(): void {
    this.starts.push(this.declared.length);
  }

  close(): void {
    const { bindings, declared } = this;
    const start = this.starts.pop() ?? 0;
    while (declared.length > start) {
      const name = declared.pop() ?? '';
      bindings.set(name, bindings.get(name)?.shadowed);
    }
  }

  find(name: string): Binding | undefined {
    return this.bindings.get(name);
  }

  findInInnermost(name: string): Binding | undefined {
    const binding = this.bindings.get(name);
    return binding?.depth === this.depth ? binding : undefined;
  }

  add(name: string, meaning: Meaning, location: SourceLocation): void {
    this.bindings.set(name, { meaning, location, depth: this.depth, shadowed: this.bindings.get(name) });
    this.declared.push(name);
  }

  namesOf(...kinds: Meaning['kind'][]): string[] {
    return [...this.bindings]
      .filter(([, binding]) => binding && kinds.includes(binding.meaning.kind))
      .map(([name]) => name);
  }
}
