import { noteDrafting } from "../src/claude/attachment.ts";
import { breakerOnPrompt, breakerOnStart } from "../src/claude/breaker-hook.ts";
import { governOnEnd } from "../src/claude/govern-stop.ts";
import { pauseOnEsc } from "../src/claude/interruption.ts";
import { expireTickets } from "../src/claude/permissions/decide.ts";
import { respond } from "../src/claude/respond.ts";
import { adviseOnPrompt, briefOnStart, leaveOnEnd } from "../src/claude/run-session.ts";

respond({
  SessionStart: [expireTickets, breakerOnStart, briefOnStart],
  UserPromptExpansion: [noteDrafting],
  UserPromptSubmit: [expireTickets, breakerOnPrompt, adviseOnPrompt],
  Interrupt: [expireTickets, pauseOnEsc],
  SessionEnd: [expireTickets, leaveOnEnd, governOnEnd],
});
