/** What the REST interfaces of GitHub and GitLab have in common: `Link` paging, and waiting out rate limits. */
import { setTimeout } from 'node:timers/promises';
import parseLinks from 'parse-link-header';
import { z } from 'zod';
import { inputError, reasonOf } from '../../errors.js';
import { oneLine } from '../../text.js';

export type Sleep = (milliseconds: number) => Promise<unknown>;

const attempts = 5;
const longestWait = 15 * 60_000;
const requestTimeLimit = 60_000;
/** GitHub asks for a second between requests that change something. */
const pauseBetweenPosts = 1000;

export class RestClient {
  private pause = 0;
  private hasPosted = false;

  constructor(
    private readonly root: string,
    private readonly token: string | undefined,
    private readonly sleep: Sleep = setTimeout,
  ) {}

  async text(path: string, accept: string): Promise<string> {
    return (await this.expectSuccess(this.root + path, await this.request(this.root + path, { accept }))).text();
  }

  async get<T>(path: string, schema: z.ZodType<T>): Promise<T> {
    return this.decode(this.root + path, await this.request(this.root + path), schema);
  }

  async getAll<T>(path: string, item: z.ZodType<T>): Promise<T[]> {
    const items: T[] = [];
    const pages = new Set([`${this.root}${path}?per_page=100`]);
    for (const url of pages) {
      const response = await this.request(url);
      items.push(...(await this.decode(url, response, z.array(item))));
      const next = parseLinks(response.headers.get('link'))?.next?.url;
      if (next === undefined) break;
      // The token goes to the server that the user named, and to no other.
      if (new URL(next, url).origin !== new URL(url).origin)
        throw inputError(url, 'its next page is on another server');
      pages.add(new URL(next, url).href);
    }
    return items;
  }

  /** Returns false if the server refuses the content, as it does for a line that is not in the diff. */
  async post(path: string, content: object): Promise<boolean> {
    if (this.hasPosted) this.pause = Math.max(this.pause, pauseBetweenPosts);
    this.hasPosted = true;
    const response = await this.request(this.root + path, { content });
    if (response.status === 400 || response.status === 422) return false;
    await this.expectSuccess(this.root + path, response);
    return true;
  }

  private async request(url: string, { accept, content }: { accept?: string; content?: object } = {}) {
    const headers = new Headers({ accept: accept ?? 'application/json', 'user-agent': 'tepui-review' });
    if (this.token) headers.set('authorization', `Bearer ${this.token}`);
    if (content) headers.set('content-type', 'application/json');
    for (let attempt = 0; ; attempt++) {
      if (this.pause > longestWait) {
        throw inputError(url, `the rate limit lasts ${Math.ceil(this.pause / 60_000)} more minutes`, 'limit');
      }
      if (this.pause > 0) await this.sleep(this.pause);
      const response = await fetch(url, {
        headers,
        method: content ? 'POST' : 'GET',
        body: content && JSON.stringify(content),
        signal: AbortSignal.timeout(requestTimeLimit),
      }).catch((error: unknown) => Promise.reject(inputError(url, reasonOf(error))));

      const stated = statedWait(response.headers);
      const limited = await isRateLimited(response, stated);
      this.pause = stated ?? (limited ? 60_000 * 2 ** attempt : 0);
      if (!limited || attempt === attempts - 1) return response;
    }
  }

  private async expectSuccess(url: string, response: Response): Promise<Response> {
    if (response.ok) return response;
    const hint = !this.token && [401, 403, 404].includes(response.status) ? ' (no token is set)' : '';
    throw inputError(
      url,
      `the server answered ${response.status}${hint}: ${oneLine(await response.text()).slice(0, 200)}`,
    );
  }

  private async decode<T>(url: string, response: Response, schema: z.ZodType<T>): Promise<T> {
    await this.expectSuccess(url, response);
    const result = schema.safeParse(await response.json().catch(() => undefined));
    if (result.success) return result.data;
    throw inputError(url, `the answer is not what the API documents: ${oneLine(z.prettifyError(result.error))}`);
  }
}

/** How long the server asks us to wait before the next request. GitLab's headers lack GitHub's `x-`. */
function statedWait(headers: Headers): number | undefined {
  const value = (name: string) => Number(headers.get(name) ?? headers.get(`x-${name}`) ?? NaN);
  if (value('retry-after') >= 0) return value('retry-after') * 1000;
  const untilReset = value('ratelimit-reset') * 1000 - Date.now();
  return value('ratelimit-remaining') === 0 && !Number.isNaN(untilReset) ? Math.max(0, untilReset) : undefined;
}

async function isRateLimited(response: Response, stated: number | undefined): Promise<boolean> {
  if (response.status !== 403) return response.status === 429;
  return stated !== undefined || /rate limit/i.test(await response.clone().text());
}
