/** Real programs compile to RDNA3, LLVM assembles our assembly to our bytes, and it reads our ELF. */
import { compile, type CompileOptions } from '@tepui/compiler';
import { parseShaderTest } from '@tepui/compiler/piglit';
import type { CompiledShader } from '@tepui/core';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSource, samplePipelines } from '../../bench/pipelines.js';
import { assemble, disassembleElf } from '../llvm/toolchain.js';
import { attempt, corpusFiles, type Suite } from '../suite.js';

function checkShader(shader: CompiledShader): void {
  const { stage, code } = shader;
  const assembled = assemble(shader.assembly());
  if (Buffer.compare(assembled, code) !== 0) {
    const offset = code.findIndex((byte, index) => byte !== assembled[index]);
    throw new Error(`LLVM assembles the ${stage} shader differently, from byte ${offset}`);
  }
  // Each line ends with an address and the instruction's words. Words that are no instruction appear as `.long`.
  const listing = disassembleElf(shader.elf?.() ?? new Uint8Array());
  const words = [...listing.matchAll(/^\t[a-z].*\/\/ \w+:((?: [\dA-F]{8}\b)+)/gm)].map(([, listed]) => listed).join('');
  if (!Buffer.from(words.replaceAll(' ', ''), 'hex').swap32().subarray(0, code.length).equals(code)) {
    throw new Error(`LLVM does not find the ${stage} shader's instructions in its ELF file`);
  }
}

function check(options: CompileOptions): void {
  compile({ ...options, target: 'rdna3', validate: true }).shaders.forEach(checkShader);
}

const pipelines: Suite = {
  name: 'llvm-assembly-pipelines',
  run: ({ corpus, sample }) => {
    const graphics = samplePipelines(join(corpus, '..')).filter(({ isCompute }) => !isCompute);
    return sample(graphics, 4).map(({ name, sources }) => attempt(name, () => check({ sources, api: 'vulkan' })));
  },
};

const compute: Suite = {
  name: 'llvm-assembly-compute',
  run: ({ corpus }) =>
    corpusFiles(corpus, 'vulkan-samples', /\.comp(\.spv)?$/).map((file) =>
      attempt(file, () => check({ sources: [readSource(join(corpus, file))], api: 'vulkan' })),
    ),
};

const shaderDb: Suite = {
  name: 'llvm-assembly-shader-db',
  run: ({ corpus, sample }) =>
    sample(corpusFiles(corpus, 'shader-db', /\.shader_test$/), 8).map((file) =>
      attempt(file, () => {
        const { sources, separable } = parseShaderTest(readFileSync(join(corpus, file), 'utf8'), file);
        check({ sources, separable });
      }),
    ),
};

export const llvmAssembly: readonly Suite[] = [compute, pipelines, shaderDb];
