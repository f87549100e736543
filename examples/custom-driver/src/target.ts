import { CompileError, type CompiledShader, type Target, type TargetContext } from '@tepui/core';
import * as machine from '@tepui/gpu-isa-backend/machine';
import * as passes from '@tepui/lowering-passes';
import { features, type Shader } from '@tepui/nir';
import { emit } from './emit.js';
import { encode, print, type Instruction, type Launch } from './isa.js';
import { buffersOf, lowerMemory, unsegmentedAccess } from './lower-memory.js';
import { lowerVotes } from './lower-votes.js';
import { select } from './select.js';

export const pebble: Target<Shader, object, Launch> = {
  name: 'pebble',
  rejects: [features.calls, features.vectorAlu, features.vectorPhis, unsegmentedAccess],
  passes: [lowerMemory, lowerVotes],
  pipeline: (_, { optimize }) => [
    passes.specialize(),
    ...passes.prepare(),
    ...passes.lowerAccess(),
    passes.lowerSubgroups(),
    lowerVotes(),
    ...(optimize ? passes.optimize() : []),
    passes.lowerIndirectDerefs({ modes: ['local'], maxScalars: Infinity }),
    passes.lowerVarsToSsa(),
    lowerMemory(),
    passes.lowerConstantDivision(),
    passes.lowerIntegerDivision(),
    passes.lowerAlu({ ops: ['flrp', 'fdiv'] }),
    passes.lowerAluToScalar(),
    passes.lowerPhisToScalar(),
    ...passes.cleanUp(),
  ],
  compile: (shaders, _, context) => shaders.map((shader) => generate(shader, context)),
};

const printMachineCode = (fn: machine.MachineFunction<Instruction>): string =>
  machine.printMachineFunction(fn, {
    instruction: ({ data }, operands) => `${data.opcode} ${[...operands, data.immediate ?? []].flat().join(', ')}`,
  });

function generate(
  { stage, entry, info }: Shader,
  { reflection, validate, phase }: TargetContext,
): CompiledShader<Launch> {
  if (stage !== 'compute') throw CompileError.of('unsupported', 'Pebble runs only compute shaders');
  const fn = phase('pebble-select', () => select(entry), { stage, print: printMachineCode });
  machine.removeDeadCode(fn);
  const { used, spills } = machine.assignRegisters(fn, { validate });

  const instructions = emit(fn);
  const { workgroupSize = [1, 1, 1], sharedSize = 0 } = info;
  return {
    stage,
    code: encode(instructions),
    statistics: { instructions: instructions.length, registers: used[0], spills: spills[0].values },
    launch: { workgroupSize, sharedSize, spillWords: spills[0].slots, buffers: buffersOf(reflection) },
    assembly: () => instructions.map((instruction, i) => `${i}:\t${print(instruction)}\n`).join(''),
  };
}
