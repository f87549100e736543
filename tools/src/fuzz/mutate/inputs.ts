import type { Source } from '@tepui/compiler';
import type { Stage } from '@tepui/core';

/** One file, valid or damaged. */
export interface Input {
  readonly name: string;
  readonly content: string | Uint8Array;
  /** For GLSL whose name does not tell it. */
  readonly stage?: Stage;
  /** How many characters at the start mutation leaves alone. */
  readonly fixed?: number;
}

export function sourceOf({ name, content, stage }: Input): Source {
  return typeof content === 'string' ? { name, stage, text: content } : { name, stage, bytes: content };
}

export const textOf = ({ content }: Input): string =>
  typeof content === 'string' ? content : new TextDecoder().decode(content);
