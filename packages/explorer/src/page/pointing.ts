/** Which source lines are lit, together with their instructions. */
import { useState } from 'preact/hooks';
import type { Place } from '../worker/report.js';

export interface Pointing {
  /** The lines under the mouse, or else those that are pinned. */
  readonly lit: readonly Place[];
  /** Those of the editor's cursor, or of the chosen instruction. The panels scroll to them. */
  readonly pinned: readonly Place[];
  readonly pin: (places: readonly Place[]) => void;
  readonly hover: (places: readonly Place[] | undefined) => void;
}

const isSame = (a: Place, b: Place) => a.line === b.line && a.file === b.file;
export const overlap = (a: readonly Place[], b: readonly Place[]): boolean =>
  a.some((x) => b.some((y) => isSame(x, y)));
const areSame = (a: readonly Place[], b: readonly Place[]) =>
  a.length === b.length && a.every((x, i) => isSame(x, b[i]));

export function usePointing(): Pointing {
  const [pinned, setPinned] = useState<readonly Place[]>([]);
  const [hovered, setHovered] = useState<readonly Place[]>();
  return {
    lit: hovered ?? pinned,
    pinned,
    pin(places) {
      setPinned(places);
      setHovered(undefined);
    },
    hover: (places) => setHovered((now) => (now && places && areSame(now, places) ? now : places)),
  };
}
