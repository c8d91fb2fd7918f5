import type { Register } from "../../command.ts";

export const registerConvergence: Register = () => {};
