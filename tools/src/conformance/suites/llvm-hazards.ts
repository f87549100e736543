/** LLVM's hazard recogniser finds nothing to mend in our RDNA3 code, and does find what is wrong in other code. */
import { compile, type CompileOptions } from '@tepui/compiler';
import { parseShaderTest } from '@tepui/compiler/piglit';
import type { WaveSize } from '@tepui/gpu-isa-backend/rdna3';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { samplePipelines } from '../../bench/pipelines.js';
import { hazardsOf, instructionBytes, isInsertion } from '../llvm/hazards.js';
import { assemble } from '../llvm/toolchain.js';
import { attempt, corpusFiles, type CaseResult, type Suite } from '../suite.js';

interface Program {
  readonly name: string;
  readonly options: () => CompileOptions;
}

/** The upper half of `s_waitcnt_depctr`. A literal that looks the same does no harm: the control only counts. */
const depctr = 0xbf88;
const nop = 0xbf800000;

function withoutWaits(code: Uint8Array): Uint8Array {
  return new Uint8Array(
    new Uint32Array(code.slice().buffer).map((word) => (word >>> 16 === depctr ? nop : word)).buffer,
  );
}

function judge(programs: readonly Program[], scratch: string, waveSize: WaveSize): CaseResult[] {
  const shaders: { program: number; stage: string; code: Uint8Array }[] = [];
  const compiled = programs.map(({ name, options }, program) =>
    attempt(name, () => {
      for (const shader of compile({ ...options(), target: 'rdna3', targetOptions: { waveSize } }).shaders)
        shaders.push({ program, stage: shader.stage, code: instructionBytes(shader) });
    }),
  );
  const codes = shaders.map(({ code }) => code);
  const found = hazardsOf(codes, scratch, waveSize);
  found.forEach((all, index) => {
    const { program, stage } = shaders[index];
    const findings = all.filter(isInsertion);
    if (findings.length > 0)
      compiled[program] = {
        name: programs[program].name,
        failure: `in the ${stage} shader, LLVM ${findings.join(', ')}`,
      };
  });
  const lowered = found.flat().filter((finding) => !isInsertion(finding)).length;
  const restored = hazardsOf(codes.map(withoutWaits), scratch, waveSize).flat().filter(isInsertion).length;
  console.log(
    `in ${codes.length} shaders LLVM lowers ${lowered} wait_vdst, and inserts ${restored} waits once ours are gone`,
  );
  const failure = restored > 0 ? undefined : 'LLVM finds no hazard';
  return [...compiled, { name: 'the same code without s_waitcnt_depctr', failure }];
}

const suffix = (waveSize: WaveSize): string => (waveSize === 32 ? '' : `-wave${waveSize}`);

const shaderDb = (waveSize: WaveSize, every: number): Suite => ({
  name: `llvm-hazards-shader-db${suffix(waveSize)}`,
  run({ corpus, sample, scratch }) {
    const programs = sample(corpusFiles(corpus, 'shader-db', /\.shader_test$/), every).map((name) => ({
      name,
      options: () => {
        const { sources, separable } = parseShaderTest(readFileSync(join(corpus, name), 'utf8'), name);
        return { sources, separable };
      },
    }));
    return judge(programs, scratch, waveSize);
  },
});

const samples = (waveSize: WaveSize, every: number): Suite => ({
  name: `llvm-hazards-samples${suffix(waveSize)}`,
  run({ corpus, sample, scratch }) {
    const programs = sample(samplePipelines(join(corpus, '..')), every).map(({ name, sources }) => ({
      name,
      options: (): CompileOptions => ({ sources, api: 'vulkan' }),
    }));
    return judge(programs, scratch, waveSize);
  },
});

/** One of each hazard that gfx1100 has in either wave size, with the instruction that LLVM must insert or change. */
// prettier-ignore
const planted = [
  ['a transcendental', 'v_rcp_f32 v1, v0; v_mov_b32 v2, v1', 'inserts s_waitcnt_depctr'],
  ['a transcendental and a pair', 'v_rcp_f32 v1, v0; v_dual_mov_b32 v2, v0 :: v_dual_mov_b32 v3, v1', 'inserts s_waitcnt_depctr'],
  ['a transcendental and an accumulator', 'v_rcp_f32 v3, v0; v_dual_mov_b32 v4, v0 :: v_dual_fmac_f32 v3, v1, v1', 'inserts s_waitcnt_depctr'],
  ['a transcendental and a branch', 'top: v_mov_b32 v2, v1; v_rcp_f32 v1, v0; s_cbranch_scc1 top', 'inserts s_waitcnt_depctr'],
  ['v_cmpx', 'v_cmpx_eq_u32 v0, v1; v_permlanex16_b32 v1, v0, 0, 0', 'inserts v_mov_b32'],
  ['a parameter over an address', 'scratch_load_b32 v2, v1, off; lds_param_load v1, attr0.x wait_vdst:15', 'inserts s_waitcnt_depctr'],
  ['a parameter over a source', 'v_mov_b32 v2, v1; v_mov_b32 v3, v0; lds_param_load v1, attr0.x wait_vdst:15', 'changes lds_param_load'],
];

// prettier-ignore
const plantedInWave64 = [
  ['partial forwarding', 'v_mov_b32 v1, 0; s_mov_b64 exec, -1; v_mov_b32 v2, 0; v_add_f32 v3, v1, v2', 'inserts s_waitcnt_depctr'],
  ['a mask in vcc', 'v_cndmask_b32 v1, v0, v0, vcc; s_mov_b64 vcc, 0', 'inserts s_waitcnt_depctr'],
  ['a mask in SGPRs', 'v_cndmask_b32 v1, v0, v0, s[2:3]; s_mov_b32 s3, 0', 'inserts s_waitcnt_depctr'],
  ['v_cmpx and the halves', 'v_cmpx_eq_u32 v0, v1; v_permlane64_b32 v1, v0', 'inserts v_mov_b32'],
];

const controls = (waveSize: WaveSize, cases: readonly string[][]): Suite => ({
  name: `llvm-hazards-planted${suffix(waveSize)}`,
  run({ scratch }) {
    const codes = cases.map(([, text]) => assemble(`${text}; s_endpgm`.replaceAll(';', '\n'), waveSize));
    return hazardsOf(codes, scratch, waveSize).map((findings, index) => {
      const [name, , expected] = cases[index];
      return { name, failure: findings.some((line) => line.startsWith(expected)) ? undefined : 'LLVM misses it' };
    });
  },
});

export const llvmHazards: readonly Suite[] = [
  ...[controls(32, planted), samples(32, 2), shaderDb(32, 4)],
  ...[controls(64, plantedInWave64), samples(64, 7), shaderDb(64, 15)],
];
