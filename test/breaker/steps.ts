import { Breaker } from "../../src/breaker/breaker.ts";

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();
export const call = (tool, input, output, error = false) => ({ tool, input, output, error });
export const bash = (command, output, error = false) => call("Bash", { command }, output, error);
export const read = (file_path, output = `contents of ${file_path}`) => call("Read", { file_path }, output);
export const edit = (file_path, old_string, new_string) =>
  call("Edit", { file_path, old_string, new_string }, "The file has been updated.");
export const missing = (file_path) => call("Read", { file_path }, `ENOENT: no such file, open '/p/${file_path}'`, true);

export function alarmsOf(steps, options) {
  const breaker = new Breaker(options);
  return steps.flatMap((step) => breaker.observe(step) ?? []);
}
