import type { Api, Stage } from '@tepui/core';
import { hasWorkgroups } from '@tepui/core/unstable';
import type { Gate } from './gate.js';

export type Profile = 'core' | 'compatibility' | 'es';

/** The dialect that a source is written in. */
export class Language {
  readonly es: boolean;
  /** Those enabled at the point that the parser has reached, without `GL_`. */
  readonly extensions = new Set<string>();

  constructor(
    readonly version: number,
    readonly profile: Profile,
    readonly api: Api,
    readonly stage: Stage,
  ) {
    this.es = profile === 'es';
  }

  /** Whether what the core profile removed is still there. */
  get compatibility(): boolean {
    return this.profile === 'compatibility' || this.extensions.has('ARB_compatibility');
  }

  /** As messages spell it, such as `GLSL ES 3.00`. */
  get name(): string {
    return versionName(this.version, this.es);
  }

  /** Whether the version is at least `desktop`, or `es` in GLSL ES. */
  atLeast(desktop: number, es = Infinity): boolean {
    return this.version >= (this.es ? es : desktop);
  }

  allows(gate: Gate): boolean {
    if (gate.stages.length > 0 && !this.isStageOf(gate)) return false;
    if (gate.api && gate.api !== this.api) return false;
    if (this.version >= (this.es ? gate.es : gate.desktop) && !this.hasRemoved(gate)) return true;
    for (const name of gate.extensions) if (this.extensions.has(name)) return true;
    return false;
  }

  isStageOf({ stages, needsQuads }: Gate): boolean {
    if (stages.includes(this.stage)) return true;
    return needsQuads && hasWorkgroups(this.stage) && this.extensions.has('KHR_compute_shader_derivatives');
  }

  hasRemoved(gate: Gate): boolean {
    return this.es ? this.version >= gate.esEnd : this.version >= gate.coreEnd && !this.compatibility;
  }
}

export function versionName(version: number, es: boolean): string {
  return `GLSL ${es ? 'ES ' : ''}${(version / 100).toFixed(2)}`;
}
