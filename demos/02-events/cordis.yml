# Services decide when a row starts, so the order here does not matter.
- name: ./plugins/customer.ts
- name: ./plugins/shop.ts
