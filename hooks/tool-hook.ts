import { noteDrafting } from "../src/claude/attachment.ts";
import { breakerAfterTools, breakerBeforeTool } from "../src/claude/breaker-hook.ts";
import { recordCheckpoint, showCheckpoint } from "../src/claude/checkpoint-hook.ts";
import { pausingOnHalt } from "../src/claude/interruption.ts";
import { beforePrompt, beforeTool, expireTickets } from "../src/claude/permissions/decide.ts";
import { respond } from "../src/claude/respond.ts";
import { chargeBeforeTry } from "../src/claude/usage.ts";
import { endOutage } from "../src/claude/waking.ts";

respond({
  PreToolUse: [
    expireTickets,
    pausingOnHalt(breakerBeforeTool),
    noteDrafting,
    beforeTool,
    showCheckpoint,
    chargeBeforeTry,
  ],
  PermissionRequest: [beforePrompt],
  PostToolUse: [recordCheckpoint],
  PostToolBatch: [expireTickets, endOutage, pausingOnHalt(breakerAfterTools)],
});
