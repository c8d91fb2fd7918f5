# One entry a framework. Every value is a regular expression, or a list of them; docs/scan.md describes the keys.
version: 1
frameworks:
  - name: LangGraph
    mentions: [langgraph, StateGraph]
    graph:
      kind: langgraph-cycle
      create: (State|Message)?Graph
      node: add_node|addNode
      edge: add_edge|addEdge
      branch: add_conditional_edges|addConditionalEdges
      jump: goto
      cap: recursion_limit|recursionLimit
  - name: LangChain
    mentions: [langchain]
    calls: ['\.a?(invoke|predict|predict_messages)$']
  - name: OpenAI Agents
    mentions: ["@openai/agents", "from agents import"]
    calls: ['^(run|[Rr]unner\.run(_sync|_streamed)?)$']
  - name: Claude Agent SDK
    mentions: ["claude[-_](agent|code)[-_]sdk", "@anthropic-ai/claude-code"]
    calls: ['(^|\.)query$']
    agent: true
  - name: Vercel AI SDK
    mentions: ['from ["'']ai["'']', "@ai-sdk/"]
    calls: ['(^|\.)(generate|stream)(Text|Object)$']
  - name: Google ADK
    mentions: ["google[./]adk"]
    loop: { call: LoopAgent, cap: max_iterations|maxIterations }
  - name: DSPy
    mentions: [dspy]
    loop: { call: Refine, cap: N }
  - name: Mastra
    mentions: ["@mastra/"]
    loop: { call: dountil|dowhile }
  - name: Pydantic AI
    mentions: [pydantic_ai]
    calls: ['\.run_sync$']
  - name: CrewAI
    mentions: [crewai]
    calls: ['\.kickoff(_async)?$']
  - name: AutoGen
    mentions: [autogen]
    calls: ['\.(a_)?(initiate_chat|generate_reply)$']
  - name: LlamaIndex
    mentions: ["llama_?index"]
    calls: ['\.a?(complete|chat|structured_predict)$']
  - name: LiteLLM
    mentions: [litellm]
    calls: ['(^|\.)a?completion$']
  - name: Anthropic
    mentions: [anthropic]
    calls: ['\.messages\.(create|stream|parse)$']
  - name: OpenAI
    mentions: [openai, groq, '(import|from) together\b|together.?(ai|api|xyz)']
    calls:
      ['[cC]ompletions?\.(a?create|parse|stream)$', '\.responses\.(create|parse|stream)$', "create(Chat)?Completion$"]
  - name: Gemini
    mentions: [genai, gemini, generativeai, vertexai]
    calls: ['\.generate_?[cC]ontent\w*$', '\.send_?[mM]essage\w*$']
  - name: Ollama
    mentions: [ollama]
    calls: ['ollama\.(chat|generate)$']
  - name: Bedrock
    mentions: [bedrock]
    calls: ['\.(invoke_model|converse)$', "^(InvokeModel|Converse)Command$"]
  - name: Transformers
    mentions: [transformers, vllm]
    calls: ['(model|llm)\.generate$']
  - name: HTTP API
    mentions:
      ["/chat/completions", "/v1/(messages|responses|completions)", '/api/(generate|chat)\b', generativelanguage]
    calls: ['(^|\.)(post|urlopen)$', "^fetch$"]
  - { name: Claude Code, mentions: [claude], command: claude, agent: true }
  - { name: Codex, mentions: [codex], command: codex, agent: true }
  - { name: Gemini CLI, mentions: [gemini], command: gemini, agent: true }
  - { name: OpenCode, mentions: [opencode], command: opencode, agent: true }
  - { name: Aider, mentions: [aider], command: aider, agent: true }
  - { name: Amp, mentions: ['(?<![&\w])amp\b'], command: amp, agent: true }
  - { name: Cursor, mentions: [cursor-agent], command: cursor-agent, agent: true }
  - { name: Copilot CLI, mentions: [copilot], command: copilot, agent: true }
  - { name: Goose, mentions: ['\bgoose\b'], command: goose, agent: true }
  - { name: Kiro, mentions: [kiro-cli], command: kiro-cli, agent: true }
  - {
      name: agent CLI,
      mentions: ["agent.?(cmd|command|cli|bin)"],
      command: '\w*agent(_?(cmd|command|cli|bin))?',
      agent: true,
    }
  - name: model CLI
    mentions: [sgpt, aichat, "ollama run", '[\s(|](llm|mods) +["''-]']
    command: llm|ollama|sgpt|aichat|mods
