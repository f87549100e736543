/** Under `--validate`: proves that lane masks and other values are never taken for each other, whatever the wave size. */
import { isValue, Kind, type Operand } from '../../machine/index.js';
import { operandStart, type Instr } from './instr.js';
import { exec, Tag, type Program } from './program.js';

export function checkLaneMasks(program: Program): void {
  const isMask = (operand: Operand): boolean => program.hasTag(operand, Tag.laneMask);
  const { firstLane, shiftLeft, words } = program.chip.laneMask;
  const expectMask = ({ op }: Instr, operand: Operand, wanted: boolean): void => {
    if (!isValue(operand) || (isMask(operand) === wanted && program.widthOf[operand] === (wanted ? words : 1))) return;
    throw new Error(
      `%${operand} is ${wanted ? 'no' : 'a'} lane mask, where ${op.name} needs ${wanted ? 'one' : 'a number'}`,
    );
  };
  for (const { phis, instrs } of program.blocks) {
    for (const instr of [...phis, ...instrs]) {
      const { op, defs, uses } = instr;
      if (op.unit === 'valu') {
        op.sources.forEach((type, i) => expectMask(instr, uses[operandStart(instr, i)], type?.laneMask ?? false));
      } else if (instr.kind === Kind.phi || instr.kind === Kind.copy) {
        for (const use of uses) expectMask(instr, use, isMask(defs[0]));
      } else if (op.unit === 'salu' && op !== firstLane && op !== shiftLeft && (defs[0] === exec || isMask(defs[0]))) {
        // One that makes a mask from a count has a wider result than its sources.
        if (op.sources[0]?.bits === op.dst?.bits) for (const use of uses) expectMask(instr, use, true);
      }
    }
  }
}
