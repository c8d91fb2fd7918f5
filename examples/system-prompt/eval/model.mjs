const { MODEL_URL, MODEL_NAME, MODEL_KEY } = process.env;

if (!MODEL_URL) console.log("MODEL_URL is not set, so a word-matching script stands in for the model.");

/** The reply of the OpenAI-compatible endpoint at MODEL_URL. A failed call ends the eval: it is no wrong answer. */
export async function ask(prompt, ticket) {
  if (!MODEL_URL) return standIn(prompt, ticket);
  const messages = [
    { role: "system", content: prompt },
    { role: "user", content: ticket },
  ];
  const response = await fetch(`${MODEL_URL}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json", ...(MODEL_KEY && { authorization: `Bearer ${MODEL_KEY}` }) },
    body: JSON.stringify({ model: MODEL_NAME, temperature: 0, messages }),
  });
  if (!response.ok) throw new Error(`The model answered ${response.status}`);
  return (await response.json()).choices[0].message.content;
}

/** Picks the queue whose line in the prompt shares the most word stems with the ticket. */
function standIn(prompt, ticket) {
  const stems = (text) => new Set(text.toLowerCase().match(/(?<![a-z])[a-z]{4}/g));
  const asked = stems(ticket);
  const scored = [...prompt.matchAll(/^- (\w+):.*/gm)].map(([line, queue]) => ({
    queue,
    shared: [...stems(line)].filter((stem) => asked.has(stem)).length,
  }));
  const [best] = scored.sort((a, b) => b.shared - a.shared);
  return best?.shared > 0 ? best.queue : "unsure";
}
