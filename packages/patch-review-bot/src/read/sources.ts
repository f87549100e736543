import { existsSync } from 'node:fs';
import type { Message } from '../model.js';
import { readRevisionRange } from './commits.js';
import { readPath } from './files.js';
import type { ChangeRequest } from './forge/forge.js';
import { openRequest, type ForgeTokens } from './forge/open.js';
import { requestAsMessages } from './forge/thread.js';

export const isRevisionRange = (source: string): boolean =>
  /^(?!\.{0,2}\/)(?:[^.]|\.(?!\.))*\.{2,3}(?![./])/.test(source) && !existsSync(source);

/** Reads files, folders, revision ranges of `repository`, and the web addresses of merge and pull requests. */
export async function readSources(sources: readonly string[], repository: string, tokens: ForgeTokens) {
  const messages: Message[][] = [];
  const requests: ChangeRequest[] = [];
  for (const source of sources) {
    if (/^https?:\/\//.test(source)) {
      const request = await openRequest(source, tokens);
      requests.push(request);
      messages.push(requestAsMessages(request));
    } else messages.push(isRevisionRange(source) ? readRevisionRange(repository, source) : await readPath(source));
  }
  return { messages: messages.flat(), requests };
}
