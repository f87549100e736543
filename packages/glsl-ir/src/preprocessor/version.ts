import type { Api, Stage } from '@tepui/core';
import { Language, type Profile } from '../language/language.js';
import type { Reporter } from '../source/reporter.js';
import type { Token } from '../source/token.js';

const desktopVersions = [110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
const esVersions = [100, 300, 310, 320];
export const versions = [...desktopVersions, ...esVersions];
const versionsByText = new Map(versions.map((version) => [String(version), version]));

/** The version of a source with no `#version`. */
export function impliedVersion(given: number | undefined, api: Api, stage: Stage): number {
  const version = given ?? (api === 'vulkan' ? 450 : 110);
  return version === 110 && stage === 'geometry' ? 150 : version;
}

export function defaultLanguage(version: number, api: Api, stage: Stage): Language {
  const profile = esVersions.includes(version) ? 'es' : version < 140 ? 'compatibility' : 'core';
  return new Language(version, profile, api, stage);
}

/** Reads what follows `#version`. An error here is final, since the version decides how the rest is read. */
export function parseVersion(line: readonly Token[], api: Api, stage: Stage, reporter: Reporter): Language {
  const refuse = (at: Token, message: string, hint?: string): never => reporter.stop('invalid', at, message, hint);
  const [number, word] = line;
  if (number.kind !== 'number') refuse(number, "expected a version number after '#version'");
  const version = versionsByText.get(number.text) ?? 0;
  if (version === 0) {
    const known = `the versions are ${desktopVersions.join(', ')}, and 100, 300 es, 310 es and 320 es`;
    refuse(number, `there is no GLSL version ${number.text}`, known);
  }
  if (line.length > 3) refuse(line[2], `unexpected '${line[2].text}' after '#version'`);
  const profiles: Profile[] = version < 150 ? [] : esVersions.includes(version) ? ['es'] : ['core', 'compatibility'];
  const profile = profiles.find((name) => name === word.text);
  if (!profile && word.kind !== 'newline') {
    const hint = profiles.length > 0 ? `it has '${profiles.join("' and '")}'` : 'it takes none';
    refuse(word, `version ${version} has no profile '${word.text}'`, hint);
  }
  if (!profile && profiles[0] === 'es') refuse(word, `expected 'es' after '#version ${version}'`);
  const language = profile ? new Language(version, profile, api, stage) : defaultLanguage(version, api, stage);
  if (api === 'vulkan' && (!language.atLeast(140, 310) || language.compatibility)) {
    refuse(number, 'Vulkan needs GLSL 1.40 or GLSL ES 3.10 at least, and not the compatibility profile');
  }
  return language;
}
