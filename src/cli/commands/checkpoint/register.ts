import type { Register } from "../../command.ts";
import { selecting } from "../loop/register.ts";

export const registerCheckpoint: Register = (program, bind) => {
  bind(
    selecting(program.command("answer [choice]"))
      .description('Show the two results of a user checkpoint, and choose "A", "B" or "same"')
      .option("--note <text>", "tell the model why"),
    () => import("./answer.ts"),
  );
};
