/** Our RDNA3 code against ACO's recorded figures, with default settings and with fast math. */
import { compile } from '@tepui/compiler';
import { CompileError } from '@tepui/core';
import { kernelCases, sampleCases, type CodeCase, type Figures } from './code-cases.js';
import { geometricMean, sum, type BenchContext, type Row } from './measure.js';
import { hasLoop, waveCycles } from './wave-cycles.js';

export interface CodeResult extends CodeCase {
  readonly ours: Figures & { readonly spills: number };
}

export function measureCode(each: CodeCase, fastMath: boolean): CodeResult {
  const { shaders } = compile({ ...each.options, fastMath });
  const timed = each.timedOptions ? compile({ ...each.timedOptions, fastMath }).shaders : shaders;
  const listings = timed.map((shader) => [shader.stage, shader.assembly()]).filter(([, text]) => !hasLoop(text));
  const all = (name: string) => shaders.map(({ statistics }) => statistics[name]);
  const ours = {
    work: sum(all('workInstructions')),
    vgprs: Math.max(...all('vgprs')),
    spills: sum(all('spills')),
    cycles: Object.fromEntries(listings.map(([stage, text]) => [stage, waveCycles(text)])),
  };
  return { ...each, ours };
}

/** A SIMD has 1,536 VGPRs, and hands them in blocks of 24 to at most 16 waves. */
export const wavesOf = ({ vgprs }: Figures): number => Math.min(16, Math.floor(1536 / 24 / Math.ceil(vgprs / 24)));

interface Comparison {
  readonly measure: string;
  readonly groups: readonly string[];
  readonly figure: (figures: Figures) => number | undefined;
}

const languages = ['glsl', 'hlsl', 'slang'];
const work = (figures: Figures) => figures.work;
const cyclesOf = (stage: string) => (figures: Figures) => figures.cycles[stage];

const comparisons: readonly Comparison[] = [
  { measure: 'Work instructions, kernels', groups: ['kernel'], figure: work },
  { measure: "A lone wave's cycles, kernels without a loop", groups: ['kernel'], figure: cyclesOf('compute') },
  { measure: "A lone wave's cycles, the samples' fragment shaders", groups: languages, figure: cyclesOf('fragment') },
  { measure: "A lone wave's cycles, the samples' vertex shaders", groups: languages, figure: cyclesOf('vertex') },
  ...languages.map((name) => ({ measure: `Work instructions, the samples in ${name}`, groups: [name], figure: work })),
];

/** The geometric mean of the ratios, and then the worst cases. */
function compare(results: readonly CodeResult[], { measure, groups, figure }: Comparison, worst: number): Row[] {
  const pairs = results.flatMap((result) => {
    const [ours, peer] = [figure(result.ours), figure(result.aco)];
    const counts = groups.includes(result.group) && ours !== undefined && peer !== undefined;
    return counts ? [{ name: result.name, ours, peer, ratio: ours / peer }] : [];
  });
  if (pairs.length === 0) return [];
  const mean = {
    measure: `${measure} (${pairs.length})`,
    ours: String(sum(pairs.map(({ ours }) => ours))),
    peer: String(sum(pairs.map(({ peer }) => peer))),
    ratio: geometricMean(pairs.map(({ ratio }) => ratio)),
  };
  const singly = pairs.sort((a, b) => b.ratio - a.ratio).slice(0, worst);
  return [
    mean,
    ...singly.map(({ name, ours, peer, ratio }) => ({
      measure: `The same, worst: ${name}`,
      ours: String(ours),
      peer: String(peer),
      ratio,
    })),
  ];
}

export function codeRows(results: readonly CodeResult[], worst: number): Row[] {
  const crowded = results.filter(({ ours, aco }) => wavesOf(ours) < wavesOf(aco)).length;
  return [
    ...comparisons.flatMap((comparison) => compare(results, comparison, worst)),
    { measure: 'Spills', ours: String(sum(results.map(({ ours }) => ours.spills))) },
    {
      measure: `Programs with fewer waves on a SIMD than ACO's registers allow (${results.length})`,
      ours: `${crowded} (${((100 * crowded) / results.length).toFixed(1)}%)`,
    },
  ];
}

export function codeQuality({ shared, worst }: BenchContext): Row[] {
  const cases = [...kernelCases(shared), ...sampleCases(shared)];
  const refused: Row[] = [];
  const results = cases.flatMap((each) => {
    try {
      return [measureCode(each, false)];
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      refused.push({ measure: `Refused, and left out: ${each.name}`, ours: '' });
      return [];
    }
  });
  const fast = codeRows(
    results.map((each) => measureCode(each, true)),
    worst,
  );
  const rows = codeRows(results, worst);
  return [...rows.map((row, i) => ({ ...row, withFastMath: fast[i].ratio?.toFixed(3) ?? fast[i].ours })), ...refused];
}
