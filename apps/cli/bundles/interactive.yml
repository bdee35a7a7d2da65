# What the terminal and the web page have in common.
- insert:
    - { id: tool-ask-user, name: '@deepseek-ai/dsh-tool-ask-user' }
    - { id: command-goal, name: '@deepseek-ai/dsh-command-goal' }
