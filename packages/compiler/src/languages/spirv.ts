import type { Diagnostic } from '@tepui/core';
import { assemble } from '@tepui/spirv';
import { spirvToNir } from '@tepui/spirv-frontend';
import { spirvFrontEnd } from '@tepui/spirv-frontend/unstable';
import { passesSpirvThrough } from '../verbatim.js';
import { isBinary, textOf } from './detect.js';
import type { Language } from './language.js';

export const spirvLanguage: Language = {
  read(sources, { api, entryPoint }, target) {
    const verbatim = target && passesSpirvThrough(target);
    const warnings: Diagnostic[] = [];
    const onWarning = (warning: Diagnostic) => warnings.push(warning);
    const shaders = sources.map((source) => {
      const module = source.bytes && isBinary(source) ? source.bytes : assemble(textOf(source), source.name);
      const { name: file, stage } = source;
      return spirvToNir(module, { file, entryPoint: source.entryPoint ?? entryPoint, stage, api, verbatim, onWarning });
    });
    return {
      frontEnd: spirvFrontEnd,
      shaders,
      warnings,
      sourcesOf: (stage) => sources.filter((_, i) => shaders[i].stage === stage),
      toNir: () => shaders,
    };
  },
};
