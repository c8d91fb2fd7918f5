import { createRequire } from "node:module";

/** A TypeScript file of this package and all that it imports, as one minified script for a browser. */
export function browserScript(file: string): string {
  const launcher: typeof import("../../launcher/bundles.cjs") = createRequire(import.meta.url)(
    "../../launcher/bundles.cjs",
  );
  return launcher.bundle(`browser:${file}`).source;
}
