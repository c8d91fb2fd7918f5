import { respond } from "../src/claude/respond.ts";

respond({ PreToolUse: [], PermissionRequest: [], PostToolBatch: [] });
