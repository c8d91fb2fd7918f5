import { governStop } from "../src/claude/govern-stop.ts";
import { respond } from "../src/claude/respond.ts";

respond({ Stop: [governStop] });
