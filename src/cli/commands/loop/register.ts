import type { Register } from "../../command.ts";

export const registerLoop: Register = () => {};
