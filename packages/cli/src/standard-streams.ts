/** Standard output and standard error. Node takes milliseconds to set each up, so a run that is silent touches neither. */

type Name = 'stdout' | 'stderr';

const inUse = new Set<Name>();
let onOutputError: (error: NodeJS.ErrnoException) => void = () => undefined;

/** A failure of standard error has nowhere to be reported, and is ignored. */
export function standardStream(name: Name): NodeJS.WriteStream {
  if (!inUse.has(name)) process[name].on('error', (error: Error) => name === 'stdout' && onOutputError(error));
  inUse.add(name);
  return process[name];
}

export function whenOutputFails(handler: typeof onOutputError): void {
  onOutputError = handler;
}

/** Writes to standard error. */
export function tell(text: string): void {
  standardStream('stderr').write(text);
}
