import { execaSync } from "execa";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const lookup = NAMES.map((name) => `command -v ${name}`).join(" || ");

/** Empty if there is none on PATH. */
export const chromiumPath = execaSync("sh", ["-c", lookup], { reject: false }).stdout;

export function launchChromium() {
  if (!chromiumPath) throw new Error(`None of ${NAMES.join(", ")} is on PATH.`);
  return chromium.launch({ executablePath: chromiumPath });
}
