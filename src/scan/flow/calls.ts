import { type Call, type Code, collect, keyOf, namesOf, type Scope, SELF } from "../code/tree.ts";
import type { Project } from "../project.ts";
import { type Rules, wordsOf } from "../rules.ts";
import type { Check, ModelCall } from "./steps.ts";

/** What can be told about a call without running through it. */
export interface CallReading {
  /** The callee, such as `this.client.messages.create`. */
  name: string;
  /** Its last part. */
  verb: string;
  /** Finding it may mean parsing another file, so it waits until it is needed. */
  definition(): Scope | undefined;
  /** Set where a framework's rule or an agent's command matches. */
  model?: ModelCall;
  /** A model by its name alone, to be believed if its definition cannot show otherwise. */
  soundsLikeModel?: "clearly" | "perhaps";
  check?: Pick<Check, "sure" | "signal"> & { runs: boolean };
  /** Its arguments or its object speak of judging. */
  asksForJudgement: boolean;
}

export function readCall(call: Call, scope: Scope, project: Project): CallReading {
  const { rules } = project;
  const names = namesOf(call.callee);
  const [name, verb] = [names.join("."), names.at(-1) ?? ""];
  const isShell = scope.about.file.language === "shell";
  const ownFunction = (): Scope | undefined => project.functionOf(call.callee, scope);
  const isLocal = names.length === 1 && scope.owner(verb).bindings.get(verb)?.type === "define";
  const runs = !isLocal && (isShell ? !ownFunction() : rules.runners.test(name));
  const commands = runs ? commandsOf(call, scope, project) : [];
  const framework = isLocal
    ? undefined
    : project
        .frameworksIn(scope.about.file)
        .find(
          ({ calls, command }) =>
            calls.test(name) ||
            commands.some((line) => command?.test(line) && !/ --?(version|help)| (mcp|auth|login|config) /.test(line)),
        );
  const signal = rules.verifiers.find(({ command }) => commands.some((line) => command.test(line)))?.signal;
  const definition = () => (framework || runs ? undefined : ownFunction());
  const object = names.at(-2) ?? "";
  return {
    name,
    verb,
    definition,
    model: framework && { role: "model", framework, agent: framework.agent },
    soundsLikeModel: isShell
      ? /\/(chat\/completions|v1\/messages|api\/generate)/.test(call.source)
        ? "clearly"
        : undefined
      : soundsLikeModel(call, object, verb, rules),
    check:
      isShell && runs ? readCommand(commands[0] ?? "", signal, rules) : readCheck(object, verb, runs, signal, rules),
    asksForJudgement: rules.says("check", object) || rules.says("rubric", call.source.slice(0, 400)),
  };
}

/** The command lines that a call may run. In a shell that is the call itself; elsewhere, its first argument. */
function commandsOf(call: Call, scope: Scope, project: Project): string[] {
  const spell = (code: Code): string => {
    const { code: value } = project.valueOf(code, scope);
    return (
      collect(value, "text")
        .map((piece) => piece.value)
        .join(" ") || namesOf(code).join("_")
    );
  };
  if (scope.about.file.language !== "shell") return [call.args.slice(0, 2).map(spell).join(" ")];
  const [name = ""] = namesOf(call.callee);
  const words = call.args.flatMap((arg) => (arg.type === "text" && arg.value.length < 40 ? [arg.value] : []));
  if (/^(echo|printf|cat|grep|log\w*|which|type|command|rm|pkill|pgrep)$/.test(name)) return [name];
  const lines = [[name, ...words].join(" ")];
  if (name.startsWith("$")) lines.push(spell({ type: "name", name: name.slice(1) }).replace(/^\$\{\w+:-|\}/g, ""));
  if (/^(docker|podman|bash|sh|srt|script)$/.test(name)) lines.push(...words);
  return lines;
}

function soundsLikeModel(call: Call, object: string, verb: string, { says }: Rules): CallReading["soundsLikeModel"] {
  const words = wordsOf(verb).split(" ");
  const [first = "", last = first] = [words[0], words.at(-1)];
  const isConstructor = /^[A-Z]/.test(verb) && !/^(Get|Generate|Call|Ask|Query|Run|Safe|Revise|Fix)[A-Z]/.test(verb);
  if (isConstructor || says("accessory", verb)) return undefined;
  const asks = says("ask", verb) && (says("ask", first) || says("ask", last));
  const owner = wordsOf(object)
    .replace(/ (client|api|service|wrapper|instance|provider)$/, "")
    .replace(/.* /, "");
  if (says("model", owner) && (asks || says("revise", verb) || says("check", verb))) return "clearly";
  if (
    words.length === 1 ? says("model", verb) && call.args.length > 0 : asks && words.length < 5 && says("model", verb)
  )
    return "clearly";
  const given = call.args
    .flatMap((arg) => (arg.type === "pair" ? [keyOf(arg), ...namesOf(arg.value)] : namesOf(arg)))
    .join(" ");
  const isAgent = /^(agent|llm)$/.test(owner) && call.args.length > 0 && !says("keep", verb);
  // Each framework has a verb of its own for this, such as `agent.step(prompt)`.
  if (isAgent && says("prompt", given)) return "clearly";
  if (says("revise", words.slice(0, 2).join(" ")) || /reflect/i.test(verb)) return "perhaps";
  // `runBuild(prompt)` is given the prompt only to name its output.
  if (words.length > 1 && says("probe", last)) return undefined;
  const isPrompted = (asks || says("model", last)) && says("prompt", `${verb} ${call.source.slice(0, 400)}`);
  const isGivenModel = /\b(llm|model|client)\b/i.test(given) && (says("prompt", given) || says("finding", given));
  return isAgent || isPrompted || isGivenModel ? "perhaps" : undefined;
}

function readCheck(
  object: string,
  verb: string,
  runs: boolean,
  signal: string | undefined,
  rules: Rules,
): CallReading["check"] {
  if (runs) return { sure: signal !== undefined, signal, runs };
  if (rules.says("tool", verb) || (/^[A-Z]/.test(verb) && /Result|Error|Report/.test(verb))) return undefined;
  // `pattern.test(text)` is a regular expression's.
  if (rules.says("make", verb) || (verb === "test" && object && object !== SELF)) return undefined;
  // `critic_template.render` fills in a prompt.
  if (verb === "render" && (rules.says("prompt", object) || /template/i.test(object))) return undefined;
  const generic = rules.says("probe", verb) || rules.says("ask", verb);
  if (rules.says("check", verb) || (generic && object !== SELF && rules.says("check", object)))
    return { sure: true, runs };
  return rules.says("probe", verb) ? { sure: false, runs } : undefined;
}

function readCommand(line: string, signal: string | undefined, rules: Rules): CallReading["check"] {
  if (/^(test|\[)\s/.test(line)) return undefined;
  const program = line
    .split(" ")
    .slice(0, /^((ba)?sh|node|python3?|make|npm|uv) /.test(line) ? 3 : 1)
    .join(" ");
  if (signal || rules.says("check", program)) return { sure: true, signal, runs: true };
  return rules.says("probe", program) || /^(node|python3?|make|\.\/)/.test(line)
    ? { sure: false, runs: true }
    : undefined;
}
