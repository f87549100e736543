import { beforeEach, vi } from 'vitest';
import { pace } from '../read/forge/pace.js';

/** Makes the bot's pauses take no time in this file's tests. Gives the seconds that it has waited for the server's sake. */
export function skipPauses() {
  const seconds = [];
  beforeEach(() => {
    seconds.length = 0;
    const spies = [
      vi.spyOn(pace, 'firstPause', 'get').mockReturnValue(0),
      vi.spyOn(pace, 'wait').mockImplementation(async (time) => void seconds.push(time / 1000)),
    ];
    return () => spies.forEach((spy) => spy.mockRestore());
  });
  return seconds;
}
