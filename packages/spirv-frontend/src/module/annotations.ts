/** Names and decorations, which come before what they describe. */
import { Access } from '@tepui/core';
import type { Instruction } from '@tepui/spirv';
import { enumName, type Module } from '@tepui/spirv';
import { knownDecorations, type Decoration } from './decorations.js';
import type { Source } from './source.js';

/** Each decoration's first operand, or 0 if it has none. */
export type Decorations = ReadonlyMap<Decoration, number>;

interface Annotated {
  name?: string;
  readonly decorations: Map<Decoration, number>;
  readonly members: Map<number, Annotated>;
  /** The instructions that give it the decorations that we do not know. */
  verbatim?: Instruction[];
}

const none: Decorations = new Map();

export class Annotations {
  private readonly targets = new Map<number, Annotated>();

  constructor(
    private readonly source: Source,
    private readonly takesVerbatim: boolean,
  ) {}

  /** Returns whether `instruction`, which is the current one, was an annotation. */
  read(instruction: Instruction): boolean {
    const { op, operands } = instruction;
    const { source } = this;
    switch (op) {
      case 'Name':
        this.target(operands[0]).name = source.string(1).text;
        return true;
      case 'MemberName':
        this.target(operands[0], operands[1]).name = source.string(2).text;
        return true;
      case 'Decorate':
      case 'DecorateId':
      case 'DecorateString':
        this.decorate(this.target(operands[0]), instruction, 1);
        return true;
      case 'MemberDecorate':
      case 'MemberDecorateString':
        this.decorate(this.target(operands[0], operands[1]), instruction, 2);
        return true;
      case 'GroupDecorate':
        for (const id of operands.slice(1)) this.applyGroup(operands[0], this.target(id));
        return true;
      case 'GroupMemberDecorate':
        for (let i = 1; i < operands.length; i += 2) {
          this.applyGroup(operands[0], this.target(operands[i], source.word(i + 1)));
        }
        return true;
      default:
        return op === 'DecorationGroup';
    }
  }

  name(id: number, member?: number): string | undefined {
    const name = this.find(id, member)?.name;
    return name === '' ? undefined : name;
  }

  of(id: number, member?: number): Decorations {
    return this.find(id, member)?.decorations ?? none;
  }

  verbatim(id: number, member?: number): readonly Instruction[] | undefined {
    return this.find(id, member)?.verbatim;
  }

  /** Only variables and members outlast optimisation, so only their decorations can pass through. */
  checkVerbatimTargets({ instructions }: Module): void {
    for (const { op, id } of instructions) {
      const stray = op === 'Variable' ? undefined : this.verbatim(id)?.[0];
      if (!stray) continue;
      this.source.current = stray;
      this.source.unsupported(`the decoration ${this.source.enumerant('Decoration', 1)} on Op${op}`);
    }
  }

  /** Operand `index` names the decoration. */
  private decorate(target: Annotated, instruction: Instruction, index: number): void {
    const { source, takesVerbatim } = this;
    const name = takesVerbatim ? enumName('Decoration', source.word(index)) : source.enumerant('Decoration', index);
    if (name && knownDecorations.has(name)) target.decorations.set(name, instruction.operands.at(index + 1) ?? 0);
    else if (takesVerbatim) (target.verbatim ??= []).push(instruction);
    else source.unsupported(`the decoration ${name ?? ''}`);
  }

  private find(id: number, member?: number): Annotated | undefined {
    const target = this.targets.get(id);
    return member === undefined ? target : target?.members.get(member);
  }

  private target(id: number, member?: number): Annotated {
    const siblings = member === undefined ? this.targets : this.target(id).members;
    const target: Annotated = siblings.get(member ?? id) ?? { decorations: new Map(), members: new Map() };
    siblings.set(member ?? id, target);
    return target;
  }

  private applyGroup(group: number, target: Annotated): void {
    for (const [decoration, operand] of this.of(group)) target.decorations.set(decoration, operand);
  }
}

const accessBits: Readonly<Partial<Record<Decoration, number>>> = {
  Coherent: Access.coherent,
  Volatile: Access.volatile,
  Restrict: Access.restrict,
  NonWritable: Access.readonly,
  NonReadable: Access.writeonly,
  NonUniform: Access.nonUniform,
};

/** As a set of `Access` bits. */
export function accessOf(decorations: Decorations): number {
  let access = 0;
  for (const decoration of decorations.keys()) access |= accessBits[decoration] ?? 0;
  return access;
}
