// The browser half. A host that imported it would fail here.
window.probeBundle = true
