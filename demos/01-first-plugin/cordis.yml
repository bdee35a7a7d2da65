- name: ./plugins/hello.ts
  config:
    who: Keel
