import { latestSeries, type Result } from '../result.js';
import { oneLine } from '../text.js';
import { formatSubject, pointsOnSeries, type Point } from './points.js';

/** A path from a patch stays below the root of the repository. */
function relativeUri(path: string): string {
  const segments = path.split(/[/\\]/).filter((segment) => !/^\.{0,2}$/.test(segment));
  return segments.map((segment) => encodeURIComponent(Buffer.from(segment).toString())).join('/');
}

function toResult({ patch, finding, fingerprint }: Point) {
  const { rule, severity, message, details, finalPlace } = finding;
  // Viewers need a file, so what is about a whole commit is put on its first.
  const file = finalPlace?.file ?? finding.file ?? patch.files.at(0)?.path;
  const region = { startLine: Math.max(1, finalPlace?.line ?? 1) };
  return {
    ruleId: rule,
    level: severity,
    // Square brackets would start a link.
    message: { text: [oneLine(message), details ?? []].flat().join('\n').replace(/[[\]]/g, '\\$&') },
    locations:
      file === undefined ? [] : [{ physicalLocation: { artifactLocation: { uri: relativeUri(file) }, region } }],
    partialFingerprints: { 'tepui/v1': fingerprint },
    properties: { patch: formatSubject(patch) },
  };
}

/** SARIF 2.1.0. Lines are those of the files after the whole series. */
export function formatSarif(result: Result): string {
  const points = latestSeries(result).flatMap((series) => pointsOnSeries(series, result.measurements.get(series)));
  const rules = [...new Set(points.map(({ finding }) => finding.rule))].map((id) => ({ id }));
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'tepui review', rules } }, results: points.map(toResult) }],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}
