/** The page that says what each target has, found by compiling a probe of each stage and feature for it. */
import { compile, type Source } from '@tepui/compiler';
import { CompileError } from '@tepui/core';
import { featureProbes, stageProbes } from './target-probes.js';

const targets = {
  rdna3: { output: 'Code for the Radeon RX 7900', page: 'rdna3.md' },
  i965: { output: "Code for Intel's Ivy Bridge", page: 'i965.md' },
  vc4: { output: 'Code for the Raspberry Pi 0 to 3', page: 'vc4.md' },
  spirv: { output: 'SPIR-V for Vulkan 1.0 to 1.4', page: 'spirv.md' },
  nir: { output: 'Lowered NIR, for the interpreter or a back end of your own', page: 'nir.md' },
};

function supportOf(sources: readonly Source[], target: string): string {
  try {
    const { warnings } = compile({ sources, target, api: 'vulkan', validate: true });
    return warnings.some(({ cause }) => cause === 'unsupported') ? 'ignored' : 'yes';
  } catch (error) {
    if (error instanceof CompileError && error.diagnostics.every(({ cause }) => cause === 'unsupported')) return '–';
    throw error;
  }
}

export function targetTable(): string {
  const names = Object.keys(targets);
  const row = (...cells: string[]) => `| ${cells.join(' | ')} |`;
  const rows = Object.entries({ ...stageProbes, ...featureProbes }).map(([label, sources]) =>
    row(label in stageProbes ? `**${label}**` : label, ...names.map((target) => supportOf(sources, target))),
  );
  return [
    '<!-- Written by `npm run docs`. To add a row, add a probe to tools/src/generate/target-probes.ts. -->',
    '',
    '# What each target has',
    '',
    'Choose a target with `--target`, or with the option `target` of `compile()`. The default is `rdna3`.',
    '',
    ...Object.entries(targets).map(([name, { output, page }]) => `- [\`${name}\`](${page}): ${output}.`),
    '',
    'Each cell below comes from compiling a small Vulkan shader that uses the feature, and a unit test repeats that. Stages',
    'are in bold. A dash means that the shader is refused, with an `unsupported` error. _Ignored_ means that it compiles',
    "without the feature, and with a warning. A target's own page has its finer limits, and how its code was tested.",
    '',
    row('Stage or feature', ...names.map((name) => `\`${name}\``)),
    row('---', ...names.map(() => ':-:')),
    ...rows,
    '',
  ].join('\n');
}
