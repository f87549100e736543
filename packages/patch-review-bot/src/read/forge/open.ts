import { z } from 'zod';
import { inputError } from '../../errors.js';
import { RestClient, whenRefused } from './client.js';
import type { ChangeRequest } from './forge.js';
import { readGitHub } from './github.js';
import { projectPath, readGitLab } from './gitlab.js';

/** Each goes only to a server that a source names. */
export interface ForgeTokens {
  readonly github?: string;
  readonly gitlab?: string;
}

const loopback = ['localhost', '127.0.0.1', '[::1]'];

function clientFor(root: string, token: string | undefined): RestClient {
  const { protocol, hostname } = new URL(root);
  if (token && protocol !== 'https:' && !loopback.includes(hostname)) {
    throw inputError(root, 'a token is sent only over https');
  }
  // Node would quote a bad header, and so the token, in its error.
  if (token && !/^[!-~]+$/.test(token.trim())) throw inputError(root, 'the token holds characters that no token has');
  return new RestClient(root, token?.trim());
}

/** In `/a/b/c`, the `a` may be a group, or the path that GitLab is installed under. Only the server can tell. */
async function openMergeRequest(url: string, path: string, id: string, token: string | undefined) {
  const segments = path.split('/');
  const readings = Array.from({ length: Math.max(1, segments.length - 1) }, (_, cut) => ({
    api: clientFor([new URL(url).origin, ...segments.slice(0, cut), 'api/v4'].join('/'), token),
    project: segments.slice(cut).join('/'),
  }));
  const refusals = [];
  for (const { api, project } of readings) {
    const probe = api.get(`${projectPath(project)}/merge_requests/${id}`, z.object({ title: z.string() }));
    const answer = await probe.catch(whenRefused);
    if (typeof answer !== 'string') return readGitLab(api, url, project, id);
    refusals.push(answer);
  }
  throw inputError(url, refusals.find((reason) => !reason.includes('answered 404')) ?? refusals[0]);
}

async function readRequest(address: string, tokens: ForgeTokens): Promise<ChangeRequest> {
  const { origin, pathname, hostname } = new URL(address);
  const merge = /^\/(.+?)(?:\/-)?\/merge_requests\/(\d+)/.exec(pathname);
  if (merge) return openMergeRequest(origin + merge[0], merge[1], merge[2], tokens.gitlab);
  const pull = /^\/([^/]+\/[^/]+)\/pull\/(\d+)/.exec(pathname);
  if (!pull)
    throw inputError(address, 'this is neither a merge request nor a pull request; save an archive page to a file');
  const isPublic = /^(?:www\.)?github\.com$/.test(hostname);
  const root = isPublic ? 'https://api.github.com' : `${origin}/api/v3`;
  const graphqlUrl = isPublic ? `${root}/graphql` : `${origin}/api/graphql`;
  return readGitHub(clientFor(root, tokens.github), {
    url: origin + pull[0],
    graphqlUrl,
    project: pull[1],
    id: pull[2],
  });
}

/** Reads the request whose web page is at `address`. */
export async function openRequest(address: string, tokens: ForgeTokens): Promise<ChangeRequest> {
  if (!URL.canParse(address)) throw inputError(address, 'this is not a web address');
  const request = await readRequest(address, tokens);
  if (request.commits.length === 0) throw inputError(address, 'the forge lists no commits for it');
  return request;
}
