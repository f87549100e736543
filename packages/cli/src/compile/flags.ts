import type { Specialization } from '@tepui/compiler';
import type { Api, Stage } from '@tepui/core';
import type { CacheSettings } from '../cache/settings.js';

export interface CompileFlags {
  readonly target: string;
  readonly emit?: 'asm' | 'bin' | 'elf' | 'nir' | 'glsl-ir' | 'reflection';
  readonly output?: string;
  readonly stats?: boolean;
  readonly json?: boolean;
  readonly stage?: Stage;
  readonly api?: Api;
  readonly define?: Readonly<Record<string, string>>;
  readonly include?: readonly string[];
  readonly preprocess?: boolean;
  readonly optimize?: string;
  readonly fastMath?: boolean;
  readonly entry?: string;
  readonly spec?: Specialization;
  readonly targetOptions?: string;
  readonly targetEnv?: string;
  readonly debugInfo?: boolean;
  readonly passes?: string;
  readonly printAfter?: readonly string[];
  readonly timePasses?: boolean;
  readonly validate?: boolean;
  readonly verify?: boolean;
  readonly batch?: boolean;
  readonly jobs?: number;
  readonly watch?: boolean;
  readonly cache?: CacheSettings;
  readonly plugin?: readonly string[];
}
