packages:
  - packages/*
  - plugins/*
  - apps/*
  - bench
  - tests

engineStrict: true
verifyDepsBeforeRun: install

# Its binary comes prebuilt in a package of its own.
ignoredBuiltDependencies:
  - koffi
