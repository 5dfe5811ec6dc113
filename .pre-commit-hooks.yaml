- id: viva-audit
  name: viva audit
  entry: viva audit --offline --quiet
  language: python
  files: ^(ideas|papers)/.*\.(md|json)$
  require_serial: true
