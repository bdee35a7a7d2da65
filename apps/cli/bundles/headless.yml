# Runs the task on the command line, prints the answer and exits.
- insert:
    - { id: headless-runner, name: '@deepseek-ai/dsh-headless' }
