/** SARIF 2.1.0, with what GitHub's code scanning requires of it. Lines are those of the files after the whole series. */
import { latestSeries, type Result } from '../result.js';
import { addedLine } from '../review/added-line.js';
import { builtInRules } from '../review/built-in.js';
import { oneLine } from '../text.js';
import { formatSubject, pointsOnSeries, type Point } from './points.js';

/** GitHub's limit on the description of a rule. */
const descriptionLimit = 1024;

/** A path from a patch stays below the root of the repository. */
function relativeUri(path: string): string {
  const segments = path.split(/[/\\]/).filter((segment) => !/^\.{0,2}$/.test(segment));
  return segments.map((segment) => encodeURIComponent(Buffer.from(segment).toString())).join('/');
}

/** Braces would start a placeholder and square brackets a link, and a backslash would undo their escapes. */
const message = (text: string) => ({ text: text.replace(/[{}]/g, '$&$&').replace(/[\\[\]]/g, '\\$&') });

/** Viewers show only what has a file, so what is about a whole commit or series is put on its first. */
function toResult({ patch, finding, fingerprint }: Point, firstFile: string | undefined, lineHash: string) {
  const { rule, severity, details, finalPlace } = finding;
  const file = finalPlace?.file ?? finding.file ?? patch.files.at(0)?.path ?? firstFile;
  const line = Math.max(1, finalPlace?.line ?? 1);
  const endColumn = (addedLine(patch, finding)?.text.length ?? 0) + 1;
  const region = { startLine: line, startColumn: 1, endLine: line, endColumn };
  return {
    ruleId: rule,
    level: severity,
    message: message([oneLine(finding.message), details ?? []].flat().join('\n').trim() || rule),
    locations:
      file === undefined ? [] : [{ physicalLocation: { artifactLocation: { uri: relativeUri(file) }, region } }],
    partialFingerprints: { primaryLocationLineHash: lineHash, 'tepui/v1': fingerprint },
    properties: { patch: formatSubject(patch) },
  };
}

function describeRule(id: string, { configs }: Result) {
  const rule = [...configs.values()].flatMap(({ rules }) => rules).find((one) => one.id === id);
  const text = oneLine(rule?.message ?? builtInRules[id] ?? '').replace(/\$[A-Z][A-Z_\d]*/g, '…') || id;
  // An escape at most doubles a character.
  const description = message(text.slice(0, descriptionLimit / 2));
  return { id, shortDescription: message(id), fullDescription: description, help: description };
}

export function formatSarif(result: Result): string {
  const seen = new Map<string, number>();
  const results = latestSeries(result).flatMap((series) => {
    const firstFile = series.patches.flatMap(({ files }) => files).at(0)?.path;
    return pointsOnSeries(series, result.measurements.get(series)).map((point) => {
      // GitHub would merge two results with one hash, such as like lines of two patches.
      const count = (seen.get(point.fingerprint) ?? 0) + 1;
      seen.set(point.fingerprint, count);
      return toResult(point, firstFile, `${point.fingerprint}:${count}`);
    });
  });
  const rules = [...new Set(results.map(({ ruleId }) => ruleId))].map((id) => describeRule(id, result));
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'tepui review', rules } }, columnKind: 'utf16CodeUnits', results }],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}
