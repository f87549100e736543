/** Which build of the commands this is, for the keys of the cache on disk. The build replaces this file. */
export const buildId = (): string | undefined => undefined;
