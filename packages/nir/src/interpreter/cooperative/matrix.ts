/**
 * How the interpreter keeps abstract types. The elements of a matrix, in row-major order, are dealt out to the lanes of
 * its scope like cards, and each lane keeps its own in an array. A tensor layout or view is an array of words.
 */
import {
  arrayType,
  CompileError,
  numericType,
  structType,
  type AbstractType,
  type Bits,
  type NumericType,
  type Type,
} from '@tepui/core';
import { containsType, isAbstract } from '@tepui/core/unstable';
import { evaluateSpecExpression } from '../../build/spec-expression.js';
import { isMatrix, isTensor, type MatrixType } from '../../validate/cooperative-types.js';
import type { Machine } from '../machine.js';
import { readBits, writeBits, type Address } from '../memory.js';

const workgroupScope = 2;
const mostElements = 2 ** 20;
export const tensorWords = 32;

export const parametersOf = ({ parameters }: AbstractType): number[] =>
  parameters.map((parameter) => Number(evaluateSpecExpression(parameter)));

export const spansWorkgroup = (type: Type): boolean => isMatrix(type) && parametersOf(type)[0] === workgroupScope;

export interface Shape {
  readonly element: NumericType;
  readonly rows: number;
  readonly columns: number;
  /** How many lanes share it. */
  readonly lanes: number;
}

export function shapeOf({ subgroupSize, workgroupLanes }: Machine, type: MatrixType): Shape {
  const [, rows, columns] = parametersOf(type);
  if (rows * columns > mostElements)
    throw CompileError.of('limit', `a cooperative matrix has more than the limit of ${mostElements} elements`);
  return {
    element: type.element,
    rows,
    columns,
    lanes: spansWorkgroup(type) ? workgroupLanes : Math.min(subgroupSize, workgroupLanes),
  };
}

/** `type` with what a lane keeps in place of each matrix, layout and view. */
export function represented(machine: Machine, type: Type): Type {
  if (!containsType(type, isAbstract)) return type;
  if (type.kind === 'array') return arrayType(represented(machine, type.element), type.length);
  if (type.kind === 'struct')
    return structType(
      type.name,
      type.fields.map((field) => ({ ...field, type: represented(machine, field.type) })),
    );
  if (!isMatrix(type)) return isTensor(type) ? arrayType(numericType('uint'), tensorWords) : type;
  const { element, rows, columns, lanes } = shapeOf(machine, type);
  return arrayType(element, Math.max(Math.ceil((rows * columns) / lanes), 1));
}

/** Scalars at any byte offset from an address, as one lane sees it. */
export function bytesAt({ region, offset, base }: Address, lane: number, { bitSize }: NumericType) {
  const [view, start] = [region.view(lane), offset.uint(lane) + base];
  return {
    view,
    start,
    read: (at: number): Bits => readBits(view, start + at, bitSize),
    write: (at: number, bits: Bits): void => writeBits(view, start + at, bitSize, bits),
  };
}

/** A matrix in a variable. `first` is the first lane of one instance of its scope. */
export class Matrix {
  readonly size: number;

  constructor(
    readonly shape: Shape,
    private readonly address: Address,
  ) {
    this.size = shape.rows * shape.columns;
  }

  read(first: number): Bits[] {
    const elements = new Array<Bits>(this.size);
    this.visit(first, (own, at, index) => (elements[index] = own.read(at)));
    return elements;
  }

  write(first: number, elements: readonly Bits[]): void {
    this.visit(first, (own, at, index) => own.write(at, elements[index]));
  }

  private visit(first: number, visit: (own: ReturnType<typeof bytesAt>, at: number, index: number) => void): void {
    const { element, lanes } = this.shape;
    for (let lane = 0; lane < lanes; lane++) {
      const own = bytesAt(this.address, first + lane, element);
      for (let index = lane, at = 0; index < this.size; index += lanes, at += element.bitSize / 8)
        visit(own, at, index);
    }
  }
}
