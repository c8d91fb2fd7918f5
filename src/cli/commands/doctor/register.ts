import type { Register } from "../../command.ts";

export const registerDoctor: Register = (program, bind) => {
  const command = program.command("doctor").description("Check that this machine and Claude Code can run deeploop");
  bind(command, () => import("./doctor.ts"));
};
