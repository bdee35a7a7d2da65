- insert:
    - id: probe-host
      name: probe-bundle
      config: { undeclared: 1, home: !!js dshHomePath('x'), base: !!js "new URL('.', baseUrl).pathname" }
    - { id: probe-class, name: probe-bundle/class }
    - { id: probe-commonjs, name: probe-bundle/commonjs }
    # Keel has a stock row with this id, and stock providers with the names that this one serves.
    - { id: budget, name: probe-bundle/adapter }
