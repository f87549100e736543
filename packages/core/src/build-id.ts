/**
 * Which build of the compiler this package is from, for cache keys: a peer may be from another than its user.
 * The build replaces this file.
 */
export const buildId = (): string | undefined => undefined;
