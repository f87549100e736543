import { CompileError, type CompiledShader, type Target } from '@tepui/core';
import * as passes from '@tepui/lowering-passes';
import { alu, features, type Shader } from '@tepui/nir';
import { encode, print, type Launch } from './isa.js';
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
  compile: (shaders) => shaders.map(generate),
};

function generate({ stage, entry }: Shader): CompiledShader<Launch> {
  if (stage !== 'vertex' && stage !== 'fragment') throw CompileError.of('unsupported', `Quartz has no ${stage} stage`);
  const selector = new Selector();
  selector.list(entry.body);
  const { program, launch } = selector;
  return {
    stage,
    code: encode(program),
    launch,
    statistics: { instructions: program.length, registers: launch.registers.length / 4 },
    assembly: () => program.map((instruction, i) => `${i}:\t${print(instruction)}\n`).join(''),
  };
}
