/** Collects the instructions that one machine instruction becomes, once its registers are known. */
import { arf, Arf, grf, instruction, isNull, registerBytes, typeBytes } from '../isa/instruction.js';
import type { DataType, Instruction, Operand } from '../isa/instruction.js';
import type { OpcodeName } from '../isa/opcodes.js';
import { isSimd8Only } from '../isa/restrictions.js';
import { widthOf, type Program } from '../operation.js';

export const nowhere = (type: DataType = 'UD'): Operand => arf(Arf.null, type);
export const moved = (one: Operand, bytes: number): Operand => ({ ...one, at: one.at + bytes });

export class Expander {
  out: Instruction[] = [];
  readonly width: 8 | 16;
  /** How many of the hardware's registers a value takes. */
  readonly size: number;
  /** A register for a header, and right after it room for one value. Neither outlives a machine instruction. */
  readonly header: Operand;
  readonly temporary: Operand;

  constructor(
    readonly program: Program,
    /** Where in scratch memory the shader's own arrays start, after the spills. */
    readonly spillBytes: number,
  ) {
    this.width = widthOf(program.mode);
    this.size = this.width / 8;
    this.header = grf(program.firstTemporary, 'UD');
    this.temporary = grf(program.firstTemporary + 1, 'UD');
  }

  /** A register of the machine function. An undefined operand has none, and reads g0. */
  register(register: number, type: DataType = 'UD'): Operand {
    return grf(Math.max(register, 0) * this.size, type);
  }

  /** An instruction for all the kernel's channels, which is two where the hardware has it only for eight. */
  emit(
    opcode: OpcodeName,
    destination: Operand,
    sources: readonly Operand[],
    fields?: Partial<Instruction>,
    inHalves = false,
  ): void {
    const align16 = this.program.mode === 'vec4' || sources.length === 3 || fields?.align16 === true;
    const switches = opcode === 'cmp' && isNull(destination);
    const whole = instruction(opcode, destination, sources, { ...fields, size: this.width, align16, switches });
    const halves = this.width === 16 && (inHalves || isSimd8Only(whole)) ? [0, 1] : undefined;
    for (const instr of halves?.map((half) => halfOf(whole, half)) ?? [whole])
      this.out.push({ ...instr, sources: instr.sources.map((source) => regionFor(source, align16)) });
  }

  /** An Align1 instruction that runs whichever channels do. */
  always(
    size: number,
    opcode: OpcodeName,
    destination: Operand,
    sources: readonly Operand[],
    fields?: Partial<Instruction>,
  ): void {
    this.out.push(instruction(opcode, destination, sources, { ...fields, size, noMask: true }));
  }
}

function halfOf(whole: Instruction, half: number): Instruction {
  const { destination, sources } = whole;
  const step = ({ file, vertical, width, type }: Operand) =>
    file === 'grf' ? (8 / width) * vertical * typeBytes[type] : 0;
  return {
    ...whole,
    size: 8,
    quarter: half,
    destination: isNull(destination) ? destination : moved(destination, half * registerBytes),
    sources: sources.map((source) => moved(source, half * step(source))),
  };
}

/** A whole register is one row of eight in Align1, and two rows of four in Align16. */
function regionFor(source: Operand, align16: boolean): Operand {
  if (source.file === 'immediate' || source.width !== 8) return source;
  return align16 ? { ...source, vertical: 4, width: 4 } : { ...source, vertical: 8 };
}
