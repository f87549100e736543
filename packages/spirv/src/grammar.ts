/** Typed look-ups in the generated grammar. Instructions and enumerants go by name, without the `Op` prefix. */
import { bitEnumRows, glslStd450Rows, instructionRows, valueEnumRows } from './grammar.generated.js';
import type { Row } from './rows.js';

/** The tables of the grammar, by name. */
export type Enumerations = typeof valueEnumRows &
  typeof bitEnumRows & { Op: typeof instructionRows; GlslStd450: typeof glslStd450Rows };

/** An operand kind of the specification, `Op` for opcodes, or `GlslStd450` for that set's instructions. */
export type Enumeration = keyof Enumerations;
/** The names in one of the grammar's enumerations. */
export type Enumerant<E extends Enumeration> = keyof Enumerations[E] & string;
/** An opcode's name, without the prefix `Op`. */
export type Op = Enumerant<'Op'>;

type Rows = Readonly<Record<string, Row>>;

const enumerations: Readonly<Record<string, Rows>> = {
  ...valueEnumRows,
  ...bitEnumRows,
  Op: instructionRows,
  GlslStd450: glslStd450Rows,
};

const namesByKind = new Map<Enumeration, ReadonlyMap<number, string>>();

function indexNames(kind: Enumeration): ReadonlyMap<number, string> {
  const rows = enumerations[kind];
  const names = new Map<number, string>();
  for (const name in rows) if (!names.has(rows[name][0])) names.set(rows[name][0], name);
  namesByKind.set(kind, names);
  return names;
}

/** The number that the grammar gives to a name. */
export function enumValue<E extends Enumeration>(kind: E, name: Enumerant<E>): number {
  return enumerations[kind][name][0];
}

/** The main name of a value, or of one bit of a mask. */
export function enumName<E extends Enumeration>(kind: E, value: number): Enumerant<E> | undefined {
  return nameOfValue(kind, value) as Enumerant<E> | undefined;
}

/** `enumName` for a kind that is known only at run time. */
export function nameOfValue(kind: Enumeration, value: number): string | undefined {
  return (namesByKind.get(kind) ?? indexNames(kind)).get(value);
}

/** An opcode that the grammar lacks goes by its number. It can be written and printed, but not read. */
export function opWithNumber(opcode: number): Op {
  return enumName('Op', opcode) ?? (String(opcode) as Op);
}

export function isEnumerant<E extends Enumeration>(kind: E, name: string): name is Enumerant<E> {
  return Object.hasOwn(enumerations[kind], name);
}

export function enumerantsOf(kind: Enumeration): string[] {
  return Object.keys(enumerations[kind]);
}

export function isMask(kind: Enumeration): boolean {
  return kind in bitEnumRows;
}

/** The operands that an instruction takes, or that follow an enumerant, as text. */
export function signatureText(kind: Enumeration, name: string): string {
  return (enumerations[kind][name] as Row | undefined)?.[1] ?? '';
}

/** `number` is as wide as its type; `extended` and `opcode` name an instruction, whose operands follow. */
export type OperandKind =
  'type' | 'result' | 'id' | 'int' | 'float' | 'string' | 'number' | 'extended' | 'opcode' | Enumeration;

/** Walks an instruction's signature for the assembler and the disassembler, taking in operands of enumerants. */
export class OperandCursor {
  /** What is still to come, last first. */
  private pending: string[] = [];

  constructor(op: Op) {
    this.expectOperandsOf('Op', op);
  }

  /** Whether the instruction may end here. */
  get complete(): boolean {
    return /[?*]$/.test(this.pending.at(-1) ?? '?');
  }

  next(): OperandKind | undefined {
    const operand = this.pending.pop();
    if (operand === undefined) return undefined;
    if (operand.endsWith('*')) this.pending.push(operand);
    const [first, ...paired] = operand.replace(/[?*]$/, '').split(',');
    this.pending.push(...paired);
    return first as OperandKind;
  }

  /** Puts the operands of `name` next. Result and type are left out: they do not count as operands. */
  expectOperandsOf(kind: Enumeration, name: string): void {
    const operands = signatureText(kind, name).split(' ');
    this.pending.push(...operands.filter((operand) => !['', 'type', 'result'].includes(operand)).reverse());
  }
}
