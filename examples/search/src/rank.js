/** The ids of the best hits. Of two equal hits the earlier document comes first. */
export function rank(hits, limit) {
  const ordered = hits.toSorted((a, b) => b.score - a.score || a.id - b.id);
  return ordered.slice(0, limit).map((hit) => hit.id);
}
