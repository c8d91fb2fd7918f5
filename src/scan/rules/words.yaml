# What names mean, whatever the framework. Each class is a comma-separated list of regular expressions for whole words.
# A name is first split and put in lower case: `runUnitTests` and `run_unit_tests` are both "run unit tests".
version: 1
words:
  # An object or function that is a model, for calls that no framework's rule knows.
  model: >-
    llms?, gpt\d*, chatgpt, claude, gemini, openai, anthropic, ollama, groq, mistral, deepseek, bedrock, lm, ai, model,
    agent, chain, chat, completions?, inference, assistant, bot, coder, crew, generator, writer, reviser, revisor,
    refiner, fixer, optimi[sz]er, solver, critic, judge, reviewer, evaluator, grader
  # What is asked of such an object, or is done with a prompt.
  ask: >-
    a?call, a?ask, a?query, a?run, a?invoke, a?generate, gen, a?complete, completions?, a?chat, a?predict, send,
    request, respond, response, reply, a?stream, prompt, infer, inference, kickoff, ^create$, ^post$, ^fetch$
  prompt: prompts?, messages, msgs, conversation
  # A name that is about a model call, but makes none.
  accessory: >-
    ^(is|has|on|should|format|build|parse|extract|set|add|save|load|init\w*|make|new|count),
    ^(get|create|select)( \w+)? (model|agent|llm|chain)$, ^(handle|process)( \w+)* (response|reply|result|output)s?$,
    ^(?!send|run|call|ask|execute).+ (prompts?|config|settings|options|params|name|id|client|span|usage|tokens?)$,
    .+ (cost|history|error|path|command|url|verifier)$
  # An argument of a model call that is not part of the prompt.
  setting: ^(model|engine|temperature|top p|seed|timeout|signal|api key|max (\w+ )?tokens)$
  # A step that makes an attempt or comments on one, and so probably asks a model.
  revise: >-
    a?generate, regenerate, revis(e|or|er|ion), refine(r|ment)?, re ?write, rewriter, redraft, improve, repair,
    fix(er)?, correct(or|ion)?, heal, self debug, debug (code|script), propose, draft, implement, solve, replan,
    reflect(ion)?, critique
  # A graph node that makes another attempt, and not a first one.
  redo: >-
    regenerate, revis(e|or|er|ion), refine(r|ment)?, re ?write, rewriter, redraft, improver?, repair, fix(er)?,
    correct(or|ion), correct \w+, self correct, heal, debug(ger)?, optimi[sz]er?, transform query
  # A step that judges an attempt.
  check: >-
    a?validat\w+, a?verif\w+, a?evaluat\w+, criti[cq]\w*, review(er)?, judge(ment)?, grad(e|er|ing), assess\w*,
    reflect\w*, feedback, tests?, tester, pytest, lint(er)?, type ?check, score(r)?, audit(or)?, safe parse,
    is (valid|correct), quality, qa, checker, fact check, proofread\w*, hallucinations?
  # A step that may judge an attempt. It counts only if its result also decides whether the loop ends.
  probe: >-
    assert, checks?, a?exec\w*, eval, run, compile(r)?, build, simulat\w+, analy[sz]e, inspect, measure,
    compar(e|ison), diagnose, detect, render, apply, rate, rank, sandbox
  # A name that makes or stores something, and judges nothing.
  make: >-
    ^(format|build \w+|create|make|add|append|update|save|write|store|record|load|extract|parse|set|print|log|show),
    ^(display|emit|on|fix|revise|refine|apply feedback|incorporate|generate( \w+)* tests?),
    \w (with|from|using|based on)
  # A method that keeps what it is given in its object.
  keep: ^(append\w*|push|add|extend|insert|unshift|update|set|put|write\w*|record|store|save|remember|enqueue)
  # A function that calls the function that it is given.
  defer: partial, thread, executor, retry, submit
  # A value that says what is wrong with an attempt.
  finding: >-
    feedbacks?, critiques?, criticism, review, reflections?, issues, problems, violations, errors, failures,
    suggestions?, advice, assessment, judge?ment, verdict, evaluation, validation, verification, diagnostics, stderr,
    traceback
  # A value that may.
  outcome: >-
    err, error, success, ok, passed, passing, failed, valid, score, grade, rating, approved, accepted, correct,
    satisfied, sufficient, satisfactory, returncode, exit code
  # A number that says how good or bad an attempt is.
  measure: >-
    (score|rating|reward|accuracy|coverage|distance|pass rate|fitness)$, (error|fail(ure|ed)?) count$,
    (n|num) (errors|failed|failures)$
  # A prompt that asks for judgement.
  rubric: criti[cq]\w*, review(er)?, reflect\w*, evaluat(e|or|ion), judge, grade(r)?, verif(y|ier), refine(ment)?, feedback
  # A message that tells the model that it was wrong.
  complaint: >-
    invalid, incorrect, wrong, failed, errors?, try again, fix, not valid, did not, does not, too (long|short), missing,
    could not, was not, is not, must, restate, malformed, rejected, valid (json|yaml|xml), json only, only json
  # The name of such a message.
  reprompt: (retry|fix|repair|correct(ion)?|error|refine(ment)?|revis(e|ion)|feedback|debug)( \w+)? (prompt|template)
  # Signs of a model that calls tools.
  tool: >-
    tool ?calls?, tool use, tool results?, function ?calls?, tools? (node|condition|name|map), tools,
    (call|run|execute|invoke|use) (tool|action|function), ^observation$, ^obs$, env step, action input
  # Signs of a person in the loop.
  person: >-
    ^(raw |console |st chat )?input$, (^|^this |rl |readline )question$, ^ask (user|human)$, read ?line, inquirer,
    prompt ask, (^|(get|read|ask|for|request|this) )(user|human) (input|feedback|review|node|approval), ^read$,
    ^interrupt$, receive (text|json), ^human$
  # Calls that tell nothing.
  quiet: ^print\w*, ^console, logger, ^(this )?log(ging)?, ^assert, ^expect, ^len$, ^isinstance$, sleep, ^st, ^span, ^spinner
  # A counter of a loop's rounds.
  round: >-
    attempts?, retry, retries, tries, try, iter\w*, rounds?, turns?, steps?, revisions?, trials?, cycles?, loops?,
    pass(es)?, depth, reflections?, refinements?, fixes, repairs?
  # What a loop goes through, one at a time.
  item: >-
    items?, problems?, samples?, examples?, epochs?, batch(es)?, envs?, reps, repeats, pages?, chunks?, rows?, files?,
    candidates?, workers?, chapters?, questions?, tasks?, ideas?, seeds?, shape, size
  limit: max\w*, limit, budget, cap
  backoff: retry, retries, backoff, rate limit

# Text that marks a file as one that may call a model.
# English has "llm" only after a vowel, as in `fullmatch`.
mentions: ["(?<![aeiou])llm", 'llms?\b', "gpt"]
# The same, but so common elsewhere that it says nothing of the files that import this one.
hints: ["(?<!user.?)agent", "prompt", "completion", "critique", "feedback"]

# Programs that run other programs or code. What they return may be a check.
runners:
  [
    '^subprocess\.',
    '^os\.(system|popen)$',
    '(^|\.)(exec|spawn|execFile)(Sync|Async)?$',
    "^execa",
    '^\$$',
    'create_subprocess_\w+$',
    '(^|\.)Popen$',
    "^eval$",
    '^ast\.parse$',
    "^compile$",
  ]

# Checks known by their command line or by the words of their name, and the number that each offers.
verifiers:
  - {
      command: 'pytest|jest|vitest|mocha|unittest|rspec|phpunit|bats|(npm|pnpm|yarn|bun|cargo|go|make|mvn|gradlew?|dotnet)\W+(run\W+)?test',
      name: "tests?|pytest",
      signal: the number of failing tests,
    }
  - {
      command: 'tsc|mypy|pyright|gcc|clang|javac|rustc|(cargo|go)\W+(build|check|vet)|run\W+(build|typecheck)',
      name: "compile|type ?check",
      signal: the number of compiler errors,
    }
  - {
      command: 'eslint|ruff|flake8|pylint|biome|shellcheck|clippy|semgrep|run\W+lint',
      name: "lint(er)?",
      signal: the number of lint findings,
    }
  - { command: "ajv|jsonschema", name: "safe parse|model validate|schema", signal: the number of schema issues }
