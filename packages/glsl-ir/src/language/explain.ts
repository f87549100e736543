import { extensionGate } from './extensions.js';
import type { Gate } from './gate.js';
import { versionName, type Language } from './language.js';

function listed(items: readonly string[], type: 'conjunction' | 'disjunction'): string {
  return new Intl.ListFormat('en-GB', { type }).format(items);
}

/** Why `language` does not allow `gate`, as the rest of a sentence about the feature. */
export function explainRefusal(gate: Gate, language: Language): string {
  if (gate.api && gate.api !== language.api) {
    return gate.api === 'vulkan' ? 'is only available in Vulkan GLSL' : 'is not available in Vulkan GLSL';
  }
  if (gate.stages.length > 0 && !language.isStageOf(gate)) {
    return `is only available in ${listed(gate.stages, 'conjunction')} shaders`;
  }
  if (language.hasRemoved(gate)) {
    if (language.es) return `was removed in ${versionName(gate.esEnd, true)}`;
    return `needs the compatibility profile from ${versionName(gate.coreEnd, false)} on`;
  }
  const first = language.es ? gate.es : gate.desktop;
  const extensions = gate.extensions
    .map((name) => `GL_${name}`)
    .filter((name) => {
      const where = extensionGate(name, undefined);
      return where && (language.es ? where.es : where.desktop) < Infinity;
    });
  const ways = first < Infinity ? [versionName(first, language.es), ...extensions] : extensions;
  if (ways.length === 0) return `is not available in ${language.es ? 'GLSL ES' : 'desktop GLSL'}`;
  return `needs ${listed(ways, 'disjunction')}, and this is ${language.name}`;
}
