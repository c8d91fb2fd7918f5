import type { Register } from "../../command.ts";

export const registerDashboard: Register = () => {};
