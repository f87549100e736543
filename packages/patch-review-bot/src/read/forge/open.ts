import { inputError } from '../../errors.js';
import { RestClient, type Sleep } from './client.js';
import type { ChangeRequest } from './forge.js';
import { readGitHub } from './github.js';
import { readGitLab } from './gitlab.js';

/** Each goes only to a server that a source names. */
export interface ForgeTokens {
  readonly github?: string;
  readonly gitlab?: string;
}

const loopback = ['localhost', '127.0.0.1', '[::1]'];

/** Reads the request whose web page is at `address`. */
export async function openRequest(address: string, tokens: ForgeTokens, sleep?: Sleep): Promise<ChangeRequest> {
  if (!URL.canParse(address)) throw inputError(address, 'this is not a web address');
  const { origin, pathname, protocol, hostname } = new URL(address);
  const client = (root: string, token: string | undefined) => {
    if (token && protocol !== 'https:' && !loopback.includes(hostname)) {
      throw inputError(address, 'a token is sent only over https');
    }
    return new RestClient(root, token, sleep);
  };

  const merge = /^\/(.+?)(?:\/-)?\/merge_requests\/(\d+)/.exec(pathname);
  if (merge) return readGitLab(client(`${origin}/api/v4`, tokens.gitlab), origin + merge[0], merge[1], merge[2]);
  const pull = /^\/([^/]+\/[^/]+)\/pull\/(\d+)/.exec(pathname);
  if (!pull)
    throw inputError(address, 'this is neither a merge request nor a pull request; save an archive page to a file');
  const root = hostname === 'github.com' ? 'https://api.github.com' : `${origin}/api/v3`;
  return readGitHub(client(root, tokens.github), origin + pull[0], pull[1], pull[2]);
}
