const FILLERS = /\b(very|really|just|simply|basically|actually)\b/gi;

export type Model = (prompt: string) => Promise<string>;

/** One issue for each filler word. */
export function checkStyle(text: string): string[] {
  return [...text.matchAll(FILLERS)].map(([word]) => `Remove "${word}".`);
}
