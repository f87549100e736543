// A pipeline of one's own. CI type-checks and runs this file.
import { compile } from '@tepui/compiler';
import { inOrder, repeat } from '@tepui/core';
import { rdna3 } from '@tepui/gpu-isa-backend/rdna3';
import * as passes from '@tepui/lowering-passes';
import { alu, definePass, opcodeFeature, rewriteAlu } from '@tepui/nir';

const lowerSine = definePass({
  name: 'lower-sine',
  summary: 'Computes sines as cosines.',
  removes: [opcodeFeature(alu.fsin)],
  run: (shader) =>
    rewriteAlu(shader, (b, instr) => {
      if (instr.op !== alu.fsin) return undefined;
      return b.fcos(b.fsub(b.aluSource(instr, 0), b.float(Math.PI / 2, instr.bitSize)));
    }),
});

const counters = inOrder(passes.lowerAtomicCounters(), passes.lowerAtomicsToSsbo());

// @ts-expect-error: move this pass after the one that removes 'counter-derefs'
inOrder(passes.lowerAtomicsToSsbo(), passes.lowerAtomicCounters());

const sources = [{ name: 'wave.frag', text: 'varying float x; void main() { gl_FragColor = vec4(sin(x)); }' }];
const { shaders } = compile({
  sources,
  passes: [...passes.prepare(), ...counters, lowerSine(), repeat(passes.optCse(), passes.optDce())],
  stopAt: 'nir',
  validate: true,
});
console.log(shaders[0].assembly());

// Given the target itself, the result has its types.
const [{ launch }] = compile({ sources, target: rdna3 }).shaders;
console.log(`PGM_RSRC1 is 0x${launch.registers.PGM_RSRC1.toString(16)}`);

// Its name is enough to type its options.
export const forPoints = () => compile({ sources, target: 'vc4', targetOptions: { primitive: 'points' } });
// @ts-expect-error: the default target, rdna3, has no such option
export const forNone = () => compile({ sources, targetOptions: { primitive: 'points' } });
