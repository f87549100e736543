/**
 * Statistics over a folder of shaders. A run is a list of records, one a shader, stored as JSON lines; two runs make
 * a comparison, which is plain data; a comparison is printed, or held against thresholds.
 */
export { compareRuns } from './compare.js';
export type { Change, Comparison, ShaderChange, StatisticComparison } from './compare.js';
export type { Interval } from './confidence.js';
export { formatRun, parseRun, type CompiledRecord, type FailedRecord, type ShaderRecord } from './records.js';
export { formatComparison } from './report.js';
export { runShaders, type RunOptions } from './run.js';
export { checkThresholds, type Threshold } from './thresholds.js';
