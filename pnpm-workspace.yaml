packages:
  - packages/*
  - plugins/*
  - apps/*
  - bench
  - tests

engineStrict: true
verifyDepsBeforeRun: install
