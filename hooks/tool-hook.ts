import { breakerAfterTools, breakerBeforeTool } from "../src/claude/breaker-hook.ts";
import { respond } from "../src/claude/respond.ts";

respond({ PreToolUse: [breakerBeforeTool], PermissionRequest: [], PostToolBatch: [breakerAfterTools] });
