/** A seeded xorshift generator. */
export function randomChoices(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  const below = (count) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % count;
  };
  return { below, pick: (list) => list[below(list.length)] };
}
