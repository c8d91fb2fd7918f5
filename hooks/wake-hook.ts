import { respond } from "../src/claude/respond.ts";
import { waitOutOutage, wakeOnResume } from "../src/claude/waking.ts";

respond({ StopFailure: [waitOutOutage], SessionStart: [wakeOnResume] });
