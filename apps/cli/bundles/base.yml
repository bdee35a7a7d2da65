# The rows that every stock profile starts from. Change one with a patch that names its id.
- insert:
    - { id: timer, name: '@deepseek-ai/cordis-plugin-timer' }

    # Models
    - { id: llm, name: '@deepseek-ai/dsh-llm' }
    - { id: llm-retry, name: '@deepseek-ai/dsh-llm-retry' }
    - { id: llm-deepseek, name: '@deepseek-ai/dsh-llm-deepseek' }
    - { id: llm-openai, name: '@dsh-keel/dsh-llm-openai' }
    - { id: llm-anthropic, name: '@dsh-keel/dsh-llm-anthropic' }
    - id: agent-default-model
      name: '@deepseek-ai/dsh-agent-default-model'
      config:
        provider: deepseek-official
        model: deepseek-v4-flash
        preferSessionModel: true

    # The loop and its log
    - { id: session, name: '@deepseek-ai/dsh-session' }
    - id: session-persistence-jsonl
      name: '@deepseek-ai/dsh-session-persistence-jsonl'
      config:
        root: !!js dshHomePath('sessions')
    - { id: attachment-local, name: '@deepseek-ai/dsh-attachment-local' }
    - id: system-prompt
      name: '@deepseek-ai/dsh-system-prompt'
      config:
        persona: >-
          You are a coding agent working in {{cwd}}. Look before you change anything, keep changes to what the task
          needs, and check your work by running it. Finish with a short account of what you did and what you could
          not verify.
    - { id: tools, name: '@deepseek-ai/dsh-tools' }
    - { id: agent, name: '@deepseek-ai/dsh-agent' }
    - { id: agent-loop, name: '@deepseek-ai/dsh-agent-loop' }
    - { id: budget, name: '@dsh-keel/dsh-budget' }

    # Confinement and permission
    - { id: subprocess, name: '@deepseek-ai/dsh-subprocess-local' }
    - { id: sandbox, name: '@deepseek-ai/dsh-sandbox-local' }
    - id: sandbox-policy
      name: '@deepseek-ai/dsh-sandbox-policy'
      config:
        mode: workspace-write
        workspaceRoot: !!js process.cwd()
    - { id: bash, name: '@deepseek-ai/dsh-bash-sandbox' }
    - { id: network, name: '@dsh-keel/dsh-network' }
    - { id: fs-sandbox, name: '@deepseek-ai/dsh-fs-sandbox' }
    - { id: approval, name: '@deepseek-ai/dsh-user-approval' }
    - { id: permission, name: '@deepseek-ai/dsh-permission-presets' }
    - { id: tool-rules, name: '@dsh-keel/dsh-approval/rules' }
    - { id: project, name: '@dsh-keel/dsh-project' }
    - { id: auto-review, name: '@deepseek-ai/dsh-experimental-auto-review' }
    - { id: user-questions, name: '@deepseek-ai/dsh-user-questions' }
    - { id: plan-mode, name: '@deepseek-ai/dsh-plan-mode' }

    # Context
    - { id: commands, name: '@deepseek-ai/dsh-commands' }
    - { id: agent-instructions, name: '@deepseek-ai/dsh-agent-instructions' }
    - { id: skill, name: '@deepseek-ai/dsh-skill' }
    - { id: skill-filesystem, name: '@deepseek-ai/dsh-skill-filesystem' }
    - { id: compaction-basic, name: '@deepseek-ai/dsh-compaction-basic' }
    - { id: agent-presets, name: '@deepseek-ai/dsh-agent-presets' }

    # Plugins' data. Nothing is read until a plugin opens a domain.
    - { id: storage, name: '@deepseek-ai/dsh-storage' }
    - id: storage-json
      name: '@deepseek-ai/dsh-storage-json'
      config:
        root: !!js dshHomePath('storages')
    - id: storage-domain
      name: '@deepseek-ai/dsh-storage-domain'
      config:
        backend: json

    # Services that load only when a plugin or a feature needs them
    - { id: settings, name: '@deepseek-ai/dsh-settings-file' }
    - { id: credentials, name: '@deepseek-ai/dsh-credentials-local' }
    - { id: session-projection, name: '@deepseek-ai/dsh-session-projection' }
    - { id: session-title, name: '@deepseek-ai/dsh-session-title' }
    - { id: session-query-sqlite, name: '@deepseek-ai/dsh-session-query-sqlite' }
    - { id: workspace, name: '@deepseek-ai/dsh-workspace' }
    - { id: token-meter, name: '@deepseek-ai/dsh-token-meter' }
    - { id: subagent, name: '@deepseek-ai/dsh-subagent' }
    - { id: goal, name: '@deepseek-ai/dsh-goal' }
    - { id: goal-round-driver, name: '@deepseek-ai/dsh-goal-round-driver' }
    - { id: tool-goal, name: '@deepseek-ai/dsh-tool-goal' }
    - { id: typert, name: '@deepseek-ai/dsh-typert-registry' }
    - { id: typert-loader, name: '@deepseek-ai/dsh-typert-loader' }
    - { id: webserver, name: '@deepseek-ai/dsh-host-webserver' }

    # Tools
    - { id: checkpoints, name: '@dsh-keel/dsh-checkpoints' }
    - { id: mcp-servers, name: '@dsh-keel/dsh-mcp-client/saved' }
    - { id: tools-on-demand, name: '@dsh-keel/dsh-tools-on-demand' }
    - { id: tool-bash, name: '@deepseek-ai/dsh-tool-bash' }
    - { id: tool-jobs, name: '@deepseek-ai/dsh-tool-jobs' }
    - { id: tool-fs, name: '@deepseek-ai/dsh-tool-fs' }
    - { id: tool-fs-search, name: '@deepseek-ai/dsh-tool-fs-search' }
    - { id: tool-todo, name: '@deepseek-ai/dsh-tool-todo' }
    - { id: web, name: '@deepseek-ai/dsh-web' }
    - { id: tool-web, name: '@deepseek-ai/dsh-tool-web' }
    - { id: code-runtime, name: '@dsh-keel/dsh-code-mode' }
    - { id: terminals, name: '@dsh-keel/dsh-terminals' }
    - { id: tool-terminal, name: '@deepseek-ai/dsh-tool-terminal' }
    - { id: lsp, name: '@deepseek-ai/dsh-lsp' }
    - { id: tool-lsp, name: '@deepseek-ai/dsh-tool-lsp' }
    - { id: tool-skill, name: '@deepseek-ai/dsh-tool-skill' }
    - { id: tool-subagent, name: '@deepseek-ai/dsh-tool-subagent' }
