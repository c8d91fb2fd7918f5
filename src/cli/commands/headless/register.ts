import type { Register } from "../../command.ts";

export const registerHeadless: Register = () => {};
