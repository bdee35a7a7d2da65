# A chat in the terminal.
- insert:
    - { id: terminal, name: '@dsh-keel/dsh-terminal' }
