import type { FrontEnd } from '@tepui/core';
import { cloneShader, nirIr, parseShaders, type AluOp, type IntrinsicOp } from '@tepui/nir';
import { textOf } from './detect.js';
import type { Language } from './language.js';

export const nirLanguage: Language = {
  read(sources, { plugins = [] }, target) {
    const opcodes = [...plugins, target].flatMap((owner) => owner?.opcodes ?? []) as (AluOp | IntrinsicOp)[];
    const bySource = sources.map((source) =>
      source.nir ? [cloneShader(source.nir)] : parseShaders(textOf(source), { file: source.name, opcodes }),
    );
    const shaders = bySource.flat();
    // The text may be from any point of any pipeline, so only the shaders themselves can say what they hold.
    // They cannot say whether a need has been met.
    const frontEnd: FrontEnd = {
      name: 'NIR text',
      ir: nirIr,
      mayProduce: (feature) =>
        feature.ir === nirIr && !feature.isNeed && shaders.some((shader) => feature.presentIn(shader)),
    };
    return {
      frontEnd,
      shaders,
      warnings: [],
      pipeline: shaders.at(0)?.info.pipeline,
      sourcesOf: (stage) => sources.filter((_, i) => bySource[i].some((shader) => shader.stage === stage)),
      toNir: () => shaders,
    };
  },
};
