import { isNumeric, memberCount, memberType, numericType, typeName, type NumericType, type Type } from '@tepui/core';
import { containsType, sameType } from '@tepui/core/unstable';
import { times, type Random } from '../random.js';
import { anySize, beyondVc4, scalarConditions, vectorConditions, wordsBeyondVc4 } from './templates.js';
import type { Traits } from './traits.js';
import type { Base } from './types.js';

/** Storage that an expression can name. */
export interface Place {
  readonly text: string;
  readonly type: Type;
  readonly writable?: boolean;
  /** Whether it is the same in every invocation of a workgroup. */
  readonly uniform?: boolean;
}

/** More ways to make a scalar, each from operands of the given depth. */
export type Forms = Readonly<Partial<Record<Base, (depth: number) => string>>>;

const basesByLetter: Readonly<Record<string, Base>> = { i: 'int', u: 'uint', f: 'float', b: 'bool' };
const int = numericType('int');

/** Makes expressions that have no side effect, and a defined value. */
export class Expressions {
  /** What is in scope. */
  places: Place[] = [];
  readonly extraForms: Forms[] = [];

  constructor(
    private readonly random: Random,
    private readonly traits: Traits,
  ) {}

  /** Now and then from uniform values alone, which a back end treats differently. */
  of(type: Type, depth = this.random.between(1, this.traits.expressionDepth)): string {
    const { places } = this;
    if (this.random.chance(0.2)) this.places = places.filter(({ uniform }) => uniform);
    const text = this.build(type, depth);
    this.places = places;
    return text;
  }

  /** A random part of `place` that passes `wanted`, which some part must. Every index is in range. */
  partOf(place: Place, wanted: (type: Type) => boolean, depth: number): Place {
    const { random } = this;
    const { text, type } = place;
    const members = times(memberCount(type), (index) => index).filter((index) =>
      this.holds(memberType(type, index), wanted),
    );
    if (wanted(type) && (members.length === 0 || random.chance(0.4))) return place;
    const index = random.pick(members);
    const dynamic = depth > 0 && type.kind !== 'struct' && random.chance(type.kind === 'vector' ? 0.1 : 0.5);
    const subscript = dynamic ? `uint(${this.build(int, depth - 1)}) % ${memberCount(type)}u` : index;
    const member = type.kind === 'struct' ? `.${type.fields[index].name}` : `[${subscript}]`;
    return this.partOf({ text: text + member, type: memberType(type, index) }, wanted, depth);
  }

  /** Distinct components of a vector, in any order. */
  swizzle(rows: number, count: number): string {
    const unused = ['x', 'y', 'z', 'w'].slice(0, rows);
    return times(count, () => unused.splice(this.random.below(unused.length), 1)).join('');
  }

  private holds(type: Type, wanted: (type: Type) => boolean): boolean {
    return containsType(
      type,
      (part) => wanted(part) || (isNumeric(part) && part.kind !== 'scalar' && this.holds(memberType(part), wanted)),
    );
  }

  private build(type: Type, depth: number): string {
    const { random } = this;
    if (depth <= 0 || !isNumeric(type) || random.chance(0.15)) return this.leaf(type, depth);
    if (type.kind === 'matrix') return this.matrix(type, depth - 1);
    const base = type.base as Base;
    const extras = type.rows === 1 ? this.extraForms.flatMap((forms) => forms[base] ?? []) : [];
    if (extras.length > 0 && random.chance(0.15)) return random.pick(extras)(depth - 1);
    if (random.chance(0.1)) {
      const rows = random.between(2, 4);
      const components = times(type.rows, () => this.swizzle(rows, 1)).join('');
      return `${this.build(numericType(base, rows), depth - 1)}.${components}`;
    }
    if (base === 'float' && type.rows > 1 && random.chance(0.15)) return this.transformed(type, depth - 1);
    if (base.endsWith('int') && !this.traits.forVc4 && random.chance(0.08))
      return this.fill(random.pick(this.traits.onlyWords ? wordsBeyondVc4 : beyondVc4), type, depth - 1);
    const conditions = type.rows === 1 ? scalarConditions : vectorConditions;
    return this.fill(random.pick(base === 'bool' && random.chance(0.8) ? conditions : anySize[base]), type, depth - 1);
  }

  private fill(template: string, type: NumericType, depth: number): string {
    return template.replace(/@|([$#])(\w)/g, (_, sigil: string | undefined, letter: string) => {
      if (sigil === undefined) return String(this.random.pick([1, 2, 3, 4, 7, 8, 16, this.random.between(1, 31)]));
      const rows = letter === letter.toLowerCase() ? 1 : type.rows;
      const operand = letter === 'T' ? type : numericType(basesByLetter[letter.toLowerCase()], rows);
      return sigil === '#' ? operand.name : this.build(operand, depth);
    });
  }

  private transformed({ rows }: NumericType, depth: number): string {
    const inner = this.random.between(2, 4);
    const chained = this.random.chance(0.2) ? `${this.build(numericType('float', inner, inner), 0)} * ` : '';
    const vector = chained + this.build(numericType('float', inner), depth);
    const product = this.random.chance(0.5)
      ? `${this.build(numericType('float', rows, inner), depth)} * ${vector}`
      : `${vector} * ${this.build(numericType('float', inner, rows), depth)}`;
    return `clamp(${product}, -64.0, 64.0)`;
  }

  private matrix(type: NumericType, depth: number): string {
    if (this.random.chance(0.5))
      return `transpose(${this.build(numericType('float', type.columns, type.rows), depth)})`;
    return this.random.chance(0.5) ? `(-${this.build(type, depth)})` : this.constructed(type, depth);
  }

  private leaf(type: Type, depth: number): string {
    const { random } = this;
    const wanted = (part: Type): boolean => sameType(part, type);
    const holders = this.places.filter((place) => this.holds(place.type, wanted));
    if (holders.length > 0 && random.chance(0.85)) {
      return this.partOf(random.pick(random.chance(0.5) ? holders.slice(-3) : holders), wanted, depth + random.below(2))
        .text;
    }
    if (type.kind === 'matrix' && random.chance(0.7)) {
      const factors = [type.rows, type.columns].map((rows) => this.leaf(numericType('float', rows), 0));
      return `outerProduct(${factors[0]}, sign(${factors[1]}))`;
    }
    if (type.kind !== 'scalar') return this.constructed(type, 0);
    if (type.base === 'bool') return random.pick(['true', 'false']);
    if (type.base === 'float') return `(${random.pick([0, 1, -1, 2, random.between(-64, 64)])}.0)`;
    return `0x${(random.integer() >>> 0).toString(16)}${type.base === 'uint' ? 'u' : ''}`;
  }

  private constructed(type: Type, depth: number): string {
    return `${typeName(type)}(${times(memberCount(type), (index) => this.build(memberType(type, index), depth)).join(', ')})`;
  }
}
