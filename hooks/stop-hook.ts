import { respond } from "../src/claude/respond.ts";

respond({ Stop: [] });
