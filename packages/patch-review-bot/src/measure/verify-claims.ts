/** Holds the figures in a commit message against those that we measured. */
import type { Comparison } from '@tepui/shader-db';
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
    const { statistic, scope } = claim;
    const measured = statistics.find(({ name }) => normalise(name) === normalise(statistic));
    if (!measured) {
      findings.push({
        ...claimFinding(rule, `The figures for ${statistic} were not checked: it is not measured here.`),
        severity: 'note',
      });
      continue;
    }
    const total = claims.find((other) => other.statistic === statistic && other.scope === 'shared') ?? claim;
    const sameShaders = total.before === measured[total.scope].before;
    const actual = measured[scope];
    if (
      sameShaders
        ? claim.before !== actual.before || claim.after !== actual.after
        : !isAlike(claim, percentChange(actual))
    ) {
      const said = `For ${statistic} in ${scope} programs the message says ${describeChange(claim)}`;
      findings.push(claimFinding(rule, `${said}, but ${describeChange(actual)} was measured.`));
    } else if (
      sameShaders &&
      claim.helped !== undefined &&
      (claim.helped !== measured.helped || claim.hurt !== measured.hurt)
    ) {
      const said = `For ${statistic} the message says ${claim.helped} helped and ${claim.hurt ?? 0} hurt`;
      findings.push(claimFinding(rule, `${said}, but ${measured.helped} and ${measured.hurt} were measured.`));
    }
  }
  return findings;
}

/** On other shaders, a true claim still points the same way, and is of about the same size. */
function isAlike(claim: Claim, measured: number): boolean {
  const claimed = percentChange(claim);
  const ratio = claimed / measured;
  return Math.abs(claimed - measured) < noise || (ratio >= 0.5 && ratio <= 2);
}
