# A chat and session inspector in the browser.
- insert:
    - { id: web-app, name: '@dsh-keel/dsh-web' }
