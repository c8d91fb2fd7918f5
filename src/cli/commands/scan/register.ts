import type { Register } from "../../command.ts";

export const registerScan: Register = () => {};
