// The declarations beside this file are written by hand, as a consumer's compiler cannot read the sources and no
// install route may generate them. This has tsc hold the sources to them.
import * as breaker from "../src/supervise/index.ts";

breaker satisfies typeof import("./breaker.cjs");
