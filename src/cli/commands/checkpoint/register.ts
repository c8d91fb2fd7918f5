import type { Register } from "../../command.ts";

export const registerCheckpoint: Register = (program, bind) => {
  bind(
    program
      .command("answer [choice]")
      .description('Show the two results of a user checkpoint, and choose "A", "B" or "same"')
      .option("--note <text>", "tell the model why")
      .option("--tag <tag>", "the run, where several fit")
      .option("--session <id>", "the run that this session drives"),
    () => import("./answer.ts"),
  );
};
