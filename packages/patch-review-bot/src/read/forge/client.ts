/** What the interfaces of GitHub and GitLab have in common: `Link` paging, rate limits, and faults that pass. */
import { CompileError } from '@tepui/core';
import pRetry, { AbortError } from 'p-retry';
import parseLinks from 'parse-link-header';
import { z } from 'zod';
import { inputError, reasonOf } from '../../errors.js';
import { oneLine } from '../../text.js';
import { pace } from './pace.js';

const longestWait = 15 * 60_000;
const requestTimeLimit = 60_000;
/** GitHub asks for a second between requests that change something. */
const pauseBetweenChanges = 1000;
const passingFaults = [408, 500, 502, 503, 504];

interface Request {
  readonly method?: 'POST' | 'PUT' | 'PATCH';
  readonly accept?: string;
  readonly content?: object;
}

interface Answer {
  readonly url: string;
  /** 0 if there was no answer, and 504 if there was none in time. */
  readonly status: number;
  readonly headers: Headers;
  readonly text: string;
}

const graphqlErrors = z.object({ errors: z.array(z.object({ message: z.string() })).min(1) });

/** For the `catch` of a request that the work can do without. Running out of requests ends the work all the same. */
export function whenRefused(error: unknown): string {
  const diagnostic = error instanceof CompileError ? error.diagnostics[0] : undefined;
  if (!diagnostic || diagnostic.cause === 'limit') throw error;
  return diagnostic.message;
}

export const orNothing = (error: unknown): undefined => void whenRefused(error);

export class RestClient {
  private pause = 0;
  private hasChanged = false;

  constructor(
    private readonly root: string,
    private readonly token: string | undefined,
  ) {}

  async text(path: string, accept: string): Promise<string> {
    return this.expectSuccess(await this.request(this.root + path, { accept })).text;
  }

  async get<T>(path: string, schema: z.ZodType<T>): Promise<T> {
    return this.decode(await this.request(this.root + path), schema);
  }

  getAll<T>(path: string, item: z.ZodType<T>): Promise<T[]> {
    return this.getPages(path, z.array(item));
  }

  /** Joins the items that `page` takes from each page. */
  async getPages<T>(path: string, page: z.ZodType<T[]>): Promise<T[]> {
    const items: T[][] = [];
    const pages = new Set([`${this.root}${path}${path.includes('?') ? '&' : '?'}per_page=100`]);
    for (const url of pages) {
      const answer = await this.request(url);
      items.push(this.decode(answer, page));
      const next = parseLinks(answer.headers.get('link'))?.next?.url;
      if (next === undefined) break;
      // The token goes to the server that the user named, and to no other.
      if (new URL(next, url).origin !== new URL(url).origin)
        throw inputError(url, 'its next page is on another server');
      pages.add(new URL(next, url).href);
    }
    return items.flat();
  }

  /**
   * Makes a comment. Returns false if the server refuses the content, as it does for a line that is not in the diff.
   * A server that fails may have stored it nonetheless, so it is sent again only once `hasArrived` has said no.
   */
  async create(path: string, content: object, hasArrived: () => Promise<boolean>): Promise<boolean> {
    const url = this.root + path;
    let last: Answer | undefined;
    const answer = await this.retry(async () => {
      const isInDoubt = last !== undefined && isPassingFault(last);
      if (isInDoubt && (await hasArrived().catch(abort))) return { ...failure(url, ''), status: 201 };
      // After a time-out the server may still be at work on it, so we can only look again.
      if (last?.status !== 504) last = await this.sendChange(url, { method: 'POST', content });
      return last;
    });
    if (answer.status === 400 || answer.status === 422) return false;
    // A redirection can turn the request into one that only reads.
    if (this.expectSuccess(answer).status !== 201) throw inputError(url, 'the server did not take the comment');
    return true;
  }

  /** A change that does no harm if it is made twice. */
  async update(method: 'PUT' | 'PATCH', path: string, content: object): Promise<void> {
    this.expectSuccess(await this.retry(() => this.sendChange(this.root + path, { method, content })));
  }

  /** A query, or a mutation that does no harm if it is made twice. */
  async graphql<T>(url: string, query: string, variables: object, data: z.ZodType<T>): Promise<T> {
    const request = { method: 'POST', content: { query, variables } } as const;
    const isChange = query.startsWith('mutation');
    const answer = await this.retry(() => (isChange ? this.sendChange(url, request) : this.send(url, request)));
    const refusal = graphqlErrors.safeParse(parseJson(answer.text)).data?.errors[0].message;
    if (refusal !== undefined) throw inputError(url, `the server answered: ${oneLine(refusal).slice(0, 200)}`);
    return this.decode(answer, z.object({ data })).data;
  }

  private request(url: string, request: Request = {}): Promise<Answer> {
    return this.retry(() => this.send(url, request));
  }

  /** Gives the first answer that another try would not change, or else the last. */
  private retry(attempt: () => Promise<Answer>): Promise<Answer> {
    const tryOnce = async (number: number) => {
      const answer = await attempt();
      const limited = isRateLimited(answer);
      if (limited && this.pause === 0) this.pause = 60_000 * 2 ** (number - 1);
      if (number <= pace.retries && (limited || isPassingFault(answer))) throw new Error('another try may succeed');
      if (limited) abort(inputError(answer.url, `the rate limit still holds after ${number} tries`, 'limit'));
      return answer;
    };
    return pRetry(tryOnce, { retries: pace.retries, minTimeout: pace.firstPause });
  }

  private sendChange(url: string, request: Request): Promise<Answer> {
    if (this.hasChanged) this.pause = Math.max(this.pause, pauseBetweenChanges);
    this.hasChanged = true;
    return this.send(url, request);
  }

  private async send(url: string, { method, accept = 'application/json', content }: Request): Promise<Answer> {
    if (this.pause > longestWait) {
      abort(inputError(url, `the rate limit lasts ${Math.ceil(this.pause / 60_000)} more minutes`, 'limit'));
    }
    if (this.pause > 0) await pace.wait(this.pause);
    const headers: Record<string, string> = { accept, 'user-agent': 'tepui-review' };
    if (this.token) headers.authorization = `Bearer ${this.token}`;
    if (content) headers['content-type'] = 'application/json';
    const signal = AbortSignal.timeout(requestTimeLimit);
    const answer = await fetch(url, { method, headers, body: content && JSON.stringify(content), signal })
      .then(async (got) => ({ url, status: got.status, headers: got.headers, text: await got.text() }))
      .catch((error: unknown) => ({ ...failure(url, reasonOf(error)), status: signal.aborted ? 504 : 0 }));
    this.pause = statedWait(answer.headers) ?? 0;
    return answer;
  }

  private expectSuccess(answer: Answer): Answer {
    const { url, status, text } = answer;
    if (status >= 200 && status < 300) return answer;
    const hint = !this.token && [401, 403, 404].includes(status) ? ' (no token is set)' : '';
    const what = status === 0 ? 'the server did not answer' : `the server answered ${status}${hint}`;
    throw inputError(url, `${what}: ${oneLine(text.slice(0, 2000)).slice(0, 200)}`);
  }

  private decode<T>(answer: Answer, schema: z.ZodType<T>): T {
    const result = schema.safeParse(parseJson(this.expectSuccess(answer).text));
    if (result.success) return result.data;
    throw inputError(answer.url, `the answer is not what the API documents: ${oneLine(z.prettifyError(result.error))}`);
  }
}

const failure = (url: string, text: string): Answer => ({ url, status: 0, headers: new Headers(), text });

const isPassingFault = ({ status }: Answer): boolean => status === 0 || passingFaults.includes(status);

/** Ends the tries at once. */
function abort(error: unknown): never {
  throw new AbortError(error as Error);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** How long the server asks us to wait before the next request. GitLab's headers lack GitHub's `x-`. */
function statedWait(headers: Headers): number | undefined {
  const value = (name: string) => Number(headers.get(name) ?? headers.get(`x-${name}`) ?? NaN);
  if (value('retry-after') >= 0) return Math.max(1, value('retry-after') * 1000);
  const untilDate = Date.parse(headers.get('retry-after') ?? '') - Date.now();
  const untilReset = value('ratelimit-remaining') === 0 ? value('ratelimit-reset') * 1000 - Date.now() : NaN;
  const wait = [untilDate, untilReset].find((time) => !Number.isNaN(time));
  return wait === undefined ? undefined : Math.max(1, wait);
}

/** GitHub says so with 403 too and, through GraphQL, with 200. */
function isRateLimited({ url, status, headers, text }: Answer): boolean {
  if (status === 403) return statedWait(headers) !== undefined || /rate limit/i.test(text);
  if (status !== 200 || !url.endsWith('/graphql')) return status === 429;
  return /rate limit/i.test(graphqlErrors.safeParse(parseJson(text)).data?.errors[0].message ?? '');
}
