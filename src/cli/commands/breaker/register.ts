import type { Register } from "../../command.ts";

export const registerBreaker: Register = () => {};
