import { breakerOnPrompt, breakerOnStart } from "../src/claude/breaker-hook.ts";
import { respond } from "../src/claude/respond.ts";

respond({ SessionStart: [breakerOnStart], UserPromptSubmit: [breakerOnPrompt] });
