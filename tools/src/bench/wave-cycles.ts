/**
 * One timing model for any RDNA3 listing, ours or ACO's: the cycles of a lone wave that skips no branch. ACO's recorded
 * figures come from these rules, so they must not change.
 */

type Counter = 'vm' | 'vs' | 'lgkm' | 'exp';

const register = /\b([sv])(?:(\d+)|\[(\d+):(\d+)\])|\bvcc/g;
const transcendental = /^v_(rcp|rsq|sqrt|exp|log|sin|cos)_/;
const hint = /^(s_delay_alu|s_clause|s_nop|s_setprio|s_code_end|s_(set_)?inst_prefetch)/;
const withoutResult = /store|^exp$|^s_cmp|^v_cmpx/;

const accesses: readonly { pattern: RegExp; counter: Counter; cycles: number }[] = [
  { pattern: /^s_(buffer_)?load/, counter: 'lgkm', cycles: 30 },
  { pattern: /^ds_/, counter: 'lgkm', cycles: 20 },
  { pattern: /^lds_param/, counter: 'exp', cycles: 13 },
  { pattern: /^exp/, counter: 'exp', cycles: 16 },
  { pattern: /^(t?buffer|image|global|scratch|flat)_/, counter: 'vm', cycles: 320 },
];
const latencies = { scalar: 2, vector: 5, transcendental: 10 };
const transcendentalInterval = 4;

function registersIn(text: string): string[] {
  return [...text.matchAll(register)].flatMap((match) => {
    const [whole, file, one, first = one, last = one] = match as (string | undefined)[];
    if (file === undefined) return [String(whole)];
    return Array.from({ length: Number(last) - Number(first) + 1 }, (_, i) => `${file}${Number(first) + i}`);
  });
}

/** Instructions and labels, without comments and directives. */
function linesOf(listing: string): string[] {
  const lines = listing.split('\n').map((line) => line.replace(/;.*|\/\*.*?\*\//g, '').trim());
  return lines.filter((line) => line !== '' && (line.endsWith(':') || !line.startsWith('.')));
}

const lastWord = (line: string): string => line.slice(line.lastIndexOf(' ') + 1);

export function hasLoop(listing: string): boolean {
  const labels = new Set<string>();
  return linesOf(listing).some((line) => {
    if (line.endsWith(':')) labels.add(line.slice(0, -1));
    return /^s_c?branch/.test(line) && labels.has(lastWord(line));
  });
}

function operandsOf(line: string, hasResult: boolean): { reads: string[]; writes: string[] } {
  const halves = line.split('::').map((half) => half.trim().replace(/^\S+/, '').split(','));
  const firsts = halves.flatMap(([first]) => registersIn(first));
  const others = halves.flatMap(([, ...rest]) => registersIn(rest.join(',')));
  return {
    reads: !hasResult || line.includes('fmac') ? [...firsts, ...others] : others,
    writes: hasResult ? firsts : [],
  };
}

class LoneWave {
  now = 0;
  private vectorsDone = 0;
  private transcendentalsFree = 0;
  private readonly ready = new Map<string, number>();
  /** When each access that a counter still counts will end. */
  private readonly pending: Record<Counter, number[]> = { vm: [], vs: [], lgkm: [], exp: [] };

  step(name: string, line: string): void {
    if (name === 's_waitcnt') {
      for (const [, counter, left] of line.matchAll(/(vm|lgkm|exp)cnt\((\d+)\)/g)) this.wait(counter as Counter, left);
    } else if (name === 's_waitcnt_vscnt') this.wait('vs', lastWord(line));
    else if (!name.startsWith('s_wait')) this.issue(name, line);
    else if (/va_vdst\(0\)|0x0?[\da-f]{3}$/.test(line)) this.now = Math.max(this.now, this.vectorsDone);
  }

  private wait(counter: Counter, left: string): void {
    const queue = this.pending[counter];
    this.now = Math.max(this.now, ...queue.splice(0, queue.length - Number(left)));
  }

  private issue(name: string, line: string): void {
    const exportsLeft = /wait_exp:(\d+)/.exec(line);
    if (exportsLeft) this.wait('exp', exportsLeft[1]);
    const hasResult = !withoutResult.test(name);
    const { reads, writes } = operandsOf(line, hasResult);
    this.now = Math.max(this.now, ...reads.map((read) => this.ready.get(read) ?? 0));

    const access = accesses.find(({ pattern }) => pattern.test(name));
    let latency = access ? 0 : name.startsWith('s_') ? latencies.scalar : latencies.vector;
    if (transcendental.test(name)) {
      this.now = Math.max(this.now, this.transcendentalsFree);
      this.transcendentalsFree = this.now + transcendentalInterval;
      latency = latencies.transcendental;
    }
    if (access)
      this.pending[access.counter === 'vm' && !hasResult ? 'vs' : access.counter].push(this.now + access.cycles);
    if (name.startsWith('v_')) this.vectorsDone = Math.max(this.vectorsDone, this.now + latency);
    for (const written of writes) this.ready.set(written, this.now + latency);
    this.now++;
  }
}

/** Each line that counts, with the cycle after it has issued. */
export function timeline(listing: string): { line: string; cycle: number }[] {
  const wave = new LoneWave();
  const lines = linesOf(listing).filter((line) => !hint.test(line));
  const end = lines.findIndex((line) => line.startsWith('s_endpgm'));
  return lines.slice(0, end < 0 ? undefined : end).map((line) => {
    if (!line.endsWith(':')) wave.step(line.split(/\s/, 1)[0], line);
    return { line, cycle: wave.now };
  });
}

export const waveCycles = (listing: string): number => timeline(listing).at(-1)?.cycle ?? 0;
