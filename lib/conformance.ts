// The declarations beside this file are written by hand, as a consumer's compiler cannot read the sources and no
// install route may generate them. This has tsc hold the sources to them.

import * as monitor from "../src/convergence/index.ts";
import * as record from "../src/store/record.ts";
import * as breaker from "../src/supervise/index.ts";

breaker satisfies typeof import("./breaker.cjs");
monitor satisfies typeof import("./monitor.cjs");
record satisfies typeof import("./record.cjs");
