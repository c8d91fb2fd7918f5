import { governStop } from "../src/claude/govern-stop.ts";
import { expireTickets } from "../src/claude/permissions/decide.ts";
import { respond } from "../src/claude/respond.ts";
import { runStop } from "../src/claude/run-stop.ts";

respond({ Stop: [expireTickets, runStop, governStop] });
