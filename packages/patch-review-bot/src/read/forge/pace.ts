import { setTimeout } from 'node:timers/promises';

/** How long the bot waits for a forge. */
export const pace = {
  retries: 4,
  /** In milliseconds. Each later pause between tries is twice as long. */
  firstPause: 1000,
  wait: (milliseconds: number): Promise<void> => setTimeout(milliseconds),
};
