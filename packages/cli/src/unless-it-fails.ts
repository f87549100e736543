/** For work on a path that may lead nowhere, in any of the many ways. */
export function unlessItFails<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
