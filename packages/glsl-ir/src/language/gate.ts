import type { Api, Stage } from '@tepui/core';

/** Where a feature of the language is available. */
export interface Gate {
  /** The first desktop and ES versions that have it, or `Infinity`. */
  readonly desktop: number;
  readonly es: number;
  /** The first ES version that no longer has it. */
  readonly esEnd: number;
  /** The first desktop version that has it only in the compatibility profile. */
  readonly coreEnd: number;
  /** Each of these gives it in any version. Without `GL_`. */
  readonly extensions: readonly string[];
  /** These hold whatever gives it. No stage means all. */
  readonly stages: readonly Stage[];
  /** It needs derivatives, which an extension gives to compute shaders too. */
  readonly needsQuads: boolean;
  readonly api: Api | undefined;
}

// prettier-ignore
const stageWords: Readonly<Partial<Record<string, readonly Stage[]>>> = {
  vert: ['vertex'], tesc: ['tess-control'], tese: ['tess-eval'], geom: ['geometry'], frag: ['fragment'],
  quad: ['fragment'], task: ['task'], mesh: ['mesh'], group: ['compute', 'task', 'mesh'],
  rgen: ['ray-generation'], rint: ['intersection'], rahit: ['any-hit'], rchit: ['closest-hit'], rmiss: ['miss'],
  rcall: ['callable'], ray: ['ray-generation', 'intersection', 'any-hit', 'closest-hit', 'miss', 'callable'],
};

/** The tables repeat a few texts many times. */
const gatesByText = new Map<string, Gate>();

/**
 * Reads a gate from words, in any order:
 * - `400`, `es320`: the first version. `110-140` ends in the core profile at 1.40, and `es100-300` ends at ES 3.00.
 * - `ARB_gpu_shader5`: an extension that also gives it.
 * - A stage as its files end, such as `vert`, or `vulkan` or `opengl`: only there.
 * - `group`: only in the stages that have workgroups. `ray`: only in the ray stages.
 * - `quad`: as `frag`, and in workgroups that have derivatives.
 *
 * With no version and no extension, every version has it.
 */
export function gate(text: string): Gate {
  let known = gatesByText.get(text);
  if (!known) gatesByText.set(text, (known = parseGate(text)));
  return known;
}

function parseGate(text: string): Gate {
  let desktop: RegExpExecArray | undefined;
  let es: RegExpExecArray | undefined;
  let api: Api | undefined;
  const extensions: string[] = [];
  const stages: Stage[] = [];
  const words = text.split(' ');
  for (const word of words) {
    const range = /^(es)?(\d+)(?:-(\d+))?$/.exec(word);
    const ofStages = stageWords[word];
    if (range?.[1]) es = range;
    else if (range) desktop = range;
    else if (ofStages) stages.push(...ofStages);
    else if (word === 'vulkan' || word === 'opengl') api = word;
    else if (word) extensions.push(word);
  }
  const unnamed = desktop || es || extensions.length > 0 ? Infinity : 0;
  return {
    desktop: Number(desktop?.[2] ?? unnamed),
    es: Number(es?.[2] ?? unnamed),
    esEnd: Number(es?.[3] ?? Infinity),
    coreEnd: Number(desktop?.[3] ?? Infinity),
    extensions,
    stages,
    needsQuads: words.includes('quad'),
    api,
  };
}
