/** The code did something that the hardware does not allow, or that the emulator does not model. */
export class EmulationError extends Error {
  override readonly name = 'EmulationError';
}

export const hex = (value: number): string => `0x${value.toString(16)}`;

export function stop(message: string): never {
  throw new EmulationError(message);
}
