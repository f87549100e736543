/** Holds the figures in a commit message against those that we measured. */
import type { Comparison, StatisticComparison } from '@tepui/shader-db';
import type { Finding } from '../model.js';
import {
  claimFinding,
  claimsNoChange,
  describeChange,
  parseClaims,
  percentChange,
  type Claim,
} from '../review/claims.js';

const rule = 'figures-measured';

/** Changes below this many percent are the same as none, when the author used other shaders. */
const noise = 0.05;

const normalise = (name: string): string => name.toLowerCase().replace(/[^a-z]|s$/g, '');

export const makesClaims = (text: string): boolean => claimsNoChange(text) || parseClaims(text).length > 0;

export function verifyClaims(text: string, { statistics, lost }: Comparison): Finding[] {
  const findings: Finding[] = [];
  const changed = statistics.filter(({ verdict }) => verdict !== 'unchanged').map(({ name }) => name);
  if (claimsNoChange(text) && changed.length + lost.length > 0) {
    const what = changed.length > 0 ? `${changed.join(', ')} changed` : 'shaders were lost';
    findings.push(claimFinding(rule, `The message says that shader-db does not change, but ${what}.`));
  }

  const claims = parseClaims(text);
  for (const claim of claims) {
    const { statistic } = claim;
    const measured = statistics.find(({ name }) => normalise(name) === normalise(statistic));
    const total = claims.find((other) => other.statistic === statistic && other.scope === 'shared') ?? claim;
    const fault = measured && faultOf(claim, measured, total.before === measured[total.scope].before);
    if (fault) findings.push(claimFinding(rule, fault));
    if (measured) continue;
    const message = `The figures for ${statistic} were not checked: it is not measured here.`;
    findings.push({ ...claimFinding(rule, message), severity: 'note' });
  }
  return findings;
}

function faultOf(claim: Claim, measured: StatisticComparison, onSameShaders: boolean): string | undefined {
  const { statistic, scope, helped, hurt } = claim;
  const actual = measured[scope];
  const isExact = claim.before === actual.before && claim.after === actual.after;
  if (onSameShaders ? !isExact : !isAlike(claim, percentChange(actual))) {
    const said = `For ${statistic} in ${scope} programs the message says ${describeChange(claim)}`;
    return `${said}, but ${describeChange(actual)} was measured.`;
  }
  if (!onSameShaders || helped === undefined) return undefined;
  if (helped === measured.helped && hurt === measured.hurt) return undefined;
  const said = `For ${statistic} the message says ${helped} helped and ${hurt ?? 0} hurt`;
  return `${said}, but ${measured.helped} and ${measured.hurt} were measured.`;
}

/** On other shaders, a true claim still points the same way, and is of about the same size. */
function isAlike(claim: Claim, measured: number): boolean {
  const claimed = percentChange(claim);
  const ratio = claimed / measured;
  return Math.abs(claimed - measured) < noise || (ratio >= 0.5 && ratio <= 2);
}
