/** The SPIR-V value of each NIR value. */
import type { NumberClass } from '@tepui/core';
import type { DerefInstr, SystemValue, Value, Variable } from '@tepui/nir';
import { intrinsics } from '@tepui/nir';
import { Products } from '../idioms/products.js';
import type { Context } from '../module/context.js';
import { Interface } from '../module/interface.js';
import type { Node } from '../module/node.js';
import { Storage } from '../module/storage.js';
import { shapeOf } from '../module/types.js';
import { Code, type Component } from './code.js';
import { wantedClasses } from './wanted-classes.js';

/** Whether its last component may be a residency code. */
export const mayBeSparse = (value: Value): boolean => value.kind === 'tex' || value.op === intrinsics.image_sparse_load;

export class Emitter extends Code {
  readonly interface: Interface;
  readonly storage: Storage;
  /** Each sparse texel's residency code. NIR has it as a fifth component, which no SPIR-V vector has room for. */
  readonly residencyCodes = new Map<Node | undefined, Node>();
  readonly products = new Products(this);
  readonly systemValues: Map<SystemValue, Variable>;
  /** The variables that stand for one value, and so need no memory. */
  readonly held = new Map<Variable | null, Node>();
  /** The matrix that was last loaded in this block, whose other columns are likely to follow. */
  lastMatrix: { readonly deref: DerefInstr; readonly node: Node } | undefined = undefined;
  private readonly nodes: (Node | undefined)[];
  private readonly wanted: readonly (NumberClass | undefined)[];

  /** The emitter of a callback shares the variables of the `main` one. */
  constructor(context: Context, fn = context.shader.entry, main?: Emitter) {
    super(context);
    this.interface = main?.interface ?? new Interface(context);
    this.storage = main?.storage ?? new Storage(context);
    this.systemValues = main?.systemValues ?? new Map<SystemValue, Variable>();
    this.wanted = wantedClasses(fn);
    this.nodes = new Array<Node | undefined>(this.wanted.length);
  }

  define(value: Value, node: Node): void {
    this.nodes[value.id] = node;
  }

  /** In `numberClass` if that is given, and otherwise in the class that it was made in. */
  value(value: Value, numberClass?: NumberClass): Node {
    if (value.kind === 'const' || value.kind === 'undef') {
      const shape = shapeOf(numberClass ?? this.wantedOf(value) ?? 'uint', value.bitSize, value.components);
      return value.kind === 'const' ? this.types.constant(shape, value.data) : this.types.undefined(shape);
    }
    const node = this.nodes[value.id];
    if (!node) throw new Error(`a ${value.kind} instruction is used before it is emitted`);
    return numberClass ? this.cast(node, numberClass) : node;
  }

  /** One component of `value`, in `numberClass` if that is given. */
  component(value: Value, index: number, numberClass?: NumberClass): Component {
    const code = mayBeSparse(value) && index === value.components - 1 && this.residencyCodes.get(this.nodes[value.id]);
    return code ? [this.cast(code, numberClass ?? 'int'), 0] : [this.value(value, numberClass), index];
  }

  /** As an integer of either sign. */
  index(value: Value, preferred: 'int' | 'uint' = 'int'): Node {
    return value.kind === 'const' ? this.value(value, preferred) : this.integer(this.value(value), preferred);
  }

  wantedOf(value: Value): NumberClass | undefined {
    const wanted = this.wanted[value.id];
    return wanted === 'bool' || (wanted === 'float' && value.bitSize < 16) ? undefined : wanted;
  }

  /** The class for an instruction that only passes on one of `sources`. */
  passedClass(result: Value, sources: readonly Value[]): NumberClass {
    if (result.bitSize === 1) return 'bool';
    const known = sources.map(({ id }) => this.nodes[id]).find((node) => node && !node.bits);
    const computesFloat = sources.some((source) => source.kind === 'alu' && source.op.result.type === 'float');
    return known?.shape.class ?? (computesFloat ? 'float' : this.wantedOf(result)) ?? 'int';
  }
}
