- name: '@deepseek-ai/dsh-llm'
- name: '@deepseek-ai/dsh-system-prompt'
- name: '@deepseek-ai/dsh-tools'
- name: '@deepseek-ai/dsh-session'
- name: '@deepseek-ai/dsh-session-persistence-jsonl'
  config:
    root: !!js dshHomePath('sessions')
- name: '@deepseek-ai/dsh-agent'
- name: '@deepseek-ai/dsh-agent-loop'
- name: '@deepseek-ai/dsh-agent-default-model'
  config: { provider: mock, model: mock-1 }

# The back end, the policy, and the two ways to reach files under it.
- name: '@deepseek-ai/dsh-sandbox-local'
- name: '@deepseek-ai/dsh-sandbox-policy'
  config:
    mode: workspace-write
- name: '@deepseek-ai/dsh-bash-sandbox'
- name: '@deepseek-ai/dsh-fs-sandbox'

- name: '@deepseek-ai/dsh-tool-bash'
- name: '@deepseek-ai/dsh-tool-fs'
- name: '@deepseek-ai/dsh-tool-fs-search'
- name: ./plugins/workspace.ts
- name: ./plugins/narrator.ts
- name: ./plugins/mock-adapter.ts
