/**
 * Which build of the compiler this package is from, for cache keys. Each package has its own, since an installation may
 * mix packages of different builds. The build replaces this file.
 */
export const buildId = (): string | undefined => undefined;
