/** Reads the shader-db figures that a commit message quotes, and checks them against each other. */
import type { Finding, Patch } from '../model.js';

export interface Claim {
  readonly statistic: string;
  readonly scope: 'shared' | 'affected';
  readonly before: number;
  readonly after: number;
  /** As written, such as `-0.97` or `<.01`. */
  readonly percent?: string;
  readonly helped?: number;
  readonly hurt?: number;
}

const number = String.raw`\d[\d,]*(?:\.\d+)?`;
const figures = new RegExp(
  String.raw`(?:total )?((?:code |max )?[\w-]{1,40}) in (shared|affected) programs ?: (${number}) -> (${number})` +
    String.raw`(?: \(([-+<]{0,2}[\d.]+) ?%\))?(?: helped: (\d+)(?: \/)? HURT: (\d+))?`,
  'gi',
);

export const claimedText = ({ description, notes }: Patch): string => `${description}\n${notes}`;

export function parseClaims(text: string): Claim[] {
  if (!/programs\s*:/i.test(text)) return [];
  const value = (digits: string) => Number(digits.replaceAll(',', ''));
  const count = (digits: string | undefined) => (digits === undefined ? undefined : Number(digits));
  return Array.from(text.replace(/\s+/g, ' ').matchAll(figures), (found) => ({
    statistic: found[1],
    scope: found[2].toLowerCase() === 'shared' ? 'shared' : 'affected',
    before: value(found[3]),
    after: value(found[4]),
    percent: found.at(5),
    helped: count(found.at(6)),
    hurt: count(found.at(7)),
  }));
}

export const claimsNoChange = (text: string): boolean =>
  /\bno (?:shader-db changes?|changes? (?:in|on|to) shader-db)\b/i.test(text.replace(/\s+/g, ' '));

export const percentChange = ({ before, after }: Pick<Claim, 'before' | 'after'>): number =>
  before === 0 ? 0 : ((after - before) / before) * 100;

export const describeChange = (change: Pick<Claim, 'before' | 'after'>): string =>
  `${change.before} -> ${change.after} (${percentChange(change).toFixed(2)}%)`;

export function claimFinding(rule: string, message: string): Finding {
  return { rule, severity: 'error', message, file: null, line: null };
}

export function checkArithmetic(claims: readonly Claim[]): Finding[] {
  const faults = [...claims.map(percentFault), ...claims.slice(1).map((claim, at) => pairFault(claims[at], claim))];
  return faults.filter((fault) => fault !== undefined).map((fault) => claimFinding('figures-arithmetic', fault));
}

function percentFault(claim: Claim): string | undefined {
  const { percent, statistic, scope } = claim;
  if (percent === undefined || claim.before === 0) return undefined;
  const actual = percentChange(claim);
  const written = Number(percent.replace('<', ''));
  // The last digit may have been rounded or cut.
  const lastDigit = 10 ** -(percent.split('.').at(1)?.length ?? 0);
  const holds = percent.includes('<') ? Math.abs(actual) < Math.abs(written) : Math.abs(actual - written) < lastDigit;
  return holds
    ? undefined
    : `For ${statistic} in ${scope} programs the message says ${percent}%, but it is ${describeChange(claim)}.`;
}

/** Programs that are not affected do not change, so both lines must differ by the same amount. */
function pairFault(shared: Claim, affected: Claim): string | undefined {
  const isPair = shared.scope === 'shared' && affected.scope === 'affected';
  if (!isPair || shared.statistic !== affected.statistic) return undefined;
  const [total, part] = [shared.after - shared.before, affected.after - affected.before];
  if (affected.before > shared.before)
    return `The affected programs have more ${shared.statistic} than all programs do.`;
  if (Math.abs(total - part) < 0.02) return undefined;
  return `The total of ${shared.statistic} changes by ${total}, but that of the affected programs by ${part}.`;
}
