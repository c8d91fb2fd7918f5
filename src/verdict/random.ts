/** Uniform numbers in [0, 1), the same for the same keys: a Weyl sequence through MurmurHash3's 32-bit finaliser. */
export function seededRandom(...keys: number[]): () => number {
  let state = keys.reduce((mixed, key) => scramble(scramble(mixed ^ key) + key / 2 ** 32), 0x6a09e667);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    return scramble(state) / 2 ** 32;
  };
}

function scramble(word: number): number {
  const first = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}
