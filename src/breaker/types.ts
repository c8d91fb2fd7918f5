export type { Alarm, BreakerOptions, Budget, Finding, Pattern, Step, Usage } from "../../lib/breaker.cjs";
