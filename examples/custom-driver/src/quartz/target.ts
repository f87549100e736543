import { CompileError, type CompiledShader, type Target, type TargetContext } from '@tepui/core';
import { assignRegisters, isolateOperands, removeDeadCode } from '@tepui/gpu-isa-backend/machine';
import * as passes from '@tepui/lowering-passes';
import { alu, features, type Shader } from '@tepui/nir';
import { emit } from './emit.js';
import { encode, print, registerCount, type Launch } from './isa.js';
import { quartzRules } from './rules.js';
import { Selector } from './select.js';

const lacking = 'flrp fmod frem fpow fdiv fsub ffma fsqrt fsat fsign ffract fceil ftrunc isub iabs isign'.split(' ');

export const quartz: Target<Shader, object, Launch> = {
  name: 'quartz',
  rejects: [features.calls, features.returns, features.phis, features.vecs, passes.nontrivialRegisters],
  passes: [quartzRules],
  opcodes: quartzRules.opcodes,
  pipeline: (_, level) => [
    ...passes.prepareForHardware(),
    passes.lowerTextureProjection(),
    passes.lowerImplicitLod(),
    // Quartz has a dot product, but compares vectors a channel at a time.
    passes.lowerAluToScalar({ filter: ({ op }) => op.reduction !== undefined && op.reduction.merge !== alu.fadd }),
    ...passes.optimizeAt(level),
    passes.lowerIndirectDerefs({ modes: ['input'] }),
    passes.lowerIo(),
    passes.lowerDiscards(),
    passes.lowerAlu({ ops: lacking }),
    ...passes.cleanUp(),
    quartzRules(),
    ...passes.cleanUp(),
    ...passes.toRegisters(),
  ],
  compile: (shaders, _, context) => shaders.map((shader) => generate(shader, context)),
};

function generate({ stage, entry }: Shader, { validate }: TargetContext): CompiledShader<Launch> {
  if (stage !== 'vertex' && stage !== 'fragment') throw CompileError.of('unsupported', `Quartz has no ${stage} stage`);
  const { fn, launch } = new Selector().run(entry);
  removeDeadCode(fn);
  isolateOperands(fn);
  const { used, spills } = assignRegisters(fn, { validate });
  const program = emit(fn, launch.registers.length / 4);
  launch.registers.push(...Array<number>(4 * spills[0].slots).fill(0));
  if (launch.registers.length > 4 * registerCount) throw CompileError.of('unsupported', 'Quartz has too few registers');
  return {
    stage,
    code: encode(program),
    launch,
    statistics: { instructions: program.length, registers: used[0], spills: spills[0].values },
    assembly: () => program.map((instruction, i) => `${i}:\t${print(instruction)}\n`).join(''),
  };
}
