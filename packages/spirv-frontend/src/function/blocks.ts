/** Splits a function into its blocks. */
import type { Cause } from '@tepui/core';
import type { Instruction, Op } from '@tepui/spirv';
import type { BlockExits, Graph } from '../control-flow/structure.js';
import type { Declarations, FunctionDeclaration } from '../module/declarations.js';

export interface Block extends BlockExits {
  readonly label: Instruction;
  /** With the merge instruction and the terminator. */
  readonly instructions: readonly Instruction[];
  /** A switch's literals, by their target. */
  readonly cases: ReadonlyMap<number, readonly bigint[]>;
}

/** A phi, and the id of the value that it takes from some block. */
export type PhiInput = readonly [phi: Instruction, value: number];

const terminators: ReadonlySet<Op> = new Set([
  'Branch',
  'BranchConditional',
  'Switch',
  'Return',
  'ReturnValue',
  'Kill',
  'TerminateInvocation',
  'Unreachable',
  'EmitMeshTasksEXT',
  'IgnoreIntersectionKHR',
  'TerminateRayKHR',
]);

export class Blocks implements Graph {
  readonly entry: number;
  readonly phiInputs = new Map<number, PhiInput[]>();
  private readonly blocks = new Map<number, Block>();
  /** The type of each result so far, to know the width of a switch's literals. */
  private readonly types = new Map<number, number>();

  constructor(
    private readonly module: Declarations,
    { header, body }: FunctionDeclaration,
  ) {
    const { source } = module;
    source.current = header;
    let open: Instruction[] | undefined;
    for (const instruction of body) {
      source.current = instruction;
      const { op } = instruction;
      if (instruction.type) this.types.set(instruction.id, instruction.type);
      if (op === 'Label') {
        source.check(!open, 'the block before this one has no terminator');
        open = [instruction];
      } else if (open) {
        open.push(instruction);
        if (op === 'Phi') this.notePhi(instruction);
        if (terminators.has(op)) {
          this.add(open[0], open.slice(1));
          open = undefined;
        }
      } else {
        const isDebug = op === 'Line' || op === 'NoLine' || (op === 'ExtInst' && module.isNonSemantic(instruction));
        source.check(isDebug || (op === 'FunctionParameter' && this.blocks.size === 0), 'this is outside any block');
      }
    }
    source.check(!open, 'the last block has no terminator');
    this.entry = [...this.blocks.keys()].at(0) ?? source.unsupported('a function without a body');
    for (const { instructions, targets } of this.blocks.values()) {
      source.current = instructions.at(-1);
      targets.forEach((target) => this.exitsOf(target));
    }
  }

  exitsOf(label: number): Block {
    return this.blocks.get(label) ?? this.module.source.invalid(`%${label} is not a block of this function`);
  }

  error(label: number, cause: Cause, message: string): Error {
    this.module.source.current = this.exitsOf(label).label;
    return this.module.source.error(cause, message);
  }

  private notePhi(phi: Instruction): void {
    for (let i = 0; i < phi.operands.length; i += 2) {
      const predecessor = this.module.source.word(i + 1);
      const inputs = this.phiInputs.get(predecessor) ?? [];
      inputs.push([phi, phi.operands[i]]);
      this.phiInputs.set(predecessor, inputs);
    }
  }

  private add(label: Instruction, instructions: readonly Instruction[]): void {
    const { op, operands } = instructions[instructions.length - 1];
    const merge = instructions.find((other) => other.op === 'SelectionMerge' || other.op === 'LoopMerge');
    const cases = op === 'Switch' ? this.casesOf(operands) : new Map<number, bigint[]>();
    let targets: readonly number[] = [];
    if (op === 'Branch') targets = [operands[0]];
    if (op === 'BranchConditional') targets = operands.slice(1, 3);
    if (op === 'Switch') targets = [operands[1], ...cases.keys()];
    this.module.source.check(!merge || targets.length > 0, 'a merge instruction must be followed by a branch');
    this.blocks.set(label.id, {
      label,
      instructions,
      cases,
      targets,
      merge: merge?.operands[0],
      continueTarget: merge?.op === 'LoopMerge' ? merge.operands[1] : undefined,
      isSwitch: op === 'Switch',
    });
  }

  private casesOf(operands: readonly number[]): Map<number, bigint[]> {
    const { module } = this;
    const selector =
      module.constants.find(operands[0])?.type ?? module.type(this.types.get(operands[0]) ?? operands[0]);
    const isWide = selector.plain.kind === 'scalar' && selector.plain.bitSize === 64;
    const cases = new Map<number, bigint[]>();
    for (let i = 2; i < operands.length; i += isWide ? 3 : 2) {
      const target = module.source.word(i + (isWide ? 2 : 1));
      const literals = cases.get(target) ?? [];
      literals.push(BigInt(operands[i]) | (isWide ? BigInt(operands[i + 1]) << 32n : 0n));
      cases.set(target, literals);
    }
    return cases;
  }
}
